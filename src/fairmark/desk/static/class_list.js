// The list of the class, and moving through it.

import { button, byId, element, fill, text } from "./elements.js";
import { ask, changes, inTurn, open, state } from "./session.js";

const WORDS = { doubt: "In doubt", unmarked: "Not marked", begun: "Begun", marked: "Marked", missing: "Nothing handed in" };
// The browser lays out only the batches that are in view, which is what keeps a class of thousands quick.
const BATCH = 50;
const rows = new Map();
let listed = [];
let sharing = new Set();
let current = null;

export const isToDo = (each) => !["marked", "missing"].includes(each.progress);

function paint(handle) {
  const { progress } = state.byHandle.get(handle);
  if (rows.has(handle)) Object.assign(rows.get(handle), { className: progress, title: WORDS[progress] });
}

function drawList() {
  const words = byId("search").value.trim().toLowerCase();
  const filters = { open: isToDo, doubt: (each) => each.progress === "doubt", cause: (each) => sharing.has(each.handle) };
  const fits = filters[byId("filter").value] ?? (() => true);
  listed = state.about.students.filter((each) => fits(each) && each.label.toLowerCase().includes(words));
  rows.clear();
  const batches = [];
  listed.forEach((each, index) => {
    if (index % BATCH === 0) batches.push(text("div.batch"));
    rows.set(each.handle, button("", () => inTurn(() => open(each.handle)), each.label));
    batches.at(-1).append(rows.get(each.handle));
    paint(each.handle);
  });
  fill(byId("students"), batches, !listed.length && text("p.muted", "Nobody."));
  markCurrent();
}

function markCurrent() {
  if (current) current.ariaCurrent = null;
  current = rows.get(state.student?.handle);
  if (current) current.ariaCurrent = "true";
}

function drawProgress() {
  const present = state.about.students.filter((each) => each.progress !== "missing");
  const done = present.filter((each) => !isToDo(each)).length;
  const doubts = present.filter((each) => each.progress === "doubt").length;
  const [bar, words] = byId("progress").children;
  Object.assign(bar, { max: present.length || 1, value: done });
  const next = state.about.isPack ? "Send your file back." : "Grade again to write the reports.";
  words.textContent = `${done} of ${present.length} marked` + (done === present.length ? `. ${next}` : doubts ? `, ${doubts} in doubt` : "");
}

// Goes round the list to the nearest student who fits.
export function move(step, fits = () => true) {
  const found = listed.findIndex((each) => each.handle === state.student.handle);
  const from = found < 0 && step < 0 ? 0 : found;
  for (let distance = 1; distance <= listed.length; distance += 1) {
    const each = listed.at((from + step * distance) % listed.length);
    if (fits(each)) return open(each.handle);
  }
}

export async function listSharing(cause) {
  sharing = new Set(await ask(`cause/${cause}`));
  byId("filter").value = "cause";
  drawList();
}

changes.addEventListener("class", () => {
  const { title, section, marker, file, isPack } = state.about;
  document.title = `${title} · fairmark`;
  fill(byId("title"), title, section && text("small", ` Section ${section}`));
  const name = element("code", { title: file }, file.split(/[\\/]/).slice(-2).join("/"));
  fill(byId("marker"), "Marking as ", text("b", marker), isPack ? ". Send back " : ", into ", name);
  drawList();
});

changes.addEventListener("student", ({ detail }) => {
  detail.moved.forEach(paint);
  markCurrent();
  if (detail.isAnother) current?.scrollIntoView({ block: "nearest" });
  drawProgress();
});

byId("search").oninput = drawList;
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && listed.length) inTurn(() => open(listed[0].handle));
  if (event.key === "Enter" || event.key === "Escape") {
    event.target.value = "";
    drawList();
    byId("viewer").focus();
  }
};
byId("filter").onchange = () => {
  drawList();
  byId("viewer").focus();
};
