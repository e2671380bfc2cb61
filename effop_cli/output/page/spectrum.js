// The spectrum: a chart of the eigenvalues, and the tags and words of the first few.

const CHART = { height: 340, left: 62, right: 14, top: 12, bottom: 46 }; // pixels
const MOST_TICKS = 6;
const THEMES_SHOWN = 10;

// Round values from 0 to just past `largest`, a step of 1, 2 or 5 times a power of ten apart.
function ticksUpTo(largest) {
  const power = 10 ** Math.floor(Math.log10(largest / MOST_TICKS));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((s) => largest / s <= MOST_TICKS);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, i) => i * step);
}

function spectrumChart(width) {
  const modes = page.spectrum;
  const [xTicks, yTicks] = [ticksUpTo(modes.length), ticksUpTo(modes[0].full)];
  const [right, bottom] = [width - CHART.right, CHART.height - CHART.bottom];
  const x = (index) => CHART.left + (index / xTicks.at(-1)) * (right - CHART.left);
  const y = (value) => bottom - (value / yTicks.at(-1)) * (bottom - CHART.top);
  const point = (mode, kind, r) =>
    svg.circle(
      { cx: x(mode.index), cy: y(mode[kind]), r, class: kind },
      svg.title(`${mode.tags.join(", ")}: ${number(mode[kind])}`),
    );
  return svg.svg(
    { width, height: CHART.height, role: "img", "aria-label": "Spectrum" },
    yTicks.map((tick) => [
      svg.line({ x1: CHART.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg.text({ x: CHART.left - 6, y: y(tick), class: "y-tick" }, number(tick)),
    ]),
    xTicks
      .filter((tick) => tick > 0 && Number.isInteger(tick))
      .map((tick) => svg.text({ x: x(tick), y: bottom + 14 }, number(tick))),
    svg.text(
      { x: (CHART.left + right) / 2, y: CHART.height - 10, class: "axis" },
      "Theme, strongest first",
    ),
    svg.text(
      { transform: `translate(8 ${bottom / 2}) rotate(-90)`, class: "axis" },
      "Strength (eigenvalue)",
    ),
    modes.map((mode) => point(mode, "full", 5)),
    modes.filter((mode) => mode.effective !== null).map((mode) => point(mode, "effective", 2)),
  );
}

function themeRow(mode) {
  const links = mode.tags.map((name, i) => [i > 0 && ", ", tagLink(tagsByName.get(name))]);
  const strength = mode.full.toLocaleString("en", { maximumSignificantDigits: 4 });
  return [mode.index, [links, html.div({ class: "words" }, mode.terms.join(", "))], strength];
}

function showSpectrum() {
  const frame = html.div();
  fill(byId("spectrum-chart"), frame, note("○ the whole collection   • the tags alone"));
  fill(frame, spectrumChart(frame.clientWidth));
  const columns = [
    ["Theme", ""],
    ["Tags and words", ""],
    ["Strength", "number"],
  ];
  fill(byId("themes"), table(columns, page.spectrum.slice(0, THEMES_SHOWN).map(themeRow)));
}
