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

function element(name, attributes, ...children) {
  return fill(withAttributes(document.createElement(name), attributes), children);
}

function svgElement(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  return fill(withAttributes(node, attributes), children);
}

const note = (...children) => element("p", { class: "note" }, children);
const number = (value) => value.toLocaleString("en");
const percent = (chance) => `${Math.min(Math.round(100 * chance), 99)}%`; // a guess is never sure
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (phrases) => `${phrases.join("; ").replace(/^[a-z]/, (c) => c.toUpperCase())}.`;

// <bdi> keeps a name in a right-to-left script from reordering the words around it.
const nameOf = (tag) => element("bdi", {}, tag.name);
const tagAddress = (tag) => `#tag=${encodeURIComponent(tag.name)}`;
const tagLink = (tag) => element("a", { href: tagAddress(tag) }, nameOf(tag));

function tagChip(tag) {
  const count = element("small", {}, number(tag.docs));
  return element("a", { href: tagAddress(tag), class: "chip" }, nameOf(tag), " ", count);
}

function clusterLink(cluster, href = `#cluster=${cluster.number}`) {
  const dot = element("i", { class: "dot", style: `background: ${cluster.colour}` });
  return element("a", { href, class: "cluster" }, dot, element("bdi", {}, cluster.label));
}

function documentList(indices) {
  return element("ul", { class: "documents" }, indices.map((index) => {
    const [id, title, snippet] = page.documents[index];
    return element("li", {},
      element("b", { dir: "auto" }, title || id),
      title && [" ", element("small", { dir: "auto" }, id)],
      element("p", { dir: "auto" }, snippet));
  }));
}

const MOST_ADDED = 300; // by one press of "Show more", so that a long list never stalls the page

// Fill `list` with the first few items, and follow it with a button that shows more.
function foldedList(list, items, shownAtFirst, render) {
  const button = element("button", { class: "more" });
  function showUpTo(count) {
    list.append(...items.slice(list.children.length, count).map(render));
    const left = items.length - list.children.length;
    button.textContent = left > MOST_ADDED
      ? `Show ${MOST_ADDED} more of ${number(left)}`
      : `Show ${left} more`;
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
  const list = element("ul", { class: "chips" });
  return foldedList(list, someTags, shownAtFirst, (tag) => element("li", {}, tagChip(tag)));
}

function table(headings, rows) {
  const cell = (name, content, column) => element(name, { class: headings[column][1] }, content);
  return element("table", {},
    element("thead", {}, element("tr", {}, headings.map(([text], i) => cell("th", text, i)))),
    element("tbody", {}, rows.map((row) => element("tr", {}, row.map((c, i) => cell("td", c, i))))));
}

function once(build) {
  let isBuilt = false;
  return () => {
    if (!isBuilt) build();
    isBuilt = true;
  };
}
