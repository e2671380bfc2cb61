// Draw the map. Every dot and every name is a link to its own tag.

const MAP_MARGIN = 36; // pixels
const [SMALLEST_RADIUS, LARGEST_RADIUS] = [3, 11];

const mapFrame = byId("map");
const placeOf = new Map(drawn.map((tag, index) => [tag, page.drawn.places[index]]));
const mostDocs = Math.max(...drawn.map((tag) => tag.docs));

// `chosen` gets a ring, and lines to the other `marked` tags. Tags that are not marked fade.
let mapMarks = { chosen: undefined, marked: new Set() };
let mapZoom = 1;

function mapDots(width, height) {
  return drawn.map((tag) => {
    const [across, down] = placeOf.get(tag);
    return {
      tag,
      x: MAP_MARGIN + across * (width - 2 * MAP_MARGIN),
      y: MAP_MARGIN + down * (height - 2 * MAP_MARGIN),
      radius: SMALLEST_RADIUS + (LARGEST_RADIUS - SMALLEST_RADIUS) * Math.sqrt(tag.docs / mostDocs),
      isChosen: tag === mapMarks.chosen,
      isMarked: mapMarks.marked.has(tag),
    };
  });
}

// The search box and the panel serve the keyboard, so that Tab need not cross a thousand dots.
function mapLink({ tag, isChosen, isMarked }, ...shapes) {
  const look = isChosen ? "chosen" : isMarked || mapMarks.marked.size === 0 ? "" : "faded";
  const tooltip = svg.title(`${tag.name} (${counted(tag.docs, "document")})`);
  return svg.a({ href: tagAddress(tag), tabindex: -1, class: look }, tooltip, shapes);
}

function mapLabel({ dot, x, y, width, text, font }) {
  const box = { x: x - width / 2, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT, rx: 4 };
  return mapLink(dot, svg.rect(box), svg.text({ x, y, style: `font: ${font}` }, text));
}

function drawMap() {
  const [width, height] = [mapFrame.clientWidth * mapZoom, mapFrame.clientHeight * mapZoom];
  const dots = mapDots(width, height).sort(
    (a, b) => b.isChosen - a.isChosen || b.isMarked - a.isMarked || b.tag.docs - a.tag.docs,
  );
  const chosen = dots.find((dot) => dot.isChosen);
  const marked = dots.filter((dot) => dot.isMarked);
  const line = (dot) => svg.line({ x1: chosen.x, y1: chosen.y, x2: dot.x, y2: dot.y });
  const circle = (dot) =>
    mapLink(dot, svg.circle({ cx: dot.x, cy: dot.y, r: dot.radius, fill: dot.tag.cluster.colour }));
  fill(
    mapFrame,
    svg.svg(
      { width, height, role: "img", "aria-label": "Map of the tags" },
      chosen && marked.map(line),
      dots.filter((dot) => !dot.isMarked).map(circle),
      marked.toReversed().map(circle),
      placeLabels(dots, width, height).map(mapLabel),
    ),
  );
}

function markOnMap(marked, chosen) {
  mapMarks = { chosen, marked: new Set(marked.filter((tag) => placeOf.has(tag))) };
  drawMap();
  centreMapOnMarks();
  const isMissing = chosen && !placeOf.has(chosen);
  fill(
    byId("map-note"),
    drawn.length < tags.length &&
      `It shows the ${number(drawn.length)} commonest that are in a cluster.`,
    isMissing && html.b(" ", nameOf(chosen), " is not among them."),
  );
}
