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
  const near = neighboursOf(tag)
    .slice(0, COMPANIONS_SHOWN)
    .map((neighbour) => neighbour.tag.name);
  return html.div(
    { class: "side" },
    html.h4(tagLink(tag), " ", html.small(counted(tag.docs, "document"))),
    note("Typical words: ", tag.words.join(", ") || "none"),
    note("Related to: ", near.join(", ") || "no tag"),
    documentList(tag.examples),
  );
}

function comparison(pair) {
  const shared =
    pair.shared_docs > 0
      ? `${counted(pair.shared_docs, "document")} with both tags`
      : "No document has both tags";
  return [
    html.p(html.b("Linking words: "), pair.words.join(", ") || "none"),
    html.div({ class: "sides" }, sideOfComparison(pair.tag), sideOfComparison(pair.other)),
    html.div({ class: "shared" }, html.h4(shared), documentList(pair.shared_examples)),
  ];
}

function candidateSummary(pair) {
  const sized = (tag) => [nameOf(tag), " ", html.small(number(tag.docs))];
  const narrower = pair.relation === "narrower" && [nameOf(pair.tag), " may be the narrower tag. "];
  const meaning = "The chance that these should be one tag";
  return html.summary(
    html.h3(sized(pair.tag), html.span({ class: "and" }, " and "), sized(pair.other)),
    html.span({ class: "score", title: meaning }, bar(pair.score), percent(pair.score)),
    html.span({ class: "note" }, narrower, sentence(pair.reasons)),
    html.span({ class: "compare" }, "Compare"),
  );
}

function candidateCard(pair) {
  const warning = html.p({ class: "warning", role: "alert" });
  const button = (decision) => {
    const decide = () => {
      const conflict = toggleDecision(pair, decision);
      fill(warning, conflict && `${conflict} Undo that decision first.`);
    };
    const label = decision.merge ? ["Merge into ", html.bdi(decision.to)] : "Keep apart";
    return html.button({ onclick: decide }, label);
  };
  const card = html.article(
    { class: "card candidate" },
    html.details(candidateSummary(pair), comparison(pair)),
    html.div({ class: "choices" }, choicesFor(pair).map(button)),
    warning,
  );
  cardOf.set(pair, card);
  markDecision(pair);
  return card;
}

function markDecision(pair) {
  const [card, present] = [cardOf.get(pair), decisionOn(pair)];
  const buttons = card.querySelectorAll(".choices button");
  choicesFor(pair).forEach((choice, i) => {
    buttons[i].ariaPressed = isSameDecision(present, choice);
  });
  fill(card.querySelector(".warning"));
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
    fill(
      byId("candidates"),
      candidates.length > 0
        ? foldedList(html.div({ class: "stack" }), candidates, shown, candidateCard)
        : html.p({ class: "card" }, "No two tags look like one."),
    );
  }
  if (!wanted) return undefined;
  cardOf.get(wanted).querySelector("details").open = true;
  return cardOf.get(wanted).querySelector("summary");
}
