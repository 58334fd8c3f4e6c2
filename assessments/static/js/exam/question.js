// One question on the exam page: its fields, how they were read, and what went wrong in saving.

import { Autosave } from "./autosave.js";
import { readField, same, writeField } from "./fields.js";

export class Question {
  constructor(form, stored, services, updated) {
    this.form = form;
    this.updated = updated;
    this.element = document.getElementById(`question-${stored.position}`);
    this.link = document.querySelector(`.question-map [href="#${this.element.id}"]`);
    this.autosave = new Autosave(stored, { ...services, url: this.element.dataset.saveUrl, view: this });

    this.element.addEventListener("click", ({ target }) => {
      const conflict = target.closest("[data-conflict]");
      if (!conflict || !target.matches("button")) return;
      const name = conflict.dataset.conflict;
      this.autosave.resolve(name, { keepMine: target.value === "mine" });
      this.element.querySelector(`[name="${name}"]:not([hidden])`)?.focus();
    });
  }

  start() {
    // Whatever was typed before this script arrived is newer than any draft.
    for (const [name, stored] of Object.entries(this.autosave.stored.fields)) {
      const values = readField(this.form, name);
      if (!same(values, stored)) this.autosave.edit(name, values, 0);
    }
    this.autosave.recover();
  }

  receive(item) {
    this.autosave.receive(item);
    this.update();
  }

  show(name, values) {
    writeField(this.form, name, values);
  }

  update() {
    const { stored, changes, refusal } = this.autosave;
    for (const element of this.element.querySelectorAll("[data-reading]")) {
      const name = element.dataset.reading;
      const { note, is_error: isError } = stored.readings[name];
      setText(element, note);
      element.classList.toggle("unreadable", isError);
      element.classList.toggle("outdated", changes.has(name));
    }
    setText(this.element.querySelector("[data-refusal]"), refusal ? `Not saved. ${refusal}` : "");
    this.#showConflicts();

    const isFlagged = this.element.querySelector(".flag input").checked;
    this.link.dataset.progress = stored.progress;
    this.link.classList.toggle("flagged", isFlagged);
    this.link.querySelector("span").textContent = `, ${stored.progress}${isFlagged ? ", flagged" : ""}`;
    this.updated();
  }

  #showConflicts() {
    const { conflicts, stored } = this.autosave;
    const place = this.element.querySelector("[data-conflicts]");
    for (const notice of [...place.children]) {
      if (!conflicts.includes(notice.dataset.conflict)) notice.remove();
    }
    for (const name of conflicts) {
      const notice = place.querySelector(`[data-conflict="${name}"]`)
        ?? place.appendChild(document.getElementById("conflict").content.firstElementChild.cloneNode(true));
      notice.dataset.conflict = name;
      setText(notice.querySelector("q"), stored.readings[name].summary);
    }
  }
}

/** Writing the same text again would have a screen reader repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
