// Lets a keyboard into each box that scrolls, and spares it the ones that don't.

function fit(box) {
  if (box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight)
    return box.removeAttribute("tabindex");
  box.tabIndex = 0;
  if (box.hasAttribute("role")) return;
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", box.closest(".card")?.querySelector("h2, h3")?.textContent ?? "More to scroll to");
}

const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) fit(target);
});

function watchAll() {
  for (const box of document.querySelectorAll(".scroll:not(.chart > *), .sides")) sizes.observe(box);
}

// Live pages, the form's preview and the HTML report bring in new boxes.
new MutationObserver(watchAll).observe(document.querySelector("main"), { childList: true, subtree: true });
watchAll();
