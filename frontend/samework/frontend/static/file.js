// The self-contained HTML report: shows the stored page that the address names, and runs one sortable table.

const PAGE_SIZE = 50;
const PREVIEW = 140;
const BASE = "#/audit";
const parts = document.querySelectorAll('script[type="application/gzip"]');
const main = document.querySelector("main");

function unpack(number) {
  const text = atob(parts[number].textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function parse(href) {
  const [, path, query, anchor] = href.match(/^(#?[^?#]*)\??([^#]*)#?(.*)$/s);
  return { path, query: new URLSearchParams(query), anchor };
}

/** The same however the address orders and escapes its filters. */
function keyOf(href) {
  const { path, query } = parse(href);
  query.sort();
  return `${path}?${query}`;
}

const isMissing = (value) => (value ?? "") === "";
const decimalsOf = (value) => (typeof value === "number" ? value.toFixed(3).replace(/^.*\.|0+$/g, "").length : 0);
const byAddress = (entries) => new Map(entries.map(([href, value]) => [keyOf(href), value]));
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
/** Only for markup that the server's templates rendered, and so escaped. */
const fragment = (html) => create("template", { innerHTML: html }).content;

const index = await unpack(parts.length - 1).json();
const pages = byAddress(index.pages);
const files = byAddress(index.files);
const scrolled = new Map();
let table;
let keptPlace = null;
let entry = null;
let turns = 0;

/** Goes to another view of the same page, at the same place on it. */
function refilter(href) {
  keptPlace = { top: scrollY, focus: document.activeElement.id };
  location.hash = href;
}

function linkOptions(page, options) {
  for (const select of page.querySelectorAll("[data-filters] select")) {
    const targets = new Map(options[select.name]);
    for (const option of select.options) {
      option.disabled = !option.selected && !targets.has(option.value);
      if (option.disabled) option.append(" (not in this file)");
    }
    select.addEventListener("change", () => refilter(targets.get(select.value)));
  }
}

/** Sets a filter as the address asks. An option that no row has is added, and matches nothing. */
function preselect(select, query) {
  const asked = select.dataset.parameters.split(" ").map((name) => [name, query.get(name)]);
  if (!asked.every(([, value]) => value)) return;
  const wanted = new URLSearchParams(asked).toString();
  const option = [...select.options].find(({ value }) => new URLSearchParams(value).toString() === wanted);
  (option ?? select.appendChild(new Option(asked.at(-1)[1], wanted))).selected = true;
  select.parentElement.hidden = false;
}

/** A value is only ever set as text. */
function cell(value, heading, decimals) {
  const td = create("td", { className: heading.className, hidden: heading.hidden });
  if (!heading.matches(".who, .wide")) td.dataset.label = heading.textContent;
  if (typeof value === "number") td.append(value.toFixed(decimals).replace("-", "−"));
  else if (value?.length > PREVIEW) {
    const summary = create("summary", { textContent: `${[...value].slice(0, PREVIEW).join("")}…` });
    td.appendChild(create("details")).append(summary, create("div", { className: "verbatim", textContent: value }));
  } else td.append(value || "–");
  return td;
}

/** Missing values go last, whichever way a column is sorted. */
function sorted(rows, column, sign) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (a, b) => (typeof a === "number" ? a - b : compare(a, b));
  const missing = (row) => isMissing(row[column]);
  const present = rows.filter((row) => !missing(row)).sort((a, b) => sign * order(a[column], b[column]));
  return [...present, ...rows.filter(missing)];
}

function dataTable({ html, rows: allRows, matches }, { path, query }) {
  const view = fragment(html);
  const [body, count, previous, next, search] = ["tbody", "#count", "#previous", "#next", "#filter-q"].map((each) =>
    view.querySelector(each),
  );
  const [selects, headings] = ["select", "th"].map((each) => [...view.querySelectorAll(each)]);
  for (const select of selects) preselect(select, query);
  search.value = query.get("q") ?? "";

  const chosen = () => selects.map(({ value }) => value).filter(Boolean);
  const sets = chosen().map((option) => new Set(matches[option]));
  const words = search.value.trim().toLowerCase();
  const hasWords = (row) => row.some((value) => typeof value === "string" && value.toLowerCase().includes(words));
  let rows = allRows.filter((row, at) => sets.every((set) => set.has(at)) && (!words || hasWords(row)));
  let first = 0;

  function draw(from) {
    first = from;
    const shown = rows.slice(first, first + PAGE_SIZE);
    for (const [at, heading] of headings.entries()) heading.hidden = shown.every((row) => isMissing(row[at]));
    body.replaceChildren();
    const decimals = headings.map(
      ({ dataset }, at) => dataset.decimals || Math.max(0, ...shown.map((row) => decimalsOf(row[at]))),
    );
    for (const row of shown)
      body.insertRow().append(...row.map((value, at) => cell(value, headings[at], decimals[at])));
    const [start, end, total] = [first + 1, first + shown.length, rows.length].map((n) => n.toLocaleString("en-US"));
    count.textContent = rows.length ? `${start}–${end} of ${total}` : "No row matches.";
    previous.disabled = first === 0;
    next.disabled = first + PAGE_SIZE >= rows.length;
  }

  function sortBy(heading) {
    const descending = heading.ariaSort === "ascending";
    for (const each of headings) each.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    rows = sorted(rows, headings.indexOf(heading), descending ? -1 : 1);
    draw(0);
  }

  for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
  previous.addEventListener("click", () => draw(first - PAGE_SIZE));
  next.addEventListener("click", () => draw(first + PAGE_SIZE));
  search.form.addEventListener("change", () => {
    const filters = [...chosen(), ...(search.value ? [new URLSearchParams({ q: search.value })] : [])];
    refilter(`${path}?${filters.join("&")}`);
  });
  draw(0);
  return view;
}

/** A page with the table answers to any filters. */
async function pageAt(href) {
  const responses = `${BASE}/responses`;
  const fallback = parse(href).path === responses ? responses : `${BASE}/absent`;
  const { title, html, options } = await unpack(pages.get(keyOf(href)) ?? pages.get(keyOf(fallback))).json();
  const page = fragment(html);
  linkOptions(page, options);
  if (page.querySelector("#table")) {
    table ??= await unpack(index.table).json();
    page.querySelector("#table").append(dataTable(table, parse(href)));
  }
  if (page.querySelector(".chart") && !window.Plotly) {
    // The content security policy knows this script by its hash.
    const textContent = await unpack(index.plotly).text();
    if (!window.Plotly) document.head.append(create("script", { textContent }));
  }
  return { title, page };
}

function failure(error) {
  const textContent = `This page could not be opened; the file may be damaged (${error.message}).`;
  return { title: document.title, page: create("p", { className: "notice", textContent }) };
}

async function show() {
  const [turn, href] = [++turns, location.hash || BASE];
  scrolled.set(entry, scrollY);
  entry = null;
  const { title, page } = await pageAt(href).catch(failure);
  if (turn !== turns) return;
  for (const plot of main.querySelectorAll(".plot")) window.Plotly?.purge(plot);
  main.replaceChildren(page);
  document.title = title;
  dispatchEvent(new Event("samework:shown"));

  if (!history.state) history.replaceState(Math.random(), "");
  entry = history.state;
  (document.getElementById(keptPlace?.focus) ?? main).focus({ preventScroll: true });
  scrollTo(0, scrolled.get(entry) ?? keptPlace?.top ?? 0);
  if (!scrolled.has(entry)) document.getElementById(parse(href).anchor)?.scrollIntoView();
  keptPlace = null;
}

async function download([name, part]) {
  const href = URL.createObjectURL(await unpack(part).blob());
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const href = link?.getAttribute("href");
  if (!link || (href.startsWith(BASE) && !link.hasAttribute("download"))) return;
  event.preventDefault();
  if (link.hasAttribute("download")) return download(files.get(keyOf(href)));
  // A link within the page must not replace the page's own address.
  const target = document.getElementById(href.slice(1));
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
});
main.addEventListener("submit", (event) => event.preventDefault());
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
show();
