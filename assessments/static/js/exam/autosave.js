// Keeps one question's answers saved. It knows nothing of the page.
//
// Each save names the revision that it builds on, and the server refuses any other, so neither a
// stale tab nor a delayed request can overwrite a newer answer. A refused change is sent again on
// the new revision only if the answer now stored is one that it was typed over: the one that was
// on screen, or one that this page sent without hearing back. Otherwise the learner chooses.

import { fingerprint, same } from "./fields.js";

const LONGEST_WAIT_MS = 3000;
const LONGEST_RETRY_MS = 5000;

export class Autosave {
  changes = new Map(); // By field: {id, values, revision, replaces, inConflict}.
  trouble = null; // Why the last request got no answer.
  refusal = null; // Why the server will not take the changes as they stand.
  #request = null;
  #timer = null;
  #waitingSince = null;
  #failures = 0;

  /** `view` has show(name, values), to put a value on screen, and update(). */
  constructor(stored, { url, connection, drafts, view }) {
    Object.assign(this, { stored, url, connection, drafts, view });
  }

  get isSaved() {
    return this.changes.size === 0;
  }

  get conflicts() {
    return [...this.changes].filter(([, change]) => change.inConflict).map(([name]) => name);
  }

  /** Takes up what an earlier page left unsaved. */
  recover() {
    for (const name of Object.keys(this.stored.fields)) {
      const draft = this.drafts.get(name);
      if (!draft || this.changes.has(name)) continue;
      this.changes.set(name, draft);
      this.view.show(name, draft.values);
      this.#reconcile(name);
    }
    this.#schedule(0);
  }

  edit(name, values, pauseMs) {
    const stored = this.stored.fields[name];
    if (!this.changes.has(name) && same(values, stored)) return;
    const change = this.changes.get(name)
      ?? { revision: this.stored.revision, replaces: [fingerprint(stored)] };
    if (String(change.values) !== String(values) || !change.id) {
      this.#keep(name, { ...change, values, id: Math.random() });
      this.refusal = null;
    }
    this.#waitingSince ??= performance.now();
    this.#schedule(Math.min(pauseMs, this.#waitingSince + LONGEST_WAIT_MS - performance.now()));
  }

  resolve(name, { keepMine }) {
    if (keepMine) this.#rebase(name);
    else this.#yield(name);
    this.#schedule(0);
  }

  /** Takes the question as the server has it. */
  receive(item) {
    if (item.revision < this.stored.revision) return;
    const before = this.stored;
    this.stored = item;
    for (const [name, values] of Object.entries(item.fields)) {
      if (this.changes.has(name)) this.#reconcile(name);
      else if (!same(values, before.fields[name])) this.view.show(name, values);
    }
    this.view.update();
  }

  /** Sends what is unsaved at once, without waiting on a request that may have hung. */
  async send() {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    const sending = [...this.changes].filter(([, change]) => !change.inConflict);
    if (!sending.length || this.refusal) return;

    for (const [name, change] of sending) {
      const replaces = [...new Set(change.replaces).add(fingerprint(change.values))];
      this.#amend(name, { replaces });
    }
    const fields = Object.fromEntries(sending.map(([name, change]) => [name, change.values]));
    const request = this.connection.request(this.url, { revision: this.stored.revision, fields });
    this.#request = request;
    const answer = await request;

    if (answer.saved) this.#acknowledge(sending, answer.item);
    if (answer.item) this.receive(answer.item);
    if (this.#request !== request) return;
    this.#request = null;
    this.trouble = answer.trouble;
    if (sending.every(([name, { id }]) => this.changes.get(name)?.id === id)) this.refusal = answer.refusal;
    this.#failures = answer.item ? 0 : this.#failures + 1;
    // The jitter keeps a class from coming back to a restarted server all at once.
    const backOff = Math.min(500 * 2 ** this.#failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#schedule(this.#failures ? backOff : 0);
  }

  #schedule(delayMs) {
    clearTimeout(this.#timer);
    if (!this.#request && !this.isSaved) this.#timer = setTimeout(() => this.send(), delayMs);
    this.view.update();
  }

  #acknowledge(sent, item) {
    if (item.revision < this.stored.revision) return;
    for (const [name, { id }] of sent) {
      // The server may spell an answer otherwise than it was typed, and it is still ours.
      this.stored.fields[name] = item.fields[name];
      const change = this.changes.get(name);
      if (change?.id === id) this.#forget(name);
      else if (change) this.#amend(name, { replaces: [...change.replaces, fingerprint(item.fields[name])] });
    }
  }

  #reconcile(name) {
    const change = this.changes.get(name);
    const stored = this.stored.fields[name];
    // Until the revision moves on, a request of ours may still be on its way.
    if (change.revision === this.stored.revision) return;
    if (same(change.values, stored)) this.#forget(name);
    else if (change.replaces.includes(fingerprint(stored))) this.#rebase(name);
    else this.#amend(name, { inConflict: true });
  }

  #rebase(name) {
    const replaces = [fingerprint(this.stored.fields[name])];
    this.#amend(name, { revision: this.stored.revision, replaces, inConflict: false });
  }

  #yield(name) {
    this.#forget(name);
    this.view.show(name, this.stored.fields[name]);
  }

  #amend(name, details) {
    const change = { ...this.changes.get(name), ...details };
    const isAnothers = (this.drafts.get(name)?.id ?? change.id) !== change.id;
    if (isAnothers) this.changes.set(name, change);
    else this.#keep(name, change);
  }

  #keep(name, change) {
    this.changes.set(name, change);
    this.drafts.keep(name, change);
  }

  #forget(name) {
    this.drafts.drop(name, this.changes.get(name).id);
    this.changes.delete(name);
  }
}
