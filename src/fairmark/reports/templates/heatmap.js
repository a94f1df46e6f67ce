// The heat map: a strip in each row of the table. It is one tab stop; arrows move in it, and Enter opens a cell.

const SVG = "http://www.w3.org/2000/svg";
const KINDS = Object.fromEntries(
  [...document.querySelectorAll(".legend > span")].map((key) => [key.dataset.letter, { kind: key.dataset.kind, label: key.textContent }]),
);
// With many checks a gap would be thinner than a pixel.
const CELL_WIDTH = checks.length > 120 ? 1 : 0.85;
const studentOf = new WeakMap();
const cursor = svgElement("rect", { class: "cursor", width: CELL_WIDTH, height: 1 });
let column = 0;
let tabStop = null;

function svgElement(name, attributes) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function drawStrip(student) {
  if (student.strip || !checks.length) return;
  const shapes = {};
  [...student.letters].forEach((letter, x) => {
    shapes[letter] = `${shapes[letter] ?? ""}M${x} 0h${CELL_WIDTH}v1h-${CELL_WIDTH}z`;
  });
  student.strip = svgElement("svg", {
    viewBox: `0 0 ${checks.length} 1`,
    preserveAspectRatio: "none",
    role: "img",
    tabindex: -1,
    "aria-label": `Checks of ${student.name}. Move with the arrow keys, open with Enter.`,
  });
  for (const [letter, d] of Object.entries(shapes)) student.strip.append(svgElement("path", { class: KINDS[letter].kind, d }));
  student.row.querySelector(".heat").append(student.strip);
  studentOf.set(student.strip, student);
}

function offerTabStop(student) {
  tabStop?.setAttribute("tabindex", -1);
  tabStop = student?.strip;
  tabStop?.setAttribute("tabindex", 0);
}

function pointAt(strip, wanted) {
  column = Math.max(0, Math.min(checks.length - 1, wanted));
  cursor.setAttribute("x", column);
  if (cursor.parentNode !== strip) strip.append(cursor);
  const [tip, box] = [byId("tip"), strip.getBoundingClientRect()];
  tip.hidden = false;
  tip.textContent = `${KINDS[studentOf.get(strip).letters[column]].label}: ${checks[column].title}`;
  tip.style.left = "0";
  const centred = box.left + ((column + 0.5) / checks.length) * box.width - tip.offsetWidth / 2;
  tip.style.left = `${Math.max(4, Math.min(centred, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${box.top - tip.offsetHeight - 6}px`;
}

function pointWithMouse(strip, event) {
  const box = strip.getBoundingClientRect();
  pointAt(strip, Math.floor(((event.clientX - box.left) / box.width) * checks.length));
}

function stopPointing() {
  cursor.remove();
  byId("tip").hidden = true;
}

function openCell(strip) {
  location.href = `${studentOf.get(strip).row.querySelector("a").href}#${checks[column].anchor}`;
}

function onStrip(type, handle) {
  document.addEventListener(type, (event) => {
    const strip = event.target.closest?.(".heat svg");
    if (strip) handle(strip, event);
    else if (type === "pointermove") stopPointing();
  });
}

onStrip("pointermove", pointWithMouse);
onStrip("focusin", (strip) => pointAt(strip, column));
onStrip("focusout", stopPointing);
onStrip("click", (strip, event) => {
  pointWithMouse(strip, event);
  openCell(strip);
});
onStrip("keydown", (strip, event) => {
  const { row } = studentOf.get(strip);
  const across = { ArrowLeft: column - 1, ArrowRight: column + 1, Home: 0, End: checks.length }[event.key];
  const neighbour = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
  if (across !== undefined) pointAt(strip, across);
  else if (neighbour) {
    offerTabStop(studentOf.get(neighbour.querySelector("svg")));
    tabStop.focus();
  } else if (event.key === "Enter") openCell(strip);
  else return;
  event.preventDefault();
});
