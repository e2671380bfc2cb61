// The tree of broader and narrower tags: a card for each tag that has children and no parent.

const ROOTS_SHOWN = 60;
const CHILDREN_SHOWN = 8;

const familySize = (tag) => tag.children.reduce((size, child) => size + familySize(child), 1);

function childList(parent) {
  const item = (tag) => element("li", {},
    tagLink(tag), " ",
    element("small", { title: sentence(tag.branch.reasons) }, percent(tag.branch.score)),
    tag.children.length > 0 && childList(tag));
  return foldedList(element("ul", { class: "tree" }), parent.children, CHILDREN_SHOWN, item);
}

function familyCard(root) {
  return element("article", { class: "card" },
    element("h3", {}, tagLink(root), " ", element("small", {}, counted(root.docs, "document"))),
    childList(root));
}

const showTree = once(() => {
  const roots = commonestFirst.filter((tag) => !tag.branch && tag.children.length > 0);
  const sizes = new Map(roots.map((root) => [root, familySize(root)]));
  roots.sort((a, b) => sizes.get(b) - sizes.get(a));
  fill(byId("tree-cards"), roots.length > 0
    ? foldedList(element("div", { class: "cards" }), roots, ROOTS_SHOWN, familyCard)
    : element("p", { class: "card" }, "No tag is likely to be part of another."));
});
