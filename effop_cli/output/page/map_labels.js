// Choose which names fit on the map, and where.

const LABEL_FONT = "12px system-ui, sans-serif";
const BOLD_LABEL_FONT = `600 ${LABEL_FONT}`;
const LABEL_HEIGHT = 16;
const LABEL_PADDING = 8;
const LONGEST_LABEL = 24; // characters
const SPACE_AROUND_PLAIN_LABEL = 5; // pixels, so that the dots still show on a crowded map

const ruler = html.canvas().getContext("2d");

function shortened(name) {
  const characters = [...name];
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…`
    : name;
}

function overlap(a, b, space) {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + space &&
    Math.abs(a.y - b.y) < LABEL_HEIGHT + space
  );
}

// Give each dot in turn a label on its first free side: above, below, right or left.
function placeLabels(dots, mapWidth, mapHeight) {
  const labels = [];
  const keptClear = dots
    .filter((dot) => dot.isChosen)
    .map(({ x, y, radius }) => ({ x, y, width: 2 * radius }));
  for (const dot of dots) {
    const text = shortened(dot.tag.name);
    const font = dot.isMarked ? BOLD_LABEL_FONT : LABEL_FONT;
    ruler.font = font;
    const width = ruler.measureText(text).width + LABEL_PADDING;
    const [across, up] = [dot.radius + width / 2 + 1, dot.radius + LABEL_HEIGHT / 2 + 1];
    const space = dot.isMarked ? 0 : SPACE_AROUND_PLAIN_LABEL;
    const isFree = (box) =>
      box.x > width / 2 &&
      box.x < mapWidth - width / 2 &&
      box.y > LABEL_HEIGHT / 2 &&
      box.y < mapHeight - LABEL_HEIGHT / 2 &&
      !labels.some((label) => overlap(label, box, space)) &&
      (dot.isChosen || !keptClear.some((area) => overlap(area, box, 0)));
    const box = [
      [0, -up],
      [0, up],
      [across, 0],
      [-across, 0],
    ]
      .map(([dx, dy]) => ({ x: dot.x + dx, y: dot.y + dy, width }))
      .find(isFree);
    if (box) labels.push({ ...box, dot, text, font });
  }
  return labels;
}
