// Draws each figure that the server built, opens the responses behind a click, and saves images.

const dark = matchMedia("(prefers-color-scheme: dark)");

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

async function setUp(chart) {
  const plot = chart.querySelector(".plot");
  const figure = JSON.parse(chart.querySelector("script").textContent);
  const draw = () =>
    Plotly.react(plot, { ...withColours(figure), config: { displayModeBar: false, responsive: true } });
  const linkAt = (event) => event.points[0]?.customdata;

  await draw();
  dark.addEventListener("change", draw);
  plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", Boolean(linkAt(event))));
  plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
  plot.on("plotly_click", (event) => linkAt(event) && location.assign(linkAt(event)));
  for (const button of chart.querySelectorAll("[data-save]")) {
    const format = button.dataset.save;
    const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
    button.addEventListener("click", () => Plotly.downloadImage(plot, { format, filename: chart.id, ...size }));
  }
  chart.dataset.drawn = "";
}

for (const chart of document.querySelectorAll(".chart")) setUp(chart);
