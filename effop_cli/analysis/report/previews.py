"""The documents that the page quotes, as a reader would want to see them."""

import re
from collections.abc import Iterable

from effop_cli.features.corpus_scan import Catalogue

# A snippet is one line, in which a link's target has become a space, and a blank line two. These
# match what Markdown leaves there, and pass over `C#`, `2 * 3`, `a[0]` and `snake_case`.
_IMAGE = re.compile(r"!\[[^\[\]]*?(?: {2}|$)")
_LINK_BRACKET = re.compile(r"\[\[|\]\]|(?<![\w\]])\[(?![^\[\]]*+\])")
_EMPHASIS = re.compile(
    r"""(?<![\w*]) (?P<mark>\*{1,3}|_|~~)
    (?P<text>[^\s*_].*?) (?<=\S)
    (?: (?P=mark)(?![\w*]) | (?=…$) )  # the cut may have taken the closing mark""",
    re.VERBOSE,
)
_BLOCK_MARK = r"(?:#{1,6}|[-*+>]|[-=*]{3,})(?= |…$)"  # a heading, a bullet, a quote or a rule
_BLOCK_AFTER_BLANK_LINE = re.compile(rf"(?:^| {{2}}){_BLOCK_MARK}")
_RANGE_OF_NUMBERS = r"(?<=\d) - \d"
_BLOCK_MARKS = re.compile(rf"(?!{_RANGE_OF_NUMBERS})(?:(?:^| ++){_BLOCK_MARK})+")


class Previews:
    """`rows` has an id, a title and a snippet for each document, once however often it is cited."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.rows: list[list[str]] = []
        self._catalogue = catalogue
        self._row_of: dict[int, int] = {}

    def cite(self, docs: Iterable[int]) -> list[int]:
        """Return the documents' places in `rows`."""
        return [self._row(doc) for doc in docs]

    def _row(self, doc: int) -> int:
        if doc not in self._row_of:
            self._row_of[doc] = len(self.rows)
            title, snippet = self._catalogue.titles[doc], self._catalogue.snippets[doc]
            self.rows.append([self._catalogue.ids[doc], title, without_markdown(snippet)])
        return self._row_of[doc]


def without_markdown(snippet: str) -> str:
    snippet = _LINK_BRACKET.sub("", _IMAGE.sub("  ", snippet))
    snippet = _EMPHASIS.sub(r"\g<text>", snippet).strip()
    has_blocks = _BLOCK_AFTER_BLANK_LINE.search(snippet)  # otherwise a lone - or > is prose
    blocks = _BLOCK_MARKS.split(snippet) if has_blocks else [snippet]
    return " · ".join(" ".join(block.split()) for block in blocks if block).replace(" · …", "…")
