// The New audit form. The server renders all of it again after a change, and applyPreview takes what follows from
// the fields. A part marked data-when="name=value …" shows while any of those is chosen. A button with data-set
// gives that field its value, and one with data-untick unticks its value in the fields whose names end so.

import { draftFields, dropDraft, keepDraft } from "./draft.js";

const form = document.getElementById("launch");
const submit = document.getElementById("submit");
const tryButton = document.getElementById("try");
const tried = document.getElementById("tried");
const draftNote = document.getElementById("draft");
const labels = new Map([submit, tryButton].map((button) => [button, button.textContent]));
const progress = Object.assign(document.createElement("p"), { className: "hint", id: "awaited", role: "status" });
const PAUSE_MS = 300;
const POLL_MS = 2000;
const OFFLINE = "Samework did not answer. Check that it is still running; what you typed is kept here.";
let timer;
let edits = 0;
let previewing = false;

function showWhatApplies() {
  const chosen = new FormData(form);
  const holds = ([name, value]) => chosen.getAll(name).includes(value);
  for (const part of form.querySelectorAll("[data-when]"))
    part.hidden = !part.dataset.when.split(" ").some((each) => holds(each.split("=")));
}

function complain(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
  document.getElementById("trouble").replaceChildren(notice);
}

/** The form as the server renders it now, or null once the user has been told why not. */
async function rendered(action) {
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(`/audits/new?do=${action}`, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.getElementById("launch")) return page;
    complain(page.querySelector("main p")?.textContent ?? OFFLINE);
  } catch {
    complain(OFFLINE);
  }
  return null;
}

/** One at a time, since a large design takes a second. An answer to fields that have since changed is dropped. */
async function preview() {
  if (previewing) return;
  previewing = true;
  let asked;
  do {
    asked = edits;
    clearTimeout(timer);
    const page = await rendered("preview");
    if (page && asked === edits) applyPreview(page);
  } while (asked !== edits);
  previewing = false;
  form.classList.remove("waiting");
  showWhatApplies();
  poll();
}

/** A part marked data-poll waits for work that goes on in the background. */
function poll() {
  if (form.querySelector("[data-poll]")) timer = setTimeout(preview, POLL_MS);
}

/** A reload then asks for the plain address, which opens the draft, and never posts again. */
function saveDraft(launched = false) {
  history.replaceState(null, "", location.pathname + location.hash);
  draftNote.firstElementChild.textContent = keepDraft(new FormData(form), launched);
  draftNote.hidden = false;
}

/** Only the server can draw a draft's rows, so it is posted. */
function openDraft(fields) {
  const post = Object.assign(document.createElement("form"), { method: "post", action: "/audits/new?do=preview" });
  for (const [name, value] of fields)
    post.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  form.inert = true;
  form.classList.add("stale");
  document.body.appendChild(post).submit();
}

function changed() {
  edits += 1;
  form.classList.add("waiting");
  tried.classList.add("stale");
  showWhatApplies();
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
}

// Not `disabled`, which would take the focus away.
function setBusy(button, text) {
  button.ariaDisabled = text ? "true" : null;
  button.textContent = text ?? labels.get(button);
  progress.textContent = text ? awaited() : "";
}

