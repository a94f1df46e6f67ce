// Builds the page from text nodes, so that nothing a student wrote is ever read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");

// element("button.primary", {onclick}, "Save")
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes.filter(Boolean));
  node.append(...present(children));
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...present(children));
export const text = (selector, ...children) => element(selector, {}, ...children);
export const button = (classes, onclick, ...children) => element(`button${classes}`, { type: "button", onclick }, ...children);

export const figure = (points) => String(+points.toFixed(3)).replace("-", "−");
export const signed = (points) => (points > 0 ? "+" : "") + figure(points);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
