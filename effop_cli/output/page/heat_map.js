// The heat map of similarities: of the largest clusters together, or of the tags of one.

const MOST_BANDS = 40; // clusters at once; more could not each be named
const MOST_NAMED_TAGS = 40;
const ROW_HEIGHT = 19; // pixels for a row or a band that has a name
const HEAT_PIXELS = 900; // on each side of the canvas
const CONTRAST = 0.75; // below 1, as most similarities are small
const [ALIKE_COLOUR, UNLIKE_COLOUR] = [[30, 100, 200], [230, 140, 95]];

const percentages = Int8Array.from(atob(page.drawn.percent), (byte) => byte.charCodeAt(0));
const rowOf = new Map(drawn.map((tag, row) => [tag, row]));
const similarityOf = (rowA, rowB) => percentages[rowA * drawn.length + rowB] / 100;
const drawnClusters = clusters.filter((cluster) => cluster.members.some((tag) => rowOf.has(tag)));

// A band is a cluster's run of rows. `share` of the side is at least enough for its name.
function heatBands(shownClusters, mostTags) {
  const bands = shownClusters.map((cluster) => {
    const rows = cluster.members.filter((tag) => rowOf.has(tag)).slice(0, mostTags);
    return { cluster, rows: rows.map((tag) => rowOf.get(tag)).sort((a, b) => a - b) };
  });
  const total = bands.reduce((sum, band) => sum + band.rows.length, 0);
  const hasTagNames = total <= MOST_NAMED_TAGS;
  for (const band of bands) band.share = hasTagNames ? band.rows.length / total : 1 / bands.length;
  return { bands, hasTagNames, namedRows: hasTagNames ? total : bands.length };
}

// The row that each pixel along one side shows.
function rowsOfPixels(bands) {
  const rows = [];
  let end = 0;
  for (const band of bands) {
    end += band.share;
    const pixels = Math.round(end * HEAT_PIXELS) - rows.length;
    for (let i = 0; i < pixels; i++) rows.push(band.rows[Math.floor((i / pixels) * band.rows.length)]);
  }
  return rows;
}

function heatCanvas(bands) {
  const rows = rowsOfPixels(bands);
  const image = new ImageData(HEAT_PIXELS, HEAT_PIXELS);
  let byte = 0;
  for (const row of rows) {
    for (const column of rows) {
      const similarity = similarityOf(row, column);
      for (const channel of similarity > 0 ? ALIKE_COLOUR : UNLIKE_COLOUR) image.data[byte++] = channel;
      image.data[byte++] = 255 * Math.abs(similarity) ** CONTRAST;
    }
  }
  const canvas = element("canvas", { width: HEAT_PIXELS, height: HEAT_PIXELS });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const readOut = (event) => {
    const [row, column] = [event.offsetY / canvas.clientHeight, event.offsetX / canvas.clientWidth]
      .map((share) => rows.at(Math.min(Math.max(share * HEAT_PIXELS, 0), HEAT_PIXELS - 1)));
    fill(byId("heat-reading"),
      tagLink(drawn[row]), " and ", tagLink(drawn[column]), `: ${similarityOf(row, column).toFixed(2)}`);
  };
  return withAttributes(canvas, { onmousemove: readOut, role: "img", "aria-label": "Heat map" });
}

// `cluster` may be undefined, for all of them.
function showHeatMap(cluster) {
  const isOneCluster = drawnClusters.includes(cluster);
  const { bands, hasTagNames, namedRows } = isOneCluster
    ? heatBands([cluster], MOST_NAMED_TAGS)
    : heatBands(drawnClusters.slice(0, MOST_BANDS), Infinity);
  const shown = bands.flatMap((band) => band.rows.map((row) => drawn[row]));
  const tracks = bands.map((band) => `minmax(0, ${100 * band.share}fr)`).join(" ");
  const bandName = (band) => clusterLink(band.cluster, `#heat-map=${band.cluster.number}`);
  const border = (band, i) => element("div",
    { style: `grid-area: ${i + 1} / ${i + 1}; border-color: ${band.cluster.colour}` });
  fill(byId("heat"),
    !isOneCluster && element("div", { class: "bands", style: `grid-template-rows: ${tracks}` }, bands.map(bandName)),
    hasTagNames && element("div", { class: "row-names" }, shown.map(tagLink)),
    hasTagNames && element("div", { class: "column-names", "aria-hidden": true }, shown.map(nameOf)),
    element("div", { class: "cells", style: `min-height: ${namedRows * ROW_HEIGHT}px` },
      heatCanvas(bands),
      element("div", { class: "borders", style: `grid-template: ${tracks} / ${tracks}` }, bands.map(border))));
  const total = isOneCluster ? cluster.members.length : tags.length;
  fill(byId("heat-reading"), "Point at or tap a square to see its two tags.");
  fill(byId("heat-note"),
    shown.length < total && `It shows ${number(shown.length)} of the ${number(total)} tags, the commonest. `,
    !hasTagNames && "Every cluster is drawn the same size. Choose one to see the names of its tags.");
  byId("heat-choice").value = isOneCluster ? `#heat-map=${cluster.number}` : "#heat-map";
}

fill(byId("heat-choice"),
  element("option", { value: "#heat-map" },
    drawnClusters.length > MOST_BANDS ? `The ${MOST_BANDS} largest clusters` : "All clusters"),
  drawnClusters.map((cluster) => element("option", { value: `#heat-map=${cluster.number}` }, cluster.label)));
byId("heat-choice").addEventListener("change", (event) => previewAddress(event.target.value));
