// One student's doubts, rubric, automatic results and history.

import { listSharing } from "./class_list.js";
import { givePoints, giveTime, markTogether, priceItem, writeComment } from "./dialogs.js";
import { button, byId, counted, element, figure, fill, signed, text } from "./elements.js";
import { changes, inTurn, isOpen, save, state } from "./session.js";
import { commentCard, showFile } from "./viewer.js";

const unfolded = new Set();

function folded(name, title, ...children) {
  const ontoggle = ({ target }) => (target.open ? unfolded.add(name) : unfolded.delete(name));
  return element("details", { open: unfolded.has(name), ontoggle }, text("summary", title), children);
}

function heading({ label, facts, score, most, rubric, state: stage }) {
  const needed = rubric.filter((criterion) => criterion.needed);
  const sum = (name) => figure(needed.reduce((total, criterion) => total + (criterion.disputed ? 0 : criterion[name] ?? 0), 0));
  const worth = figure(needed.reduce((total, criterion) => total + criterion.worth, 0));
  const graded = score === null ? (stage === "missing" ? "Nothing was handed in" : "Not graded") : `Last graded ${figure(score)} / ${figure(most)}`;
  return text(
    "header",
    text("div.grow", text("h2", label), text("p.facts", [graded, ...facts].map((fact) => text("span", fact)))),
    needed.length > 0 && text("p.sum", text("b", sum("earned")), ` / ${worth}`, text("small", "by hand")),
  );
}

function doubtCard(doubt) {
  const answer = (value) => () => save({ do: "answer", doubt: doubt.handle, answer: value });
  const choice = (each) => button(".choice", answer(each.number), each.text, each.score !== null && text("small", ` → ${figure(each.score)}`));
  const given = doubt.given.map((each) => text("span", text("b", each.text), text("small", ` by ${each.by} `)));
  const open = [doubt.answers.map(choice), doubt.asksTime && button(".choice", () => giveTime(doubt), "At a time…")];
  return text(
    `div.doubt.${doubt.settled ? "passed" : "blocked"}`,
    text("p", doubt.question),
    text("div.choices", given, doubt.settled ? button(".quiet", answer(""), "Take back") : open),
  );
}

function itemRow(criterion, item, number, isActive) {
  const toggle = () => save({ do: "toggle", check: criterion.check, item: item.title });
  const settle = (rival) => () => save({ do: "item", check: criterion.check, item: item.title, points: String(rival.points), settles: true }, "Settled a disagreement");
  const rivals = item.rivals.map((rival) => button(".choice", settle(rival), `${signed(rival.points)}, as ${rival.by} says`));
  const key = text("kbd", isActive && number < 10 ? number : "");
  return [
    text(
      "div.item",
      element("button.grow", { ariaPressed: item.applied, onclick: toggle }, key, text("span", item.title)),
      element(`button.price.${item.points < 0 ? "failed" : "passed"}`, { title: "Change it for everyone", onclick: () => priceItem(criterion, item) }, signed(item.points)),
    ),
    rivals.length > 0 && text("div.doubt.blocked", text("p", "The markers disagree on this item's points."), text("div.choices", rivals)),
  ];
}

function disagreement({ check, opinions }) {
  const choose = (opinion) => () => save({ do: "choose", check, opinion: opinion.id }, "Settled a disagreement");
  const choices = opinions.map((opinion) => button(".choice", choose(opinion), `${figure(opinion.points)}, by ${opinion.by}`));
  return text("div.doubt.blocked", text("p", "These marks differ. Which counts?"), text("div.choices", choices));
}

function criterionCard(criterion, index) {
  const { check, title, points, most, items, opinions, reason } = criterion;
  const isActive = index === state.active;
  const isFull = points === most && !items.some((item) => item.applied);
  const others = opinions.map((opinion) => opinion.by).filter((by) => by !== state.about.marker);
  const shown = criterion.disputed ? "?" : points === null ? "–" : figure(points);
  const full = element("button.grow", { ariaPressed: isFull, onclick: () => save({ do: "full", checks: [check] }) }, text("kbd", "0"), text("span", "Full marks"));
  const rows = items.map((item, number) => (isActive || item.applied) && itemRow(criterion, item, number + 1, isActive));
  return text(
    `section.criterion.${isActive ? "active" : ""}.${isOpen(criterion) || points === null ? "" : "done"}`,
    text("header", button(".grow", () => activate(index), title), element("button.points", { title: "Type points", onclick: () => givePoints(criterion) }, text("b", shown), ` / ${figure(most)}`)),
    criterion.earlier && text("p.notice", "This mark was given to earlier work."),
    criterion.disputed && disagreement(criterion),
    isActive && !criterion.needed && text("p.muted", "It waits for no mark. One that you give will count."),
    isActive && text("div.item", full),
    rows,
    (reason || others.length > 0) && text("p.muted", reason, others.length > 0 && ` Marked by ${others.join(" and ")}.`),
    isActive && text("footer", button(".quiet", () => givePoints(criterion), "Type points ", text("kbd", "p")), button(".quiet", () => priceItem(criterion), "New item ", text("kbd", "i"))),
  );
}

function causeCard(cause) {
  const place = cause.file !== null && button(".quiet", () => showFile(cause.file, cause.line), cause.line ? `Line ${cause.line}` : "Open the file");
  const isShared = cause.sharedBy > 1;
  return text(
    "div.cause",
    text("p", text("span.grow", cause.title), text("b.failed", signed(-cause.points))),
    text(
      "footer",
      text("small", counted(cause.checks, "check")),
      place,
      isShared && button(".quiet", () => inTurn(() => listSharing(cause.handle)), `List all ${cause.sharedBy}`),
      button(".quiet", () => markTogether(cause), isShared ? "Mark together" : "Mark it"),
    ),
  );
}

function lostRow({ id, title, message, score, most }) {
  const mark = () => givePoints({ check: id, title, most, points: score });
  return text("div.lost", text("span.grow", title, text("small", message)), element("button.points", { title: "Type points", onclick: mark }, `${figure(score)} / ${figure(most)}`));
}

function historyRow({ by, at, what, why, undone }) {
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return text("p.past", text(undone ? "s" : "span", what), text("small", `${by}, ${when}`, why && `: ${why}`));
}

function draw() {
  const { student } = state;
  fill(
    byId("panel"),
    heading(student),
    student.notes.map((note) => text("p.notice", note)),
    student.doubts.map(doubtCard),
    student.rubric.map(criterionCard),
    text("h3", "Comments", button(".quiet", () => writeComment(null, true), "Add ", text("kbd", "g"))),
    student.comments.filter((comment) => comment.file === null).map(commentCard),
    text("h3", "Checks", text("small", `${student.passed} of ${student.checked} passed`)),
    student.causes.map(causeCard),
    student.lost.length > 0 && folded("lost", `${counted(student.lost.length, "check")} without full marks`, student.lost.map(lostRow)),
    student.history.length > 0 && folded("history", `History (${student.history.length})`, student.history.map(historyRow)),
  );
}

export function activate(index) {
  state.active = Math.max(0, Math.min(index, state.student.rubric.length - 1));
  draw();
  byId("panel").querySelector(".active")?.scrollIntoView({ block: "nearest" });
}

changes.addEventListener("student", ({ detail }) => {
  draw();
  if (detail.isAnother) byId("panel").scrollTop = 0;
  Object.assign(byId("undo"), { disabled: !state.undo, title: state.undo?.what ?? "" });
});
