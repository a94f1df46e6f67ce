// What the page knows, and its talk with the server. Steps run one at a time, in the order of the keys.

import { byId } from "./elements.js";

export const state = {
  hide: localStorage.getItem("hide") === "yes",
  // The class, as a list and by handle.
  about: null, byHandle: new Map(),
  student: null, undo: null, edition: "", seen: 0,
  // The check that the number keys mark.
  active: 0,
};
export const changes = new EventTarget();

export const announce = (name, detail) => changes.dispatchEvent(new CustomEvent(name, { detail }));

export const address = (path, query = {}) => `${path}?${new URLSearchParams(state.hide ? { ...query, hide: 1 } : query)}`;

export async function ask(path, query, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path, query), options).catch(() => {
    throw new Error("The desk is closed. Start `fairmark mark` again, and open its new address.");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

let queue = Promise.resolve();
let failures = 0;
let waiting = 0;

export const isIdle = () => waiting === 0;

// Keys that were pressed behind a step that failed were meant for another state, so they are dropped.
export function inTurn(step) {
  const before = failures;
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(() => before === failures && step())
    .catch((error) => {
      failures += 1;
      complain(error.message);
    })
    .finally(() => (document.body.ariaBusy = --waiting > 0));
  return queue;
}

export function complain(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

export async function loadClass() {
  state.about = await ask("class");
  state.byHandle = new Map(state.about.students.map((each) => [each.handle, each]));
  Object.assign(state, { edition: state.about.edition, seen: state.about.seen });
  announce("class");
}

async function take(news) {
  if (news.edition !== state.edition) await loadClass();
  for (const [handle, progress] of Object.entries(news.progress)) state.byHandle.get(handle).progress = progress;
  const isAnother = news.student.handle !== state.student?.handle;
  Object.assign(state, { student: news.student, undo: news.undo, seen: news.seen });
  if (isAnother) state.active = Math.max(0, news.student.rubric.findIndex(isOpen));
  state.active = Math.max(0, Math.min(state.active, news.student.rubric.length - 1));
  announce("student", { isAnother, moved: Object.keys(news.progress) });
}

export const isOpen = (criterion) => criterion.needed && (criterion.points === null || criterion.earlier);

const look = (handle) => ask(`student/${handle}`, { edition: state.edition, seen: state.seen });

export async function open(handle) {
  await take(await look(handle));
  history.replaceState(null, "", `#${handle}`);
  complain("");
}

// Shows what another tab or marker did.
export async function catchUp() {
  const news = await look(state.student.handle);
  if (news.seen !== state.seen || news.edition !== state.edition) await take(news);
}

function say(words, tone) {
  Object.assign(byId("status"), { textContent: words, className: tone });
}

export async function change(command, why = "", handle = state.student.handle) {
  say("Saving…", "");
  const { edition, seen } = state;
  let news;
  try {
    news = await ask("change", {}, { edition, seen, student: handle, command, why });
  } catch (error) {
    say("Not saved", "failed");
    if (error.status === 409) await catchUp();
    throw error;
  }
  await take(news);
  say("Saved", "passed");
  complain("");
}

// A click may come while the next student is on the way. It is not meant for them.
export function save(command, why) {
  const { handle } = state.student;
  return inTurn(() => change(command, why, handle));
}

addEventListener("beforeunload", (event) => isIdle() || event.preventDefault());
