// Copy to the clipboard: a button with data-copy copies the element or field that it names.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is not served over HTTPS has no clipboard.
    source.closest("details")?.setAttribute("open", "");
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  setTimeout(() => {
    button.textContent = button.dataset.label;
  }, 2500);
});

for (const { dataset } of document.querySelectorAll("[data-copy]")) {
  const source = document.getElementById(dataset.copy);
  source.addEventListener("focus", () => source.select?.());
}

// A reload must not post the form again, and make a second link.
const made = document.querySelector("[data-address]");
if (made) history.replaceState(null, "", made.dataset.address);
