// Zoom the map by buttons. A zoomed map is only a larger picture in a frame that scrolls, so
// the wheel and a finger keep their usual meaning.

const ZOOM_STEP = 2;
const LARGEST_ZOOM = 8;
const SHORTEST_DRAG = 5; // pixels; less is a click with an unsteady hand

// `across` and `down` are shares of the whole map.
function centreMapOn([across, down]) {
  const [width, height] = [mapFrame.clientWidth, mapFrame.clientHeight];
  mapFrame.scrollTo(
    MAP_MARGIN + across * (width * mapZoom - 2 * MAP_MARGIN) - width / 2,
    MAP_MARGIN + down * (height * mapZoom - 2 * MAP_MARGIN) - height / 2,
  );
}

function centreMapOnMarks() {
  const [first] = mapMarks.marked;
  if (first) centreMapOn(placeOf.get(first));
}

function isChosenInView() {
  const dot = mapFrame.querySelector(".chosen circle")?.getBoundingClientRect();
  const frame = mapFrame.getBoundingClientRect();
  return (
    dot && dot.x > frame.left && dot.x < frame.right && dot.y > frame.top && dot.y < frame.bottom
  );
}

// Zoom towards what is marked, unless the reader has moved away from it.
function zoomMap(zoom) {
  const followsMarks = mapZoom === 1 || isChosenInView();
  const centre = [
    (mapFrame.scrollLeft + mapFrame.clientWidth / 2) / mapFrame.scrollWidth,
    (mapFrame.scrollTop + mapFrame.clientHeight / 2) / mapFrame.scrollHeight,
  ];
  mapZoom = Math.min(Math.max(zoom, 1), LARGEST_ZOOM);
  mapFrame.classList.toggle("zoomed", mapZoom > 1);
  byId("zoom-reset").ariaDisabled = byId("zoom-out").ariaDisabled = mapZoom === 1;
  byId("zoom-in").ariaDisabled = mapZoom === LARGEST_ZOOM;
  drawMap();
  centreMapOn(centre);
  if (followsMarks) centreMapOnMarks();
}

byId("zoom-in").addEventListener("click", () => zoomMap(mapZoom * ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => zoomMap(mapZoom / ZOOM_STEP));
byId("zoom-reset").addEventListener("click", () => zoomMap(1));

let draggedDistance = 0;

mapFrame.addEventListener("mousedown", (event) => {
  draggedDistance = 0;
  event.preventDefault(); // or the browser would select names, or drag a link away
});

mapFrame.addEventListener("mousemove", (event) => {
  if (event.buttons !== 1) return;
  draggedDistance += Math.hypot(event.movementX, event.movementY);
  mapFrame.scrollBy(-event.movementX, -event.movementY);
});

// Names move once a tag is chosen, so the second click of a double click could hit another.
mapFrame.addEventListener("click", (event) => {
  if (draggedDistance >= SHORTEST_DRAG || event.detail > 1) event.preventDefault();
});
