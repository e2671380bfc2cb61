// The decisions as the files that --alias and --keep-apart read.

// A spreadsheet would run a cell that starts with = + - or @, and effop would skip a row that
// starts with #. An apostrophe prevents both, and effop takes one off again when it reads.
const NEEDS_APOSTROPHE = /^'*[=+\-@#]/;
const NEEDS_QUOTES = /[",;|\s]/;

function csvCell(name) {
  const cell = NEEDS_APOSTROPHE.test(name) ? `'${name}` : name;
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function download(fileName, rows) {
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
  const { start, characters } = page.file_encoding;
  const bytes = Uint8Array.from([start, [...text].map((each) => characters[each])].flat(2));
  const href = URL.createObjectURL(new Blob([bytes], { type: "text/csv" }));
  html.a({ href, download: fileName }).click();
}

function decidedRows(isMerge) {
  return decisions.filter(({ merge }) => merge === isMerge).map(({ from, to }) => [from, to]);
}

// Each file repeats the rows of the one that the report was made with, so that it can replace it.
function downloadAliases() {
  const merges = decidedRows(true);
  const merged = new Set(merges.map(([from]) => from));
  const earlier = page.aliases.rows.filter(([alias]) => !merged.has(alias));
  download(page.aliases.file, [["alias", "canonical"], ...earlier, ...merges]);
}

function downloadKeepApart() {
  download(page.keep_apart.file, [
    ["tag", "other"],
    ...page.keep_apart.rows,
    ...decidedRows(false),
  ]);
}