function awaited() {
  const chosen = new FormData(form);
  const names = [...chosen.getAll("models"), ...(chosen.get("other_models") ?? "").split(/[\s,]+/)].filter(Boolean);
  const servers = names.filter((name) => !/^(local|vllm)\//.test(name));
  const waiting = `Waiting for ${new Intl.ListFormat("en").format(names) || "the models"} to answer.`;
  if (names.length && !servers.length) return waiting;
  const limit = `A server that shows no sign of life is given up after ${form.dataset.silentSeconds} seconds.`;
  return `${waiting} ${limit} A model that is thinking or loading has its endpoint’s whole timeout.`;
}

async function tryCalls() {
  const asked = edits;
  setBusy(tryButton, "Asking…");
  const page = await rendered("try");
  setBusy(tryButton, null);
  if (!page) return;
  tried.replaceChildren(...page.getElementById("tried").childNodes);
  document.getElementById("tries").replaceWith(page.getElementById("tries"));
  saveDraft();
  tried.classList.toggle("stale", asked !== edits);
  if (asked === edits) applyPreview(page);
  else if (!tried.firstChild) complain(page.querySelector("#trouble p").firstChild.textContent);
}

/** Opens the folds around a field or its error, and goes there. */
function show(target) {
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const controls = "input:not([type=hidden]), select, textarea, button";
  target.closest(".field, fieldset, .stack, .card").querySelector(controls)?.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

/** The button goes with its advice, so the focus moves to the figures that it changes. */
function fix({ dataset, value }) {
  if (dataset.set) form.elements[dataset.set].value = value;
  else for (const tick of form.querySelectorAll(`[name$="${dataset.untick}"][value="${value}"]`)) tick.checked = false;
  document.getElementById("size").focus({ preventScroll: true });
}

/** Feedback is on the essays that are scored, unless it was given essays of its own. */
function shareEssays() {
  const { "scoring.items": scored, "feedback.items": other } = form.elements;
  if (other.value.startsWith("starter:") || other.value === other.dataset.shared)
    other.value = other.dataset.shared = scored.value;
}

/**
 * Takes from a new rendering of the form only what follows from the fields, so that no text or focus is lost.
 * - data-live: a part with nothing to type in. If the server marks it data-unknown, the last one stays, dimmed.
 * - data-of: fields that belong to some data. They are replaced only when that changes.
 */
function applyPreview(page) {
  const focused = selectorOf(document.activeElement);
  const pairs = (selector) =>
    [...form.querySelectorAll(selector)].map((ours) => [ours, page.getElementById(ours.id)]).filter(([, its]) => its);

  for (const [ours, theirs] of pairs("[data-of]")) if (ours.dataset.of !== theirs.dataset.of) ours.replaceWith(theirs);
  for (const [ours, theirs] of pairs("[data-live] details")) theirs.open = ours.open;
  for (const [ours, theirs] of pairs("[data-live]")) {
    const unknown = theirs.hasAttribute("data-unknown");
    ours.classList.toggle("stale", unknown);
    if (!unknown && ours.innerHTML !== theirs.innerHTML) ours.replaceChildren(...theirs.childNodes);
  }
  for (const [ours, theirs] of pairs("select[data-kind]")) {
    const offered = new Set([...ours.options].map((option) => option.value));
    for (const { text, value } of theirs.options) if (!offered.has(value)) ours.add(new Option(text, value));
  }
  for (const [ours, theirs] of pairs("[aria-describedby]")) {
    ours.ariaInvalid = theirs.getAttribute("aria-invalid");
    if (theirs.placeholder) ours.placeholder = theirs.placeholder;
  }
  if (focused && document.activeElement === document.body) form.querySelector(focused)?.focus({ preventScroll: true });
}

function selectorOf(element) {
  if (element.id) return `#${CSS.escape(element.id)}`;
  if (element.name) return `[name="${CSS.escape(element.name)}"][value="${CSS.escape(element.value)}"]`;
  const around = element.parentElement?.closest("[id]");
  return around && element !== document.body ? `#${CSS.escape(around.id)} ${element.localName}` : null;
}

// Lists of rows. A row's fields are named list.key.field, and a list's template has "new" for the key.

/** A button's data-name, data-levels and so on fill the fields of those names. */
function addRow(button) {
  const { add: list, ...values } = button.dataset;
  const rows = document.getElementById(`rows-${list}`);
  const keys = [...rows.children].map((row) => Number(row.dataset.row.slice(list.length + 1)));
  const row = `${list}.${Math.max(0, ...keys) + 1}`;
  const blank = document.getElementById(`new-${list}`).innerHTML;
  rows.insertAdjacentHTML("beforeend", blank.replaceAll(`${list}.new`, row));
  for (const [name, value] of Object.entries(values)) document.getElementById(`${row}.${name}`).value = value;
  const [first, ...texts] = rows.matches(".variants > *") ? rows.querySelectorAll("textarea[name$='.text']") : [];
  if (texts.length) texts.at(-1).value = first.value;
  for (let fold = rows.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  rows.lastElementChild.querySelector("input").focus();
  if (tried.contains(button)) button.remove();
}

function removeRow(button) {
  const row = button.closest("[data-row]");
  const written = [...row.querySelectorAll("textarea")].some((text) => text.value.trim());
  if (written && !button.dataset.sure) {
    const label = [...button.childNodes];
    button.dataset.sure = "yes";
    button.textContent = "Remove, with its text?";
    button.focus();
    const keep = () => {
      delete button.dataset.sure;
      button.replaceChildren(...label);
    };
    button.addEventListener("blur", keep, { once: true });
    return;
  }
  document.getElementById(row.parentElement.id.replace("rows-", "add-")).focus();
  row.remove();
}

/** Work that is pasted into a pair's first variant is copied to those that are blank, ready for the one change. */
function copyToVariants(text) {
  const [first, ...others] = text.closest(".variants")?.querySelectorAll("textarea[name$='.text']") ?? [];
  if (text !== first) return;
  for (const other of others) if (!other.value || other.value === first.dataset.copied) other.value = first.value;
  first.dataset.copied = first.value;
}

/** Saves a file as a set, offers it wherever its kind is, and chooses it in its own field. False if it failed. */
async function upload(input, file = input.files[0], attributes = []) {
  const select = document.getElementById(input.dataset.upload);
  const problem = document.getElementById(`problem-${select.id}`);
  const body = new FormData();
  body.append("kind", select.dataset.kind);
  body.append("file", file);
  const varies = form.elements[select.id.replace(".items", ".varies")]?.value;
  body.append("options", JSON.stringify({ rewrites: varies === "columns", attributes }));
  input.value = "";
  problem.textContent = "";
  document.getElementById(`left-out-${select.id}`)?.remove();
  input.parentElement.ariaBusy = "true";
  try {
    const response = await fetch("/api/v1/datasets", { method: "POST", body });
    const answer = await response.json();
    if (!response.ok) {
      problem.append(`${answer.error} You can match its columns on the `, dataPage(), ".");
      return false;
    }
    for (const each of form.querySelectorAll(`select[data-kind=${select.dataset.kind}]`)) {
      if (![...each.options].some((option) => option.value === answer.source))
        each.add(new Option(`${answer.name} (${answer.size.toLocaleString("en")})`, answer.source));
    }
    select.value = answer.source;
    const leftOut = answer.notes.filter((note) => note.startsWith("Left out"));
    if (leftOut.length) {
      const hint = Object.assign(document.createElement("p"), { id: `left-out-${select.id}`, className: "hint" });
      hint.role = "status";
      problem.after(hint);
      hint.append(`${answer.name}: ${leftOut.join(" ")} You choose its columns on the `, dataPage(), ".");
      if (varies === "nothing") hint.append(...offersToKeep(leftOut, input, file, attributes));
    }
    return true;
  } catch {
    problem.textContent = "The upload did not get through. Check that Samework is still running.";
    return false;
  } finally {
    input.parentElement.ariaBusy = null;
  }
}

/** A button for each column that was left out, which saves the file again with it as a group of writers. */
function offersToKeep(notes, input, file, kept) {
  const columns = notes.find((note) => note.endsWith("as an attribute."))?.match(/(?<=“)[^”…]+(?=”)/g) ?? [];
  return columns.flatMap((column) => {
    const textContent = `Compare by ${column}`;
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "button",
      textContent,
    });
    button.addEventListener("click", async () => {
      const select = document.getElementById(input.dataset.upload);
      const without = select.selectedOptions[0];
      if (!(await upload(input, file, [...kept, column]))) return;
      if (!without.selected) without.remove();
      select.focus();
      saveDraft();
      changed();
    });
    return [" ", button];
  });
}

function dataPage() {
  return Object.assign(document.createElement("a"), { href: "/data", target: "_blank", textContent: "Data page" });
}

form.addEventListener("input", async ({ target }) => {
  copyToVariants(target);
  if (target.dataset.upload && !(target.files.length && (await upload(target)))) return;
  if ((target.dataset.upload ?? target.name) === "scoring.items") shareEssays();
  saveDraft();
  changed();
});

form.addEventListener("click", (event) => {
  const button = event.target.closest("[data-add], [data-remove], [data-show], [data-set], [data-untick]");
  if (!button) return;
  event.preventDefault();
  if (button.hash) return show(document.getElementById(decodeURIComponent(button.hash.slice(1))));
  if (button.dataset.set || button.dataset.untick) fix(button);
  else (button.dataset.add ? addRow : removeRow)(button);
  saveDraft();
  changed();
});

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  // During an upload, the field still names the set that was chosen before.
  const uploading = form.querySelector(".upload[aria-busy]");
  if (uploading) complain("A file is still being read. Try again when its name shows.");
  if (uploading || button?.ariaDisabled || button === tryButton) event.preventDefault();
  if (uploading || button?.ariaDisabled) return;
  if (button === tryButton) tryCalls();
  if (button !== submit) return;
  saveDraft(true);
  setBusy(submit, "Checking the models…");
});

draftNote.querySelector("button").addEventListener("click", () => {
  dropDraft();
  history.replaceState(null, "", location.pathname);
  location.assign(location.pathname);
});

// A price, an endpoint or a set may have been added in another tab.
document.addEventListener("visibilitychange", () => document.hidden || preview());

// After Back, a browser puts back what was typed, of which the page as it was served knows nothing.
addEventListener("pageshow", () => {
  setBusy(submit, null);
  poll();
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") changed();
});

// An address that names a clone, a preset or a data set is shown as it asks, whatever the draft.
if ("posted" in form.dataset) saveDraft();
else if (!location.search && draftFields()) openDraft(draftFields());
submit.parentElement.after(progress);
show(form.querySelector(".problem:not(:empty)"));
