const COLOURS = ["#3b75c4", "#e8892b", "#3f9f5a", "#d2484f", "#8a63c2", "#2aa7b3", "#d866ab",
  "#96692f", "#9aa82b", "#66788a", "#23407a", "#e3bb2c", "#1f6b4a", "#8c2450"];
const CONFIG = { responsive: true, displayModeBar: false };
const FONT = { family: "system-ui, sans-serif", size: 12, color: "#1d2733" };
const NO_LABEL = " "; // Plotly does not bring back a label that was once empty
const drawn = page.drawn.tags.map((index) => page.tags[index]);

const colour = (cluster) => COLOURS[cluster % COLOURS.length];
// Plotly reads some HTML in its labels, and keys objects by them, as in "constructor".
const literal = (text) => text.replace(/^[a-z_]|[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const shortened = (text) => ([...text].length > 24 ? `${[...text].slice(0, 23).join("")}…` : text);

// Label the commonest tags in view, each on the first side where it covers no other label.
function placeLabels(map) {
  const [x, y] = [map.layout.xaxis.range, map.layout.yaxis.range];
  const taken = [];
  const [text, textposition] = [drawn.map(() => NO_LABEL), drawn.map(() => "top center")];
  for (const i of [...drawn.keys()].sort((a, b) => drawn[b].docs - drawn[a].docs)) {
    const left = ((page.drawn.places[i][0] - x[0]) / (x[1] - x[0])) * map.clientWidth;
    const up = ((page.drawn.places[i][1] - y[0]) / (y[1] - y[0])) * map.clientHeight;
    const name = shortened(drawn[i].name);
    const half = 3.6 * name.length + 3;
    const sides = { "top center": [0, 14], "bottom center": [0, -14] };
    if (drawn.length < 100) Object.assign(sides, { "middle right": [half + 8, 0], "middle left": [-half - 8, 0] });
    for (const [side, [dx, dy]] of Object.entries(sides)) {
      const box = [left + dx, up + dy, half];
      const isInside = box[0] > half && box[0] < map.clientWidth - half && up > 0 && up < map.clientHeight;
      const gap = drawn.length < 100 ? 14 : 22;
      if (isInside && !taken.some((t) => Math.abs(t[0] - box[0]) < t[2] + half && Math.abs(t[1] - box[1]) < gap)) {
        taken.push(box);
        [text[i], textposition[i]] = [literal(name), side];
        break;
      }
    }
  }
  return Plotly.restyle(map, { text: [text], textposition: [textposition] });
}

async function drawMap() {
  const most = Math.max(...drawn.map((tag) => tag.docs));
  const axis = (side) => {
    const values = page.drawn.places.map((place) => place[side]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = (drawn.length < 100 ? 0.14 : 0.05) * (high - low) || 1;
    return { visible: false, range: [low - margin, high + margin] };
  };
  const map = await Plotly.newPlot("map", [{
    x: page.drawn.places.map((place) => place[0]),
    y: page.drawn.places.map((place) => place[1]),
    mode: "markers+text",
    text: drawn.map(() => NO_LABEL),
    hoverinfo: "text",
    hovertext: drawn.map((tag) => `${literal(tag.name)} (${tag.docs})`),
    marker: {
      color: drawn.map((tag) => colour(tag.cluster)),
      size: drawn.map((tag) => 5 + 12 * Math.sqrt(tag.docs / most)),
      opacity: drawn.length < 100 ? 0.85 : 0.5,
      line: { width: 0 },
    },
  }], { font: FONT, margin: { l: 0, r: 0, t: 0, b: 0 }, xaxis: axis(0), yaxis: axis(1) }, CONFIG);
  map.on("plotly_click", (event) => lookUp(drawn[event.points[0].pointIndex]));
  map.on("plotly_relayout", () => placeLabels(map));
  document.getElementById("legend").replaceChildren(...page.clusters.map((label, cluster) => {
    const dot = element("i", "");
    dot.style.background = colour(cluster);
    return element("span", "", dot, label);
  }));
  await placeLabels(map);
}

function drawHeatMap() {
  const percent = Int8Array.from(atob(page.drawn.percent), (byte) => byte.charCodeAt(0));
  const names = drawn.map((tag) => literal(tag.name));
  const z = drawn.map((_, row) =>
    Array.from(percent.subarray(row * drawn.length, (row + 1) * drawn.length), (value) => value / 100));
  const labelalias = Object.fromEntries(drawn.map((tag, i) => [names[i], literal(shortened(tag.name))]));
  const axis = { type: "category", automargin: true, ticks: "", labelalias, tickfont: { size: 11 } };
  return Plotly.newPlot("heat", [{
    type: "heatmap", x: names, y: names, z, zmin: -1, zmax: 1,
    colorscale: [[0, "#b5462f"], [0.5, "#ffffff"], [0.75, "#5c97d6"], [1, "#0d2f66"]],
    colorbar: { thickness: 10, outlinewidth: 0 },
    hovertemplate: "%{y} and %{x}: %{z:.2f}<extra></extra>",
  }], {
    font: FONT, margin: { l: 10, r: 10, t: 4, b: 10 },
    xaxis: { ...axis, tickangle: -90 }, yaxis: { ...axis, autorange: "reversed" },
  }, CONFIG);
}

function drawSpectrum() {
  const column = (name) => page.spectrum.map((mode) => mode[name]);
  const shared = {
    x: column("index"), mode: "markers", hoverinfo: "y+text",
    hovertext: column("tags").map((tags) => literal(tags.join(", "))),
  };
  const size = page.spectrum.length < 100 ? 11 : 6;
  return Plotly.newPlot("spectrum", [
    { ...shared, y: column("full"), name: "whole problem", marker: { size, color: "#a9c6ea" } },
    { ...shared, y: column("effective"), name: "tags alone", marker: { size: size / 2.5, color: "#0d2f66" } },
  ], {
    font: FONT, margin: { l: 50, r: 10, t: 4, b: 30 },
    legend: { x: 1, xanchor: "right", y: 1 }, xaxis: { zeroline: false }, yaxis: { rangemode: "tozero" },
  }, CONFIG);
}

Promise.all([drawMap(), drawHeatMap(), drawSpectrum()]).then(() => document.body.classList.add("drawn"));
