// A drill-down starts from the number that was clicked: the page that a figure's mark or a table's row leads to
// first repeats what that said. The page's own numbers may be by another method, or over other items.

const KEY = "samework-opened";
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const plain = (markup) => new DOMParser().parseFromString(markup, "text/html").body.textContent;
const addressOf = (link) => new URL(link, location.href).href;
const stored = () => JSON.parse(sessionStorage.getItem(KEY));
const keep = (link, from, lines) => sessionStorage.setItem(KEY, JSON.stringify({ at: addressOf(link), from, lines }));

addEventListener("samework:opening", ({ detail: { link, title, hover } }) => {
  const unwrapped = hover.replace(/(?<=-)<br \/>/g, "").replaceAll("<br />", " ");
  keep(link, title, unwrapped.split("<br>").map(plain));
});

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  const table = link?.closest("table[data-title]");
  if (table) {
    const headings = table.tHead.rows[0].cells;
    const cells = [...link.closest("tr").cells].slice(0, -1).filter((cell) => cell.textContent);
    const lines = cells.map((cell) => `${headings[cell.cellIndex].textContent}: ${cell.textContent}`);
    keep(link.href, table.dataset.title, lines);
  } else if (link && link.href === stored()?.at) sessionStorage.removeItem(KEY);
});

function show() {
  const opened = stored();
  if (opened?.at !== location.href || document.getElementById("opened")) return;
  const card = create("section", { className: "card", id: "opened" });
  const list = create("ul");
  list.append(...opened.lines.map((textContent) => create("li", { textContent })));
  card.append(create("p", { className: "hint", textContent: `What you opened in “${opened.from}”` }), list);
  document.querySelector("main > :is(.card, .filters)")?.before(card);
}

// The HTML report changes its page without loading another.
addEventListener("samework:shown", show);
show();
