// Draws each figure that the server built, opens the responses behind a click or a key, and fits it for paper.

const dark = matchMedia("(prefers-color-scheme: dark)");
const narrow = matchMedia("(max-width: 640px)");
const SAVED_WIDTH = 800;
const PRINTED = { width: 676, height: 820 };
// Every program that opens an SVG has one of these, and they are equally wide, so no label outgrows its margin.
const PAPER_FONT = { family: "Helvetica, Arial, Liberation Sans, sans-serif" };
const figures = new WeakMap();

const onScreen = (token) => getComputedStyle(document.documentElement).getPropertyValue(token);

/** The tokens as they stand outside any media query, which is the light theme. */
function onPaper(token) {
  const rules = [...document.styleSheets].flatMap(rulesOf);
  return rules.find((rule) => rule.selectorText === ":root")?.style.getPropertyValue(token) || onScreen(token);
}

function rulesOf(sheet) {
  try {
    return [...sheet.cssRules];
  } catch {
    return []; // A browser extension's.
  }
}

/** Fills in the CSS tokens that a figure names. Only colour fields are touched, so labels stay as they are. */
function withColours(figure, colourOf) {
  const known = {};
  function fill(value, inColour) {
    if (Array.isArray(value)) return value.map((each) => fill(each, inColour));
    if (value && typeof value === "object") {
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, fill(each, /colou?r(scale)?$/.test(key))]),
      );
    }
    const token = inColour && typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/)?.[1];
    if (!token) return value;
    known[token] ??= colourOf(token).trim();
    return known[token];
  }
  return fill(figure, false);
}

function merged(base, over) {
  if (base?.constructor !== Object || over?.constructor !== Object) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, each]) => [key, merged(base[key], each)])) };
}

/** A layout or a trace, with its changes for a phone where the screen is one. */
const fitted = (part) => merged(part, (narrow.matches && part.meta?.narrow) || {});

function draw(plot) {
  const { data, layout } = figures.get(plot);
  const figure = withColours({ data: data.map(fitted), layout: fitted(layout) }, onScreen);
  return Plotly.react(plot, { ...figure, config: { displayModeBar: false, responsive: true } });
}

/** Light, and laid out the same whatever the window's size. */
function forPaper(plot, leastWidth) {
  const { data, layout } = figures.get(plot);
  const width = Math.max(leastWidth, layout.meta.minWidth);
  return withColours({ data, layout: merged(layout, { width, font: PAPER_FONT }) }, onPaper);
}

async function save(plot, format, filename) {
  const figure = forPaper(plot, SAVED_WIDTH);
  const { width, height } = figure.layout;
  // A canvas holds 16,384 pixels a side.
  const scale = format === "png" ? Math.min(4, 16000 / Math.max(width, height)) : 1;
  const href = await Plotly.toImage(figure, { format, width, height, scale });
  Object.assign(document.createElement("a"), { href, download: `${filename}.${format}` }).click();
}

function fitToPage(plot) {
  const { layout } = figures.get(plot);
  // A figure a little taller than the page shrinks onto it. A much taller one goes on over the next.
  const shrink = layout.height / PRINTED.height;
  const figure = forPaper(plot, PRINTED.width * (shrink > 1 && shrink < 1.7 ? shrink : 1));
  plot.style.setProperty("--print-width", `${figure.layout.width}px`);
  plot.style.setProperty("--print-zoom", PRINTED.width / figure.layout.width);
  Plotly.react(plot, { ...figure, config: { displayModeBar: false } });
}

