// The pages of an open attempt: the clock, notices, the questions' saving, and the end.

import { Clock } from "./clock.js";
import { Connection } from "./connection.js";
import { Drafts } from "./drafts.js";
import { readField } from "./fields.js";
import { Question, setText } from "./question.js";

const POLL_MS = 20_000;
const TYPING_PAUSE_MS = 500;
const LAST_SECONDS = 10;
const TROUBLES = {
  offline: "You are offline.",
  unreachable: "The server is not answering.",
  "signed-out": "You are signed out. Sign in again in another tab.",
};

const setup = JSON.parse(document.getElementById("exam-setup").textContent);
const find = (name) => document.querySelector(`[data-exam="${name}"]`);
const form = find("answers");

let isClosed = false;
let leavingFor = null; // Where to go once everything is saved.
let isPolling = false;
let closesIn = null; // Seconds to the end of the grace period, as last heard.

const drafts = new Drafts(setup.key);
const connection = new Connection(setup.ticket, heard);
const clock = new Clock(find("clock"), find("time-warning"), ticked);
const questions = setup.items.map((item) => new Question(form, item, { connection, drafts }, showSaving));
const unsaved = () => questions.filter(({ autosave }) => !autosave.isSaved);
const needsLearner = ({ autosave }) => autosave.conflicts.length || autosave.refusal;

function heard(attempt) {
  if (isClosed) return;
  // Later, so that the save which brought the news is counted first.
  if (attempt.ending) return setTimeout(() => close(attempt.ending));
  clock.set(attempt.seconds_left);
  closesIn = attempt.closes_in;
  // The grace period is for saves on their way, not for more typing.
  lock("main section", attempt.seconds_left === 0);
}

function lock(within, isLocked) {
  for (const control of document.querySelectorAll(`${within} :is(input, textarea, select, button)`)) {
    if (control.closest("[data-conflict]")) continue;
    // Text stays selectable, for the learner to copy.
    control[control.matches("textarea, [type=text]") ? "readOnly" : "disabled"] = isLocked;
  }
}

function ticked(secondsLeft) {
  if (secondsLeft === 2 || secondsLeft === 0) sendAll();
  if (secondsLeft === 0) awaitEnd();
}

/** Only the server ends an attempt: the time may have been extended. */
async function awaitEnd() {
  closesIn = 1;
  await poll();
  const wait = Math.min(closesIn, LAST_SECONDS) + Math.random();
  if (!isClosed && clock.secondsLeft === 0) setTimeout(awaitEnd, wait * 1000);
}

function close(reason) {
  if (isClosed) return;
  isClosed = true;
  const lost = unsaved().map(({ autosave }) => autosave.stored.position);
  if (!lost.length && clock.secondsLeft === 0) location.replace(setup.attempt_url);

  clock.set(null);
  lock("main form", true);
  const late = `Your last change to question ${lost.join(", ")} was not saved and does not count.`;
  find("closed").hidden = false;
  setText(find("closed").querySelector("span"), lost.length ? `${reason} ${late}` : reason);
  showSaving();
}

function showSaving() {
  if (!form) return;
  const waiting = unsaved();
  const stuck = waiting.find(needsLearner);
  const trouble = waiting.map(({ autosave }) => TROUBLES[autosave.trouble]).find(Boolean);
  const keeping = drafts.areDurable
    ? "Your changes are kept on this device and will be sent as soon as possible."
    : "Keep this page open: your changes will be sent as soon as possible.";

  let problem = "";
  if (stuck) problem = `Question ${stuck.autosave.stored.position} is not saved and needs your attention.`;
  else if (trouble) problem = `${trouble} ${keeping}`;
  setText(find("trouble"), isClosed ? "" : problem);

  let state = ["saved", "All answers saved"];
  if (waiting.length) state = problem || isClosed ? ["unsaved", "Not saved"] : ["saving", "Saving…"];
  find("saving").dataset.state = state[0];
  setText(find("saving"), state[1]);

  if (!leavingFor || isClosed || (waiting.length && !stuck)) return;
  if (stuck) stuck.element.querySelector(".question-alerts").focus();
  else location.assign(leavingFor);
  leavingFor = null;
}

/** Away from the questions, says so if another page has left changes unsaved. */
function showDrafts() {
  if (form) return;
  const warning = "Some changes on this device are not saved. Go back to the questions to send them.";
  setText(find("trouble"), drafts.exist ? warning : "");
}

function sendAll() {
  if (!isClosed) for (const { autosave } of questions) autosave.send();
}

async function poll() {
  if (isClosed || isPolling) return;
  isPolling = true;
  const revisions = questions.map(({ autosave }) => autosave.stored.revision);
  const answer = await connection.request(`${setup.status_url}?revisions=${revisions}`);
  isPolling = false;
  for (const item of answer.items ?? []) questions[item.position - 1].receive(item);
  for (const notice of answer.notices ?? []) showNotice(notice);
}

function showNotice({ id, text }) {
  if (document.getElementById(`notice-${id}`)) return;
  const notice = document.getElementById("notice").content.firstElementChild.cloneNode(true);
  notice.id = `notice-${id}`;
  notice.querySelector("[data-text]").textContent = text;
  find("new-notices").append(notice);
}

function edited({ type, target }) {
  const question = questions.find(({ element }) => element.contains(target));
  if (!(target.name in (question?.autosave.stored.fields ?? {}))) return;
  leavingFor = null;
  const mayPause = type === "input" && clock.secondsLeft > LAST_SECONDS;
  question.autosave.edit(target.name, readField(form, target.name), mayPause ? TYPING_PAUSE_MS : 0);
}

form?.addEventListener("input", edited);
form?.addEventListener("change", edited);
form?.addEventListener("submit", (event) => {
  event.preventDefault();
  leavingFor = event.submitter?.value || null;
  sendAll();
  showSaving();
});

// A notice that has been read moves from the bar, where it would cover the exam, to the page.
find("new-notices").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  find("notices").append(target.closest(".notice"));
  target.remove();
});

addEventListener("online", () => { sendAll(); poll(); });
addEventListener("focus", poll);
document.addEventListener("visibilitychange", () => (document.hidden ? sendAll() : poll()));
addEventListener("beforeunload", (event) => {
  sendAll();
  if (!isClosed && unsaved().length) event.preventDefault();
});
addEventListener("storage", showDrafts);
setInterval(() => document.hidden || poll(), POLL_MS);

// However tall the bar grows, the control that has the focus is scrolled clear of it.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--bar-height", `${target.offsetHeight}px`);
}).observe(find("bar"));

clock.set(setup.seconds_left, performance.getEntriesByType("navigation")[0]?.responseStart);
for (const question of questions) question.start();
if (form) find("without-script").hidden = true;
showDrafts();
