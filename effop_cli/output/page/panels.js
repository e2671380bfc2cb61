// What stands beside the map: the overview, one tag, or one cluster.

const CHIPS_IN_PANEL = 12;
const MEMBERS_IN_PANEL = 80;
const CLUSTERS_IN_OVERVIEW = 12;

const heading = (...children) => html.h2({ tabindex: -1 }, children);
const part = (title, ...children) => [html.h3(title), children];

function invitationToMerge([first]) {
  return html.a(
    { href: "#merges", class: "callout" },
    html.b(`${counted(candidates.length, "pair")} of tags may mean the same`),
    html.span("First up: ", nameOf(first.tag), " and ", nameOf(first.other), ". Review →"),
  );
}

function overviewPanel() {
  const usedOnce = tags.filter((tag) => tag.docs === 1);
  const legendItem = (cluster) => html.li(sizedClusterLink(cluster));
  const legend = foldedList(
    html.ul({ class: "legend" }),
    clustersByUse,
    CLUSTERS_IN_OVERVIEW,
    legendItem,
  );
  return [
    heading("At a glance"),
    candidates.length > 0 && invitationToMerge(candidates),
    part("Commonest tags", chipList(commonestFirst, CHIPS_IN_PANEL)),
    part("Clusters", legend),
    usedOnce.length > 0 &&
      part(`${counted(usedOnce.length, "tag")} used only once`, chipList(usedOnce, CHIPS_IN_PANEL)),
  ];
}

function parentGuess({ parent, score, reasons }) {
  return [parentLink(parent), " ", html.small(`${percent(score)}: ${reasons.join("; ")}`)];
}

function tagPanel(tag) {
  const fact = (term, value) => [html.dt(term), html.dd(value)];
  const twins = candidates
    .filter((pair) => pair.tag === tag || pair.other === tag)
    .map((pair) =>
      chip(pair.tag === tag ? pair.other : pair.tag, percent(pair.score), mergeAddress(pair)),
    );
  return [
    heading(nameOf(tag)),
    html.dl(
      fact("Used on", counted(tag.docs, "document")),
      fact("Cluster", tag.cluster ? clusterLink(tag.cluster) : "None, as its text says too little"),
      tag.words.length > 0 && fact("Typical words", tag.words.join(", ")),
      tag.spellings.length > 0 && fact("Also written", tag.spellings.join(", ")),
      tag.branch && fact("May be part of", parentGuess(tag.branch)),
      tag.children.length > 0 && fact("May include", chipList(tag.children, CHIPS_IN_PANEL)),
      twins.length > 0 && fact("May merge with", html.div({ class: "chips" }, twins)),
    ),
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
  return table(
    headings,
    neighboursOf(tag).map((neighbour) => [
      tagLink(neighbour.tag),
      [bar(neighbour.similarity), neighbour.similarity.toFixed(2)],
      html.span({ title: "Documents that have both tags" }, number(neighbour.sharedDocs)),
      neighbour.words.join(", "),
    ]),
  );
}

function clusterPanel(cluster) {
  return [
    heading(clusterDot(cluster), cluster.label),
    note(
      `A cluster of ${counted(cluster.members.length, "tag")}, each with its number of documents.`,
    ),
    chipList(cluster.members, MEMBERS_IN_PANEL),
  ];
}

function missingTagPanel(name) {
  return [heading(html.bdi(name)), note("This report has no tag of that name.")];
}
