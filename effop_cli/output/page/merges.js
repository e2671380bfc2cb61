// The merge candidates, each as a card to compare and decide on.

const CANDIDATES_SHOWN = 25;
const COMPANIONS_SHOWN = 5;

const cardOf = new Map();

const mergeAddress = (pair) => `#merges=${candidates.indexOf(pair) + 1}`;

// Accept, reverse and refuse, in that order.
function choicesFor({ tag, other }) {
  return [
    { merge: true, from: tag.name, to: other.name },
    { merge: true, from: other.name, to: tag.name },
    { merge: false, from: tag.name, to: other.name },
  ];
}

function sideOfComparison(tag) {
  const near = neighboursOf(tag).slice(0, COMPANIONS_SHOWN).map((neighbour) => neighbour.tag.name);
  return element("div", { class: "side" },
    element("h4", {}, tagLink(tag), " ", element("small", {}, counted(tag.docs, "document"))),
    note("Typical words: ", tag.words.join(", ") || "none"),
    note("Related to: ", near.join(", ") || "no tag"),
    documentList(tag.examples));
}

function comparison(pair) {
  const shared = pair.shared_docs > 0
    ? `${counted(pair.shared_docs, "document")} with both tags`
    : "No document has both tags";
  return [
    element("p", {}, element("b", {}, "Linking words: "), pair.words.join(", ") || "none"),
    element("div", { class: "sides" }, sideOfComparison(pair.tag), sideOfComparison(pair.other)),
    element("div", { class: "shared" }, element("h4", {}, shared), documentList(pair.shared_examples)),
  ];
}

function candidateCard(pair) {
  const warning = element("p", { class: "warning", role: "alert" });
  const button = (decision) => {
    const decide = () => {
      const conflict = toggleDecision(pair, decision);
      fill(warning, conflict && `${conflict} Undo that decision first.`);
    };
    const label = decision.merge ? ["Merge into ", element("bdi", {}, decision.to)] : "Keep apart";
    return element("button", { onclick: decide }, label);
  };
  const sized = (tag) => [nameOf(tag), " ", element("small", {}, number(tag.docs))];
  const card = element("article", { class: "card candidate" },
    element("details", {},
      element("summary", {},
        element("h3", {}, sized(pair.tag), element("span", { class: "and" }, " and "), sized(pair.other)),
        element("span", { class: "score", title: "The chance that these should be one tag" },
          element("meter", { value: pair.score, "aria-hidden": true }), percent(pair.score)),
        element("span", { class: "note" },
          pair.relation === "narrower" && [nameOf(pair.tag), " may be the narrower tag. "],
          sentence(pair.reasons)),
        element("span", { class: "compare" }, "Compare")),
      comparison(pair)),
    element("div", { class: "choices" }, choicesFor(pair).map(button)),
    warning);
  cardOf.set(pair, card);
  markDecision(pair);
  return card;
}

function markDecision(pair) {
  const [card, present] = [cardOf.get(pair), decisionOn(pair)];
  const buttons = card.querySelectorAll(".choices button");
  choicesFor(pair).forEach((choice, i) => { buttons[i].ariaPressed = isSameDecision(present, choice); });
  card.dataset.decision = present ? (present.merge ? "merge" : "apart") : "";
}

function showDecisions() {
  const undecided = candidates.filter((pair) => !decisionOn(pair)).length;
  fill(byId("undecided"), undecided > 0 && number(undecided));
  for (const pair of cardOf.keys()) markDecision(pair);
  showNextSteps();
}

// `wanted` is a candidate to open, and may be undefined.
function showMerges(wanted) {
  if (cardOf.size === 0 || (wanted && !cardOf.has(wanted))) {
    const shown = Math.max(CANDIDATES_SHOWN, candidates.indexOf(wanted) + 1);
    fill(byId("candidates"), candidates.length > 0
      ? foldedList(element("div", { class: "stack" }), candidates, shown, candidateCard)
      : element("p", { class: "card" }, "No two tags look like one."));
  }
  if (!wanted) return undefined;
  cardOf.get(wanted).querySelector("details").open = true;
  return cardOf.get(wanted).querySelector("summary");
}
