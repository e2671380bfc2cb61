// What the reader has decided about the merge candidates, kept in the browser between visits.
// A decision is { merge, from, to }: `from` goes into `to`, or else the two names stay apart.

// Browsers give all local files one store, so the key says which report this is.
const STORAGE_KEY = JSON.stringify(["effop", location.pathname, page.title]);

let isStorageWorking = true;
let decisions = storedDecisions();

// A later report has settled a decision if it lacks one of the tags, or keeps them apart.
function isSettled({ from, to }) {
  const isKeptApart = page.keep_apart.rows.some((row) => row.includes(from) && row.includes(to));
  return isKeptApart || !tagsByName.has(from) || !tagsByName.has(to);
}

function storedDecisions() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
    return stored.filter((decision) => !isSettled(decision));
  } catch {
    isStorageWorking = false;
    return [];
  }
}

function setDecisions(changed) {
  decisions = changed;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(decisions));
    isStorageWorking = true;
  } catch {
    isStorageWorking = false;
  }
  showDecisions();
}

// The same report may be open in another tab.
addEventListener("storage", () => {
  decisions = storedDecisions();
  showDecisions();
});

function decisionOn({ tag, other }) {
  const names = [tag.name, other.name];
  return decisions.find(({ from, to }) => names.includes(from) && names.includes(to));
}

// Say why the decisions could not all be carried out, or return nothing if they can.
function conflictAmong(proposed) {
  const targets = new Map();
  const finalName = (name) => {
    while (targets.has(name)) name = targets.get(name);
    return name;
  };
  for (const { from, to } of proposed.filter(({ merge }) => merge)) {
    if (targets.has(from)) return `You already merge “${from}” into “${targets.get(from)}”.`;
    if (finalName(to) === from) return `Your other merges already turn “${to}” into “${from}”.`;
    targets.set(from, to);
  }
  const joined = proposed.find(
    ({ merge, from, to }) => !merge && finalName(from) === finalName(to),
  );
  return joined && `“${joined.from}” and “${joined.to}” would be both merged and kept apart.`;
}

// Record a decision, or take it back if it is the present one. Return the conflict, if any.
function toggleDecision(pair, decision) {
  const present = decisionOn(pair);
  const proposed = decisions.filter((each) => each !== present);
  if (!isSameDecision(present, decision)) proposed.push(decision);
  const conflict = conflictAmong(proposed);
  if (!conflict) setDecisions(proposed);
  return conflict;
}

function isSameDecision(present, decision) {
  return present?.merge === decision.merge && (!decision.merge || present.from === decision.from);
}
