// Find tags by part of a name, whatever its case, accents, hyphens and spaces.

const MATCHES_SHOWN = 12;
const SEPARATORS = /[\s\-_./:]+/;

const searchBox = byId("search");
let matches = [];

function searchWords(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  const words = plain.split(SEPARATORS).filter(Boolean);
  return words.length > 0 ? words : [plain.trim()];
}

const indexNames = once(() => {
  for (const tag of tags) {
    tag.searchKeys = [tag.name, ...tag.spellings].map((name) => searchWords(name).join(""));
  }
});

// The very name comes first, then names that start alike, then the rest; commonest first in each.
function tagsMatching(query) {
  indexNames();
  const words = searchWords(query);
  const joined = words.join("");
  const hasEveryWord = (key) => words.every((word) => key.includes(word));
  const closeness = (tag) =>
    (tag.name === query) + (tag.searchKeys[0] === joined) + tag.searchKeys[0].startsWith(joined);
  return commonestFirst
    .filter((tag) => tag.searchKeys.some(hasEveryWord))
    .sort((a, b) => closeness(b) - closeness(a));
}

function listMatches() {
  const query = searchBox.value.trim();
  matches = query ? tagsMatching(query) : [];
  const verdict =
    matches.length > 0
      ? `${counted(matches.length, "tag")} found.`
      : "No tag has that in its name.";
  fill(byId("match-count"), query && verdict);
  fill(byId("matches"), matches.length > 1 && chipList(matches, MATCHES_SHOWN));
}

function clearSearch() {
  searchBox.value = "";
  listMatches();
}

searchBox.addEventListener("input", () => {
  listMatches();
  if (matches.length > 0) previewAddress(tagAddress(matches[0]));
});

searchBox.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && matches.length > 0)
    goTo(tagAddress(matches[0]));
});
