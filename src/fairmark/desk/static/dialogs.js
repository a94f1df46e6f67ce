// The forms. One that is refused stays open, with what was typed.

import { button, byId, counted, element, figure, fill, text } from "./elements.js";
import { ask, change, inTurn, state } from "./session.js";
import { view } from "./viewer.js";

const MOST_SUGGESTED = 6;
const dialog = byId("dialog");
dialog.onclose = () => dialog.open || byId("viewer").focus();

const field = (label, name, properties = {}, tag = "input") =>
  text("label", text("span", label), element(tag, { name, autocomplete: "off", ...properties }));

// `toChange` turns what was typed into a command, and the reason for the history.
function form(title, fields, toChange, verb = "Save") {
  const { handle } = state.student;
  const refusal = element("p.refusal", { role: "alert" });
  const node = text("form", text("h2", title), fields, refusal);
  node.append(text("footer", button("", () => dialog.close(), "Cancel"), element("button.primary", {}, verb, " ", text("kbd", "↵"))));
  node.onsubmit = (event) => {
    event.preventDefault();
    const typed = Object.fromEntries(new FormData(node));
    // It closes at once, so that the next keys reach the desk.
    dialog.close();
    inTurn(() =>
      change(toChange(typed), typed.why, handle).catch((error) => {
        refusal.textContent = error.message;
        fill(dialog, node);
        dialog.showModal();
        throw Object.assign(error, { message: "" });
      }),
    );
  };
  node.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
    event.preventDefault();
    node.requestSubmit();
  };
  fill(dialog, node);
  dialog.showModal();
  node.querySelector("[autofocus]")?.select();
  return node;
}

export function givePoints({ check, title, most, points, reason }) {
  const fields = [
    field(`Points, out of ${figure(most)}. Empty takes your mark back.`, "points", { value: points ?? "", inputMode: "decimal", autofocus: true }),
    field("Reason, which the student reads", "reason", { value: reason ?? "" }),
  ];
  form(title, fields, (typed) => ({ do: "points", check, ...typed }));
}

export function priceItem(criterion, item) {
  const fields = [
    item ? text("p.muted", "This changes the mark of everyone who has the item.") : field("What the student reads", "item", { required: true, autofocus: true }),
    field("Points: below 0 takes them off", "points", { value: item?.points ?? "", required: true, autofocus: Boolean(item) }),
    field("Why, for the history", "why"),
  ];
  const toChange = (typed) => ({ do: "item", check: criterion.check, item: item?.title ?? typed.item, points: typed.points });
  form(item?.title ?? `A new item for: ${criterion.title}`, fields, toChange);
}

// Lists the comments used before that hold what is typed. The arrow keys pick one.
async function offerEarlier(box, list) {
  let earlier = [];
  let matching = [];
  let picked = -1;
  const draw = () => {
    const use = (words) => () => {
      box.value = words;
      box.focus();
    };
    fill(list, matching.map(([words, uses], index) => button(index === picked ? ".picked" : "", use(words), text("span", words), text("small", `×${uses}`))));
  };
  box.oninput = () => {
    matching = earlier.filter(([words]) => words.toLowerCase().includes(box.value.toLowerCase())).slice(0, MOST_SUGGESTED);
    picked = -1;
    draw();
  };
  box.onkeydown = ({ key }) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (!step || !matching.length) return;
    picked = Math.max(0, Math.min(matching.length - 1, picked + step));
    box.value = matching[picked][0];
    draw();
  };
  earlier = await ask("comments");
  box.oninput();
}

export function writeComment(existing, isGeneral = false) {
  const file = view.file;
  const asksLine = !existing && !isGeneral && view.lines > 0;
  const list = text("div.earlier");
  const line = { type: "number", min: 1, max: view.lines, value: view.line || "", autofocus: !view.line };
  const fields = [
    asksLine && field("Line. Empty is for the work as a whole.", "line", line),
    field("The student reads this. ↓ picks one used before.", "text", { value: existing?.text ?? "", rows: 3, required: true, autofocus: !asksLine || view.line > 0 }, "textarea"),
    list,
  ];
  const toChange = (typed) => ({ do: "comment", text: typed.text, key: existing?.key, ...(typed.line && { file, line: +typed.line }) });
  const node = form(asksLine ? `Comment on ${state.student.files[file].path}` : "Comment", fields, toChange);
  view.line = 0;
  offerEarlier(node.elements.text, list);
}

export function markTogether(cause) {
  const list = text("div.earlier");
  const fields = [
    text("p.muted", cause.title),
    field("Percentage of their points that these checks earn. Empty leaves them.", "percent", { inputMode: "decimal", autofocus: true }),
    field("Comment, at each student's own line", "text", { rows: 2 }, "textarea"),
    list,
    field("Why, for the history", "why"),
  ];
  const toChange = (typed) => ({ do: "together", cause: cause.handle, percent: typed.percent, text: typed.text });
  const students = counted(cause.sharedBy, "student");
  offerEarlier(form("Mark this cause", fields, toChange, `Mark ${students}`).elements.text, list);
}

export function giveTime(doubt) {
  const fields = field("In the course's time zone", "time", { type: "datetime-local", required: true });
  form("When was it handed in?", fields, (typed) => ({ do: "answer", doubt: doubt.handle, answer: typed.time.replace("T", " ") }));
}

export function showKeys(keys) {
  const rows = keys.map(([names, meaning]) => [text("dt", names.map((name) => text("kbd", name))), text("dd", meaning)]);
  fill(dialog, text("h2", "Keys"), text("dl", rows), text("footer", button("", () => dialog.close(), "Close")));
  dialog.showModal();
}
