// Build parts of the document. Users' text enters only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);

// Children that are false, null or undefined are left out, and lists are flattened.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return node;
}

// `html.a({ href }, "text")` makes an <a>, and so for every name. The attributes may be left out.
function elementMakers(namespace) {
  const maker =
    (name) =>
    (...contents) => {
      const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
      return fill(withAttributes(document.createElementNS(namespace, name), attributes), contents);
    };
  return new Proxy({}, { get: (_, name) => maker(name) });
}

const html = elementMakers("http://www.w3.org/1999/xhtml");
const svg = elementMakers("http://www.w3.org/2000/svg");

const note = (...children) => html.p({ class: "note" }, children);
const bar = (share) => html.meter({ value: share, "aria-hidden": true });
const number = (value) => value.toLocaleString("en");
const percent = (chance) => `${Math.round(100 * chance)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (phrases) => `${phrases.join("; ").replace(/^[a-z]/, (c) => c.toUpperCase())}.`;

// <bdi> keeps a name in a right-to-left script from reordering the words around it.
const nameOf = (tag) => html.bdi(tag.name);
const tagAddress = (tag) => `#tag=${encodeURIComponent(tag.name)}`;
const tagLink = (tag) => html.a({ href: tagAddress(tag) }, nameOf(tag));

function chip(tag, figure, href) {
  return html.a({ href, class: "chip" }, nameOf(tag), " ", html.small(figure));
}

const clusterDot = (cluster) => html.i({ class: "dot", style: `background: ${cluster.colour}` });

function clusterLink(cluster, href = `#cluster=${cluster.number}`) {
  return html.a({ href, class: "cluster" }, clusterDot(cluster), html.bdi(cluster.label));
}

function sizedClusterLink(cluster) {
  return [clusterLink(cluster), " ", html.small(counted(cluster.members.length, "tag"))];
}

function documentList(indices) {
  return html.ul(
    { class: "documents" },
    indices.map((index) => {
      const [id, title, snippet] = page.documents[index];
      return html.li(
        html.b({ dir: "auto" }, title || id),
        title && [" ", html.small({ dir: "auto" }, id)],
        html.p({ dir: "auto" }, snippet),
      );
    }),
  );
}

const MOST_ADDED = 300; // by one press of "Show more", so that a long list never stalls the page

// Fill `list` with the first few items, and follow it with a button that shows more.
function foldedList(list, items, shownAtFirst, render) {
  const button = html.button({ class: "more" });
  function showUpTo(count) {
    list.append(...items.slice(list.children.length, count).map(render));
    const left = items.length - list.children.length;
    button.textContent =
      left > MOST_ADDED ? `Show ${MOST_ADDED} more of ${number(left)}` : `Show ${left} more`;
    button.hidden = left === 0;
  }
  button.addEventListener("click", () => {
    const shown = list.children.length;
    showUpTo(shown + MOST_ADDED);
    withAttributes(list.children[shown], { tabindex: -1 }).focus({ preventScroll: true });
  });
  showUpTo(shownAtFirst);
  return [list, button];
}

function chipList(someTags, shownAtFirst) {
  const list = html.ul({ class: "chips" });
  const item = (tag) => html.li(chip(tag, number(tag.docs), tagAddress(tag)));
  return foldedList(list, someTags, shownAtFirst, item);
}

// A column is a heading and a class.
function table(columns, rows) {
  const row = (cell, contents) =>
    html.tr(contents.map((each, i) => cell({ class: columns[i][1] }, each)));
  const headings = columns.map(([heading]) => heading);
  return html.table(
    html.thead(row(html.th, headings)),
    html.tbody(rows.map((cells) => row(html.td, cells))),
  );
}

function once(build) {
  let isBuilt = false;
  return () => {
    if (!isBuilt) build();
    isBuilt = true;
  };
}
