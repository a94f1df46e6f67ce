// The student's files, and the comments on their lines.

import { writeComment } from "./dialogs.js";
import { button, byId, element, fill, text } from "./elements.js";
import { address, ask, changes, save, state } from "./session.js";

export const REPORT = -1;
// The file in view, and the line that a new comment goes to.
export const view = { file: REPORT, line: 0, lines: 0 };
let drawn = "";
// What the marker last chose to look at, so that the next student opens at the same file.
let preferred = null;

const nameOf = (number) => state.student.files[number].path.split("/").at(-1).toLowerCase();
const endingOf = (name) => name.split(".").at(-1);

function drawTabs() {
  const { files, comments } = state.student;
  const folders = files.map((file) => file.path.slice(0, file.path.lastIndexOf("/") + 1));
  const shared = folders.reduce((start, folder) => {
    while (!folder.startsWith(start)) start = start.replace(/[^/]*\/$/, "");
    return start;
  }, folders[0] ?? "");
  const tab = (number, label, title) => {
    const count = comments.filter((comment) => comment.file === number).length;
    const properties = { role: "tab", ariaSelected: number === view.file, title, onclick: () => showFile(number) };
    return element("button", properties, label, count > 0 && text("span.tag.comment", count));
  };
  const tabs = files.map((file, number) => tab(number, file.path.slice(shared.length), file.path));
  fill(byId("tabs"), tab(REPORT, "Results", "The automatic results, in full"), tabs);
  byId("tabs").querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
}

function listing(lines) {
  const code = text("div.code");
  // The one place for markup: the server has escaped these lines.
  code.innerHTML = lines.map((line, index) => `<div data-n="${index + 1}"><span>${line}</span></div>`).join("");
  code.onclick = ({ target }) => {
    if (!target.matches("[data-n]")) return;
    view.line = +target.dataset.n;
    writeComment();
  };
  return code;
}

async function contentOf(handle, number) {
  if (number === REPORT) return element("iframe", { title: "Results", sandbox: "", src: address(`student/${handle}/report`) });
  const path = `student/${handle}/file/${number}`;
  const download = element("a", { href: `${path}/content`, download: nameOf(number) }, "Download it");
  const file = await ask(path).catch((error) => ({ problem: error.message }));
  if (file.lines) return listing(file.lines);
  if (file.isImage) return text("div.pages", element("img.picture", { src: `${path}/content`, alt: nameOf(number) }));
  if (!file.pages) return text("p.empty", file.problem ?? "This file is not text, or is too long to show.", " ", download);
  const page = (_, index) => element("img.sheet", { loading: "lazy", src: `${path}/page/${index}`, alt: `Page ${index + 1}` });
  return text("div.pages", Array.from({ length: file.pages }, page), text("p", file.morePages && "It has more pages. ", download));
}

async function draw() {
  const { handle, files, label } = state.student;
  const wanted = [handle, label, view.file, files[view.file]?.digest ?? state.edition].join();
  drawTabs();
  if (wanted !== drawn) {
    drawn = wanted;
    view.lines = 0;
    // One student's work must never stand beside another's marks.
    fill(byId("viewer"));
    const content = await contentOf(handle, view.file);
    if (wanted !== drawn) return;
    fill(byId("viewer"), content);
    view.lines = content.matches(".code") ? content.children.length : 0;
  }
  drawNotes();
}

const lineAt = (number) => byId("viewer").querySelector(`[data-n="${number}"]`);

export function commentCard(comment) {
  const remove = () => save({ do: "comment", key: comment.key, text: "" });
  const actions = [comment.by === state.about.marker && button(".quiet", () => writeComment(comment), "Edit"), button(".quiet", remove, "Remove")];
  const earlier = comment.earlier && text("span.tag.blocked", "On earlier work");
  return text("div.note.comment", text("p", comment.text), earlier, text("small", comment.by), actions);
}

function drawNotes() {
  byId("viewer").querySelectorAll(".note").forEach((note) => note.remove());
  const here = (each) => each.file === view.file;
  for (const comment of state.student.comments.filter(here).reverse()) lineAt(comment.line)?.after(commentCard(comment));
  for (const cause of state.student.causes.filter(here)) {
    lineAt(cause.line)?.after(text("div.note.failed", text("p", cause.title), cause.mend.map((line) => text("code", line))));
  }
}

export async function showFile(number, line = 0) {
  Object.assign(view, { file: number, line });
  preferred = number === REPORT ? REPORT : nameOf(number);
  await draw();
  if (line) lineAt(line)?.scrollIntoView({ block: "center" });
  byId("viewer").focus();
}

export function nextFile(step) {
  const count = state.student.files.length + 1;
  showFile(((view.file + 1 + step + count) % count) - 1);
}

function likeliestFile() {
  const names = state.student.files.map((_, number) => nameOf(number));
  if (preferred === REPORT || !names.length) return REPORT;
  if (names.includes(preferred)) return names.indexOf(preferred);
  const pdf = preferred?.endsWith(".pdf") ? names.findIndex((name) => endingOf(name) === "pdf") : -1;
  return pdf < 0 ? state.student.firstFile : pdf;
}

changes.addEventListener("student", ({ detail }) => {
  if (detail.isAnother || view.file >= state.student.files.length) Object.assign(view, { file: likeliestFile(), line: 0 });
  draw();
});
