// Sorts, searches and filters the class. Only one page of rows is ever laid out, whatever the class's size.

const byId = (id) => document.getElementById(id);
const table = byId("table");
const pageSize = Number(table.dataset.pageSize);
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const FAULT = /[fclb]/;

const checks = [...document.querySelectorAll("#checks > li")].map((item) => ({
  title: item.querySelector(".title").textContent,
  anchor: item.dataset.anchor,
}));
const students = [...table.tBodies[0].rows].map((row, index) => {
  const graded = "score" in row.dataset;
  return {
    row,
    index,
    name: row.querySelector("a").textContent,
    text: searchable(row.firstElementChild.textContent),
    letters: row.dataset.letters.padEnd(checks.length, "n"),
    score: graded ? Number(row.dataset.score) : null,
    failures: graded ? Number(row.children[2].textContent) : null,
  };
});
const view = { key: "name", direction: 1, filter: null, start: 0 };

function compare(a, b) {
  const [x, y] = [a[view.key], b[view.key]];
  // Students without a score stay at the bottom in both directions.
  if (x === null || y === null) return (x === null) - (y === null) || a.index - b.index;
  const order = view.key === "name" ? collator.compare(x, y) : (x > y) - (x < y);
  return order * view.direction || a.index - b.index;
}

function show(most = pageSize) {
  const words = searchable(byId("search").value).split(/\s+/);
  const found = students.filter((s) => words.every((word) => s.text.includes(word)) && (view.filter?.(s) ?? true));
  const page = found.slice(view.start, view.start + most);
  for (const student of page) {
    student.row.hidden = false;
    drawStrip(student);
  }
  table.tBodies[0].replaceChildren(...page.map((student) => student.row));
  offerTabStop(page[0]);
  const paged = found.length > page.length;
  const range = paged ? `${view.start + 1}–${view.start + page.length} of ${found.length}` : `${found.length} of ${students.length}`;
  byId("count").textContent = `Showing ${range}`;
  byId("pager").hidden = !paged;
  byId("previous").disabled = view.start === 0;
  byId("next").disabled = view.start + page.length >= found.length;
}

function showFrom(start) {
  view.start = start;
  show();
}

function sortBy(button) {
  view.direction = view.key === button.dataset.sort ? -view.direction : 1;
  view.key = button.dataset.sort;
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  students.sort(compare);
  showFrom(0);
}

function filterBy(label, filter) {
  view.filter = filter;
  byId("search").value = "";
  byId("clear").hidden = !filter;
  byId("clear").textContent = `✕ ${label}`;
  byId("clear").setAttribute("aria-label", `Remove the filter: ${label}`);
  showFrom(0);
  byId(filter ? "clear" : "search").focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { sort, tenth, check, students: listed, label } = button.dataset;
  if (sort) sortBy(button);
  else if (tenth) filterBy(label, (s) => s.row.dataset.tenth === tenth);
  else if (check) filterBy(`Fail: ${checks[check].title}`, (s) => FAULT.test(s.letters[check]));
  else if (listed) {
    const members = new Set(listed.split(",").map(Number));
    filterBy(label, (s) => members.has(s.index));
  } else if (button.id === "clear") filterBy("", null);
  else if (button.id === "next" || button.id === "previous") {
    showFrom(view.start + (button.id === "next" ? pageSize : -pageSize));
    byId("students").scrollIntoView();
  }
});
byId("search").addEventListener("input", () => showFrom(0));
addEventListener("beforeprint", () => {
  view.start = 0;
  show(Infinity);
});
addEventListener("afterprint", () => show());
addEventListener("DOMContentLoaded", () => {
  students.sort(compare);
  show();
});
