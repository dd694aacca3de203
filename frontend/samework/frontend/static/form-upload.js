// Adds a file to the stored sets without leaving the form.

/** Whether the file was read. It is then offered wherever its kind is, and chosen in the field that it came by. */
export async function upload(form, input) {
  const select = document.getElementById(input.dataset.upload);
  const problem = document.getElementById(`problem-${select.id}`);
  const body = new FormData();
  body.append("kind", select.dataset.kind);
  body.append("file", input.files[0]);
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
      const told = Object.assign(document.createElement("p"), { id: `left-out-${select.id}`, className: "hint" });
      told.role = "status";
      problem.after(told);
      told.append(`${answer.name}: ${leftOut.join(" ")} You choose its columns on the `, dataPage(), ".");
    }
    return true;
  } catch {
    problem.textContent = "The upload did not get through. Check that Samework is still running.";
    return false;
  } finally {
    input.parentElement.ariaBusy = null;
  }
}

function dataPage() {
  return Object.assign(document.createElement("a"), { href: "/data", target: "_blank", textContent: "Data page" });
}
