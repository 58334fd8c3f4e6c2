// Unsaved changes, kept in the browser until the server has them. Storage may be refused, as it
// is in some frames, or be full: then a change lives only as long as its page.

const PREFIX = "simgrade.draft.";

function ifAllowed(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export class Drafts {
  constructor(attempt) {
    this.prefix = `${PREFIX}${attempt}.`;
    this.areDurable = true;
  }

  get exist() {
    return ifAllowed((storage) => Object.keys(storage).some((key) => key.startsWith(this.prefix)));
  }

  get(name) {
    return ifAllowed((storage) => JSON.parse(storage.getItem(this.prefix + name)));
  }

  keep(name, draft) {
    this.areDurable = ifAllowed((storage) => {
      storage.setItem(this.prefix + name, JSON.stringify(draft));
      return true;
    }) ?? false;
  }

  // These two leave alone a draft that another tab has since put in the place of ours.

  update(name, draft) {
    if (this.get(name)?.id === draft.id) this.keep(name, draft);
  }

  drop(name, { id }) {
    if (this.get(name)?.id === id) ifAllowed((storage) => storage.removeItem(this.prefix + name));
  }
}
