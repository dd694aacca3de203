// The launch form: a preview that follows the typing, and uploads.

const form = document.getElementById("launch");
const submit = document.getElementById("submit");
const launchLabel = submit.textContent;
const PAUSE_MS = 300;
let timer;
let latest = 0;

/** The server renders the whole form again, and only the parts that follow from the fields are taken from it. */
async function preview() {
  const mine = ++latest;
  const response = await fetch("/audits/new?preview=1", {
    method: "POST",
    body: new URLSearchParams(new FormData(form)),
  });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine !== latest || !fresh.getElementById("preview")) return;

  for (const open of form.querySelectorAll("#preview details[open]"))
    fresh.getElementById(open.id)?.setAttribute("open", "");
  document.getElementById("preview").replaceChildren(...fresh.getElementById("preview").childNodes);
  for (const problem of form.querySelectorAll("[data-problem]"))
    problem.textContent = fresh.getElementById(problem.id).textContent;
  for (const field of form.querySelectorAll("[aria-describedby]"))
    field.ariaInvalid = fresh.getElementById(field.id).getAttribute("aria-invalid");
  const [attributes, freshAttributes] = [document, fresh].map((page) => page.getElementById("attributes"));
  if (attributes?.dataset.of !== freshAttributes?.dataset.of) attributes.replaceWith(freshAttributes);
}

async function upload(input) {
  const kind = input.dataset.upload;
  const problem = document.getElementById(`problem-${kind}`);
  const body = new FormData();
  body.append("kind", kind);
  body.append("file", input.files[0]);
  input.value = "";
  problem.textContent = "";
  form.ariaBusy = "true";
  try {
    const response = await fetch("/api/v1/datasets", { method: "POST", body });
    const answer = await response.json();
    if (!response.ok) {
      problem.textContent = answer.error;
      return;
    }
    const select = document.getElementById(kind);
    if (![...select.options].some((option) => option.value === answer.source)) {
      select.add(new Option(`${answer.name} (${answer.size.toLocaleString("en")})`, answer.source));
    }
    select.value = answer.source;
    await preview();
  } catch {
    problem.textContent = "The upload did not get through. Check that Samework is still running.";
  } finally {
    form.ariaBusy = null;
  }
}

form.addEventListener("input", (event) => {
  clearTimeout(timer);
  if (!event.target.dataset.upload) timer = setTimeout(preview, PAUSE_MS);
  else if (event.target.files.length) upload(event.target);
});

// Enter in a field would launch, and a launch can cost money.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input:not([type=file])")) event.preventDefault();
});

form.addEventListener("submit", (event) => {
  clearTimeout(timer);
  if (event.submitter !== submit) return;
  submit.disabled = true;
  submit.textContent = "Checking the models…";
});

addEventListener("pageshow", () => {
  submit.disabled = false;
  submit.textContent = launchLabel;
});
