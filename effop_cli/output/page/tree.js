// The tree of broader and narrower tags: a card for each tag that has children and no parent.

const ROOTS_SHOWN = 60;
const CHILDREN_SHOWN = 8;

const parentLink = (parent) => (parent.isLevel ? nameOf(parent) : tagLink(parent));
const familySize = (tag) => tag.children.reduce((size, child) => size + familySize(child), 1);

function childList(parent) {
  const item = (tag) =>
    html.li(
      tagLink(tag),
      " ",
      html.small({ title: sentence(tag.branch.reasons) }, percent(tag.branch.score)),
      tag.children.length > 0 && childList(tag),
    );
  return foldedList(html.ul({ class: "tree" }), parent.children, CHILDREN_SHOWN, item);
}

function familyCard(root) {
  return html.article(
    { class: "card" },
    html.h3(parentLink(root), " ", !root.isLevel && html.small(counted(root.docs, "document"))),
    childList(root),
  );
}

const showTree = once(() => {
  const roots = [...commonestFirst, ...levels.values()].filter(
    (tag) => !tag.branch && tag.children.length > 0,
  );
  const sizes = new Map(roots.map((root) => [root, familySize(root)]));
  roots.sort((a, b) => sizes.get(b) - sizes.get(a));
  fill(
    byId("tree-cards"),
    roots.length > 0
      ? foldedList(html.div({ class: "cards" }), roots, ROOTS_SHOWN, familyCard)
      : html.p({ class: "card" }, "No tag is likely to be part of another."),
  );
});
