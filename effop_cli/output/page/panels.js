// What stands beside the map: the overview, one tag, or one cluster.

const CHIPS_IN_PANEL = 12;
const MEMBERS_IN_PANEL = 80;
const CLUSTERS_IN_OVERVIEW = 12;

const heading = (...children) => element("h2", { tabindex: -1 }, children);
const part = (title, ...children) => [element("h3", {}, title), children];

function overviewPanel() {
  const usedOnce = tags.filter((tag) => tag.docs === 1);
  const legend = element("ul", { class: "legend" });
  return [
    heading("At a glance"),
    candidates.length > 0 && element("a", { href: "#merges", class: "callout" },
      element("b", {}, `${counted(candidates.length, "pair")} of tags may mean the same`),
      element("span", {},
        "First up: ", nameOf(candidates[0].tag), " and ", nameOf(candidates[0].other), ". Review →")),
    part("Commonest tags", chipList(commonestFirst, CHIPS_IN_PANEL)),
    part("Clusters", foldedList(legend, clusters, CLUSTERS_IN_OVERVIEW, (cluster) => (
      element("li", {},
        clusterLink(cluster), " ", element("small", {}, counted(cluster.members.length, "tag")))
    ))),
    usedOnce.length > 0 && part(
      `${counted(usedOnce.length, "tag")} used only once`, chipList(usedOnce, CHIPS_IN_PANEL)),
  ];
}

function tagPanel(tag) {
  const fact = (term, value) => [element("dt", {}, term), element("dd", {}, value)];
  const pairs = candidates.filter((pair) => pair.tag === tag || pair.other === tag);
  const twins = pairs.map((pair) => element("a", { href: mergeAddress(pair), class: "chip" },
    nameOf(pair.tag === tag ? pair.other : pair.tag), " ", element("small", {}, percent(pair.score))));
  return [
    heading(nameOf(tag)),
    element("dl", {},
      fact("Used on", counted(tag.docs, "document")),
      fact("Cluster", tag.cluster ? clusterLink(tag.cluster) : "None, as its text says too little"),
      tag.words.length > 0 && fact("Typical words", tag.words.join(", ")),
      tag.spellings.length > 0 && fact("Also written", tag.spellings.join(", ")),
      tag.branch && fact("Part of", tagLink(tag.branch.parent)),
      tag.children.length > 0 && fact("Includes", chipList(tag.children, CHIPS_IN_PANEL)),
      twins.length > 0 && fact("Might merge with", element("div", { class: "chips" }, twins))),
    part("Related tags", neighbourTable(tag)),
    part("Typical documents", documentList(tag.examples)),
  ];
}

function neighbourTable(tag) {
  if (tag.near.length === 0) return note("No other tag is nearer to it than average.");
  const headings = [
    ["Tag, and the words that link it", ""],
    ["Similarity", "number"],
    ["Shared", "number"],
    ["Linking words", "words"],
  ];
  return table(headings, neighboursOf(tag).map((neighbour) => [
    tagLink(neighbour.tag),
    [element("meter", { value: neighbour.similarity, "aria-hidden": true }), neighbour.similarity.toFixed(2)],
    element("span", { title: "Documents that have both tags" }, number(neighbour.sharedDocs)),
    neighbour.words.join(", "),
  ]));
}

function clusterPanel(cluster) {
  return [
    heading(element("i", { class: "dot", style: `background: ${cluster.colour}` }), cluster.label),
    note(`A cluster of ${counted(cluster.members.length, "tag")}, each with its number of documents.`),
    chipList(cluster.members, MEMBERS_IN_PANEL),
  ];
}

function missingTagPanel(name) {
  return [heading(element("bdi", {}, name)), note("This report has no tag of that name.")];
}