/** Every dot, bar and cell that leads somewhere, in reading order. */
function marksOf({ data, layout }) {
  const marks = data.flatMap((trace, curveNumber) => {
    if (trace.type === "bar" && data.some(({ mode }) => mode === "markers")) return [];
    const axes = `${trace.xaxis ?? "x"}${trace.yaxis ?? "y"}`;
    const dot = (link, k) => ({ link, x: trace.x[k], y: trace.y[k], axes, at: { curveNumber, pointNumber: k } });
    // Plotly finds a heatmap's cell by its place, and not by its number.
    const cell = (link, x, y) => ({ link, x, y, axes, at: { curveNumber, xval: x, yval: y } });
    return (trace.customdata ?? []).flatMap((each, k) =>
      Array.isArray(each) ? each.map((link, x) => cell(link, x, k)) : dot(each, k),
    );
  });
  const panel = ({ axes }) => Number(axes.match(/^x(\d*)/)[1]);
  const row = ({ y }) => (layout.yaxis?.tickvals ? y : 0);
  return marks.filter(({ link }) => link).sort((a, b) => row(a) - row(b) || panel(a) - panel(b) || a.x - b.x);
}

/** Left and right go mark by mark. Up and down keep to a column where there is one. */
function step(marks, at, key) {
  if (at < 0) return 0;
  const way = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  const inColumn = (mark, k) => (k - at) * way > 0 && mark.x === marks[at].x && mark.axes === marks[at].axes;
  const below = way > 0 ? marks.findIndex(inColumn) : marks.findLastIndex(inColumn);
  const byColumn = /Up|Down/.test(key) && "xval" in marks[at].at;
  return byColumn ? (below < 0 ? at : below) : Math.max(0, Math.min(marks.length - 1, at + way));
}

/** opened.js repeats the mark's hover on the page that it leads to. `place` is a dot's number, or a cell's two. */
function follow(plot, curveNumber, place) {
  const trace = figures.get(plot).data[curveNumber];
  const at = (values) => [place].flat().reduce((within, k) => within?.[k], values);
  const link = at(trace.customdata);
  if (!link) return;
  const title = plot.closest(".chart").querySelector("h2").textContent;
  dispatchEvent(new CustomEvent("samework:opening", { detail: { link, title, hover: at(trace.hovertext) } }));
  location.assign(link);
}

function followKeys(box, plot) {
  let marks;
  let at = -1;
  box.addEventListener("keydown", (event) => {
    marks ??= marksOf(figures.get(plot));
    if (event.key === "Enter" && at >= 0) {
      const { curveNumber, pointNumber, xval, yval } = marks[at].at;
      follow(plot, curveNumber, pointNumber ?? [yval, xval]);
    }
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey || marks.length === 0) return;
    event.preventDefault();
    at = step(marks, at, event.key);
    Plotly.Fx.hover(plot, [marks[at].at], marks[at].axes);
    plot.querySelector(".hovertext")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  box.addEventListener("blur", () => plot.layout && Plotly.Fx.unhover(plot));
}

async function setUp(chart) {
  const plot = chart.querySelector(".plot");
  const linkAt = (event) => event.points[0]?.customdata;
  figures.set(plot, JSON.parse(chart.querySelector("script").textContent));

  await draw(plot);
  plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", Boolean(linkAt(event))));
  plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
  plot.on("plotly_click", ({ points: [point] }) => point && follow(plot, point.curveNumber, point.pointNumber));
  followKeys(plot.parentElement, plot);
  for (const button of chart.querySelectorAll("[data-save]")) {
    button.addEventListener("click", () => save(plot, button.dataset.save, chart.id));
  }
  chart.dataset.drawn = "";
}

let printing = false;
const plots = () => [...document.querySelectorAll(".chart .plot")].filter((plot) => figures.has(plot));
const redraw = () => printing || plots().forEach(draw);
for (const media of [dark, narrow]) media.addEventListener("change", redraw);
addEventListener("beforeprint", () => {
  printing = true;
  plots().forEach(fitToPage);
});
addEventListener("afterprint", () => {
  printing = false;
  redraw();
});

const setUpAll = () => document.querySelectorAll(".chart").forEach(setUp);
// The HTML report changes its page without loading another.
addEventListener("samework:shown", setUpAll);
setUpAll();
