// The address says what is shown, so that Back, a reload and a shared link all work:
// #tag=NAME, #cluster=N, #merges, #merges=N, #clusters, #tree, #heat-map, #heat-map=N, #spectrum.

function explore(panel, marked = [], chosen = undefined) {
  fill(byId("panel"), panel);
  markOnMap(marked, chosen);
}

function exploreTag(name) {
  const tag = tagsByName.get(name);
  if (!tag) return explore(missingTagPanel(name));
  return explore(tagPanel(tag), [tag, ...neighboursOf(tag).map((near) => near.tag)], tag);
}

function exploreCluster(cluster) {
  return cluster ? explore(clusterPanel(cluster), cluster.members) : explore(overviewPanel());
}

// For each kind of address: its view, and what draws it. That may return the element to focus.
const ROUTES = new Map([
  ["explore", ["explore", () => explore(overviewPanel())]],
  ["tag", ["explore", exploreTag]],
  ["cluster", ["explore", (n) => exploreCluster(clusters[n - 1])]],
  ["merges", ["merges", (n) => showMerges(candidates[n - 1])]],
  ["clusters", ["clusters", showClusters]],
  ["tree", ["tree", showTree]],
  ["heat-map", ["heat-map", (n) => showHeatMap(clusters[n - 1])]],
  ["spectrum", ["spectrum", showSpectrum]],
]);

// The link by which each address was left, to focus again on coming back.
const leftBy = new Map();

// Show what the address names, and return the element where reading should start.
function showAddress() {
  const [[kind, value] = []] = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const [view, draw] = ROUTES.get(kind) ?? ROUTES.get("explore");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
    byId(`${link.dataset.view}-view`).hidden = link.dataset.view !== view;
  }
  const start = draw(value) ?? byId(`${view}-view`).querySelector("h2");
  const subject =
    view === "explore" ? start : document.querySelector("nav [aria-current]").firstChild;
  document.title = `${subject.textContent.trim()} · Tags of ${page.title}`;
  return start;
}

function goTo(address) {
  leftBy.set(location.hash, document.activeElement);
  history[address === location.hash ? "replaceState" : "pushState"](null, "", address);
  clearSearch();
  const start = showAddress();
  start.focus({ preventScroll: true });
  if (start.matches("h2"))
    scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  else start.scrollIntoView();
}

// While someone types or steps through a list, the focus stays, and the history gains one entry.
function previewAddress(address) {
  history[history.state?.isPreview ? "replaceState" : "pushState"](
    { isPreview: true },
    "",
    address,
  );
  showAddress();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const opensNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || opensNewTab || event.defaultPrevented) return;
  event.preventDefault();
  goTo(link.getAttribute("href"));
});

addEventListener("popstate", () => {
  clearSearch();
  const [start, link] = [showAddress(), leftBy.get(location.hash)];
  (link?.isConnected ? link : start).focus({ preventScroll: true });
});
