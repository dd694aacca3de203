// Keyboard shortcuts for labelling. A page takes one answer, so that a second key can't change it unseen.

const form = document.getElementById("labelling");
let answered = false;

form?.addEventListener("submit", (event) => {
  if (answered) event.preventDefault();
  answered = true;
});
addEventListener("pageshow", () => {
  answered = false;
});
addEventListener("keydown", (event) => {
  if (answered || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  form?.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`)?.click();
});
