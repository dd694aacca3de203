// The preview of an uploaded set or import: reads the file again after each change. Without it, buttons do the same.

const TERMS = ["credit", "licence"];
const ANSWERED = ["task", "low", "high"];
const form = document.querySelector("form.reading");
const submit = document.getElementById("submit");
const label = submit.textContent;
const addressNow = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
let latest;

async function read(more = "") {
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  const sent = new FormData(form);
  form.ariaBusy = "true";
  const text = await fetch(addressNow() + more, { signal })
    .then((response) => response.text())
    .catch(() => "");
  if (signal.aborted) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (!fresh.getElementById("preview")) return location.assign(addressNow());
  const { id: focused, name, type, value, selectionStart, selectionEnd } = document.activeElement ?? {};
  const scrolled = document.getElementById("class-list")?.scrollTop;
  for (const fold of form.querySelectorAll("details[open]")) fresh.getElementById(fold.id)?.setAttribute("open", "");
  for (const part of form.querySelectorAll("[data-follows]:not([data-follows] *)"))
    part.replaceChildren(...fresh.getElementById(part.id).childNodes);
  const field = document.getElementById(focused);
  field?.focus({ preventScroll: true });
  document.getElementById("class-list")?.scrollTo(0, scrolled);
  // What is being typed in a field that was just replaced must stay, and be read once the field is left.
  if (type === "text" && field?.name === name && field.closest("[data-follows]")) {
    if (field.value !== value) field.addEventListener("blur", () => field.isConnected && read(), { once: true });
    field.value = value;
    field.setSelectionRange(selectionStart, selectionEnd);
  }
  // A recognised corpus fills its terms in, and an answer the task or scale, unless the user has typed since.
  for (const input of [...TERMS, ...(sent.has("answer") ? ANSWERED : [])].map((id) => document.getElementById(id)))
    if (input && input.value === sent.get(input.id) && input !== document.activeElement)
      input.value = fresh.getElementById(input.id).value;
  history.replaceState(null, "", addressNow());
  form.ariaBusy = null;
}

function move(button) {
  const level = button.closest("li");
  const up = button.dataset.move === "up";
  const neighbour = up ? level.previousElementSibling : level.nextElementSibling;
  if (!neighbour) return;
  // The neighbour is the one that moves, so that the button keeps the focus.
  if (up) level.after(neighbour);
  else level.before(neighbour);
  document.getElementById(level.parentElement.dataset.type).value = "ordinal";
  read();
}

form.classList.add("scripted");
form.addEventListener("change", ({ target }) => {
  if (["name", ...TERMS].includes(target.id)) history.replaceState(null, "", addressNow());
  else read();
});
form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (button === submit) {
    // Saving discards the upload, so a preview that is still under way would fail.
    latest?.abort();
    submit.disabled = true;
    submit.textContent = submit.dataset.busy;
    return;
  }
  event.preventDefault();
  if (button?.dataset.move) move(button);
  else read(button?.id === "whole" ? "&whole=1" : "");
});
addEventListener("pageshow", () => {
  submit.disabled = false;
  submit.textContent = label;
});
