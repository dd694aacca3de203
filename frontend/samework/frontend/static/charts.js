// Draws each figure that the server built, opens the responses behind a click, and saves images.

const dark = matchMedia("(prefers-color-scheme: dark)");
const narrow = matchMedia("(max-width: 640px)");

/** Fills in the CSS tokens that a figure names. Only colour fields are touched, so labels stay as they are. */
function withColours(value, inColour = false) {
  if (Array.isArray(value)) return value.map((each) => withColours(each, inColour));
  if (value && typeof value === "object") {
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, withColours(each, /colou?r(scale)?$/.test(key))]),
    );
  }
  const token = inColour && typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/);
  return token ? getComputedStyle(document.documentElement).getPropertyValue(token[1]).trim() : value;
}

function merged(base, over) {
  if (base?.constructor !== Object || over?.constructor !== Object) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, each]) => [key, merged(base[key], each)])) };
}

/** A layout or a trace, with its changes for a phone where the screen is one. */
const fitted = (part) => merged(part, (narrow.matches && part.meta?.narrow) || {});

async function setUp(chart) {
  const plot = chart.querySelector(".plot");
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  const config = { displayModeBar: false, responsive: true };
  const draw = () => Plotly.react(plot, { ...withColours({ data: data.map(fitted), layout: fitted(layout) }), config });
  const linkAt = (event) => event.points[0]?.customdata;

  await draw();
  for (const media of [dark, narrow]) media.addEventListener("change", draw);
  plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", Boolean(linkAt(event))));
  plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
  plot.on("plotly_click", (event) => linkAt(event) && location.assign(linkAt(event)));
  for (const button of chart.querySelectorAll("[data-save]")) {
    const format = button.dataset.save;
    button.addEventListener("click", () => {
      const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
      Plotly.downloadImage(plot, { format, filename: chart.id, ...size });
    });
  }
  chart.dataset.drawn = "";
}

for (const chart of document.querySelectorAll(".chart")) setUp(chart);
