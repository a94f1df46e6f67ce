"use strict";
// Small comforts. Every page can be read without them.

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView();
}
addEventListener("hashchange", revealTarget);
revealTarget();

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".finding:not([open]), .sums > details:not([open]), details.sums:not([open])");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});

for (const block of document.querySelectorAll(".paste")) {
  const button = document.createElement("button");
  button.className = "copy";
  button.textContent = block.dataset.copy;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(block);
    await navigator.clipboard.writeText(block.textContent + "\n");
    button.textContent = block.dataset.copied;
  });
  block.before(button);
}
