// Explains a term where it stands: its first use in each card becomes a button for mouse, touch and keyboard.

const PROSE =
  ".hint, .notice, .tally, .statements span, .cautions, .comparison p, .headline h2, thead th, .facts, .figures dt, #self-check p";
const TITLED = "span[title], th[title], dt[title]";
const LEFT_ALONE = "a, button, label, summary, code, .verbatim, .unseen, .term, [data-live]";

const bubble = Object.assign(document.createElement("div"), {
  className: "meaning",
  popover: "manual",
  role: "status",
});
const meanings = new WeakMap();
let shownFor = null;

function button(words, label, meaning) {
  const term = Object.assign(document.createElement("button"), { type: "button", className: "term" });
  term.setAttribute("aria-description", meaning);
  term.append(...words);
  meanings.set(term, { label, meaning });
  return term;
}

function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (!walker.currentNode.parentElement.closest(LEFT_ALONE)) texts.push(walker.currentNode);
  return texts;
}

function markAll() {
  hide();
  const given = document.getElementById("terms");
  if (!given) return;
  const terms = JSON.parse(given.textContent);
  const patterns = terms.map(([pattern]) => `(${pattern})`).join("|") || "(?!)";
  const any = new RegExp(`(?<![\\w“-])(?:${patterns})(?![\\w-])`, "g");
  const told = new Map();
  const used = new Map();

  function isFirst(element, label, meaning) {
    const card = element.closest("details, .card") ?? document.body;
    if (!told.has(card)) told.set(card, new Set());
    used.set(label, meaning);
    return !told.get(card).has(label) && told.get(card).add(label);
  }

  for (const element of document.querySelectorAll(`main :is(${TITLED})`)) {
    const [label, meaning] = [element.textContent.trim(), element.title];
    if (element.closest(LEFT_ALONE) || !isFirst(element, label, meaning)) continue;
    element.removeAttribute("title");
    element.append(button([...element.childNodes], label, meaning));
  }
  for (const text of new Set([...document.querySelectorAll(`main :is(${PROSE})`)].flatMap(textsIn))) {
    const found = [...text.data.matchAll(any)].map((match) => [match, terms[match.slice(1).findIndex(Boolean)]]);
    const firsts = found.filter(([, [, label, meaning]]) => isFirst(text.parentElement, label, meaning));
    for (const [match, [, label, meaning]] of firsts.reverse()) {
      const words = text.splitText(match.index);
      // A line may break after any button, which would start the next with a comma.
      const mark = /^[,.;:)]?/.exec(words.data.slice(match[0].length))[0];
      const together = Object.assign(document.createElement("span"), { className: "with-mark" });
      words.splitText(match[0].length + mark.length);
      together.append(button([match[0]], label, meaning), mark);
      words.replaceWith(mark ? together : together.firstChild);
    }
  }
  if (used.size) document.querySelector("main").append(onPaper(used));
}

/** Paper has no buttons, so there the terms are listed at the end. */
function onPaper(used) {
  const list = Object.assign(document.createElement("dl"), { className: "glossary printed" });
  for (const [label, meaning] of [...used].sort(([a], [b]) => a.localeCompare(b))) {
    const parts = [
      ["dt", label],
      ["dd", meaning],
    ].map(([tag, textContent]) => Object.assign(document.createElement(tag), { textContent }));
    list.appendChild(document.createElement("div")).append(parts[0], " ", parts[1]);
  }
  return list;
}

function show(term) {
  if (term === shownFor) return;
  const { label, meaning } = meanings.get(term);
  bubble.replaceChildren(Object.assign(document.createElement("b"), { textContent: label }), " ", meaning);
  if (!shownFor) bubble.showPopover();
  shownFor = term;
  const box = term.getBoundingClientRect();
  const left = Math.max(8, Math.min(box.left, document.documentElement.clientWidth - bubble.offsetWidth - 8));
  const top = box.bottom + bubble.offsetHeight > innerHeight ? box.top - bubble.offsetHeight : box.bottom;
  bubble.style.translate = `${left + scrollX}px ${top + scrollY}px`;
}

function hide() {
  if (shownFor) bubble.hidePopover();
  shownFor = null;
}

function follow({ target }) {
  const term = target.closest?.(".term");
  if (term) show(term);
  else if (!bubble.contains(target)) hide();
}

document.body.append(bubble);
for (const event of ["click", "focusin"]) addEventListener(event, follow);
// Only a mouse that moves: a page that scrolls under one at rest must not take the keyboard's bubble away.
addEventListener("pointermove", (event) => event.pointerType === "mouse" && follow(event));
addEventListener("keydown", ({ key }) => key === "Escape" && hide());
addEventListener("samework:shown", markAll);
markAll();
