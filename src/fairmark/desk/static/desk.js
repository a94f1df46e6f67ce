// The keys, and the start.

import { isToDo, move } from "./class_list.js";
import { givePoints, markTogether, priceItem, showKeys, writeComment } from "./dialogs.js";
import { byId } from "./elements.js";
import { activate } from "./panel.js";
import { catchUp, change, complain, inTurn, isIdle, isOpen, loadClass, open, state } from "./session.js";
import { nextFile, REPORT, showFile } from "./viewer.js";

const SECONDS_BETWEEN_LOOKS = 5;
const active = () => state.student.rubric[state.active];

async function applyItem(key) {
  const item = active()?.items[key - 1];
  if (item) await change({ do: "toggle", check: active().check, item: item.title });
}

async function fullMarks() {
  if (!active()) return;
  await change({ do: "full", checks: [active().check] });
  activate(state.active + 1);
}

async function fullMarksForTheRest() {
  const checks = state.student.rubric.filter(isOpen).map((criterion) => criterion.check);
  if (checks.length) await change({ do: "full", checks });
}

async function undo() {
  const last = state.undo;
  if (!last) return;
  // The marker should see what comes undone.
  if (last.student) await open(last.student);
  await change({ do: "undo", action: last.id });
  byId("status").textContent = "Undone";
}

async function toggleNames() {
  state.hide = !state.hide;
  localStorage.setItem("hide", state.hide ? "yes" : "no");
  await start();
}

async function start() {
  byId("hide").ariaPressed = state.hide;
  await loadClass();
  const { students } = state.about;
  await open((state.byHandle.get(location.hash.slice(1)) ?? students.find(isToDo) ?? students[0]).handle);
}

const DIALOG = true;
const KEYS = [
  [["1", "…", "9"], "Apply a rubric item, or take it off", applyItem, [..."123456789"]],
  [["0"], "Full marks, and on to the next check", fullMarks],
  [["f"], "Full marks for every check still open", fullMarksForTheRest],
  [["↓", "j"], "Next check", () => activate(state.active + 1), ["ArrowDown", "j"]],
  [["↑", "k"], "Previous check", () => activate(state.active - 1), ["ArrowUp", "k"]],
  [["n"], "Next student still to mark", () => move(1, isToDo)],
  [["←", "→"], "Previous or next student", (key) => move(key === "ArrowLeft" ? -1 : 1), ["ArrowLeft", "ArrowRight"]],
  [["[", "]"], "Previous or next file. Space scrolls it", (key) => nextFile(key === "[" ? -1 : 1)],
  [["r"], "The automatic results", () => showFile(REPORT)],
  [["p"], "Type points, with a reason", () => active() && givePoints(active()), null, DIALOG],
  [["i"], "New rubric item", () => active() && priceItem(active()), null, DIALOG],
  [["c"], "Comment on a line. A click on its number does too", () => writeComment(), null, DIALOG],
  [["g"], "Comment on the work as a whole", () => writeComment(null, true), null, DIALOG],
  [["t"], "Mark everyone with the first cause together", () => state.student.causes[0] && markTogether(state.student.causes[0]), null, DIALOG],
  [["d"], "Go to the doubt. Tab and Enter answer it", () => document.querySelector(".choice")?.focus()],
  [["u"], "Undo your last change", undo],
  [["h"], "Hide or show names", toggleNames],
  [["/"], "Find a student", () => byId("search").focus(), null, DIALOG],
  [["?"], "This list", () => showKeys(KEYS), null, DIALOG],
];

// What is typed for a form that has yet to open must not be taken for commands.
let isOpening = false;

addEventListener("keydown", (event) => {
  const isTyping = byId("dialog").open || (event.target.matches("input, textarea, select") && !event.target.closest("dialog"));
  // Some keyboards need AltGr, which Windows reports as Ctrl and Alt, for the brackets.
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !"[]".includes(event.key));
  const [, , step, , opens] = KEYS.find(([shown, , , keys]) => (keys ?? shown).includes(event.key)) ?? [];
  if (isTyping || isShortcut || !step || !state.student) return;
  event.preventDefault();
  if (isOpening || (event.repeat && !(event.key.startsWith("Arrow") && isIdle()))) return;
  isOpening = Boolean(opens);
  inTurn(() => step(event.key)).then(() => opens && (isOpening = false));
});

// After a click in the frame of results, the keys would go there.
addEventListener("blur", () => setTimeout(() => document.activeElement.matches("iframe") && byId("viewer").focus()));

byId("undo").onclick = () => inTurn(undo);
byId("hide").onclick = () => inTurn(toggleNames);
byId("help").onclick = () => showKeys(KEYS);
byId("problem").onclick = () => complain("");

setInterval(() => {
  if (state.student && isIdle() && !document.hidden && !byId("dialog").open) inTurn(catchUp);
}, SECONDS_BETWEEN_LOOKS * 1000);

inTurn(start).then(() => byId("viewer").focus());
