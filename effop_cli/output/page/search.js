"use strict";
// Users' text reaches the document only as text nodes.
const page = JSON.parse(document.getElementById("data").textContent);
const byName = new Map(page.tags.map((tag) => [tag.name, tag]));
const commonestFirst = [...page.tags].sort((a, b) => b.docs - a.docs);
const searchBox = document.getElementById("search");

function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function tagButton(tag) {
  const button = element("button", "tag", tag.name);
  button.dataset.tag = tag.name;
  return button;
}

function neighbourTable(tag) {
  if (!tag.near.length) return element("p", "note", "No other tag is nearer to it than average.");
  const classes = ["", "number", "number", "words"];
  const row = (kind, cells) => element("tr", "", ...cells.map((cell, i) => element(kind, classes[i], cell)));
  const rows = tag.near.map(([other, similarity, shared, words]) =>
    row("td", [tagButton(page.tags[other]), similarity.toFixed(2), shared.toLocaleString("en"), words.join(", ")]));
  return element("table", "", row("th", ["Tag", "Similarity", "Shared", "Linking words"]), ...rows);
}

function show(tag) {
  const count = `${tag.docs.toLocaleString("en")} document${tag.docs === 1 ? "" : "s"}`;
  document.getElementById("detail").replaceChildren(
    element("h3", "", tag.name),
    element("p", "note", tag.terms.length ? `${count}, marked by: ${tag.terms.join(", ")}` : count),
    neighbourTable(tag),
    element("h4", "", "Typical documents"),
    ...tag.examples.map(([id, title, snippet]) =>
      element("p", "example", title || id, element("span", "source", `${id}: ${snippet}`))),
  );
}

function search() {
  const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const wanted = plain(searchBox.value.trim());
  const closeness = (tag) => (plain(tag.name) === wanted) + plain(tag.name).startsWith(wanted);
  const found = commonestFirst.filter((tag) => plain(tag.name).includes(wanted));
  found.sort((a, b) => closeness(b) - closeness(a));
  document.getElementById("matches").replaceChildren(...found.slice(0, 12).map(tagButton));
  if (found.length) show(found[0]);
  else document.getElementById("detail").replaceChildren(element("p", "note", "No tag has that in its name."));
}

function lookUp(tag) {
  show(tag);
  document.querySelector("#detail h3").scrollIntoView({ block: "nearest" });
}

searchBox.addEventListener("input", search);
document.addEventListener("click", (event) => {
  const tag = byName.get(event.target.dataset?.tag);
  if (tag) lookUp(tag);
});
search();
