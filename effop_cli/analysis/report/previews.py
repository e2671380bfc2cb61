"""The documents that the page quotes, as a reader would want to see them."""

import re
from collections.abc import Iterable

from effop_cli.features.corpus_scan import Catalogue

# A snippet is one line, cut from text whose link targets and HTML are gone already. These match
# what Markdown leaves there, and pass over `C#`, `2 * 3`, `a[0]` and `snake_case`.
_IMAGE = re.compile(r"!\[[^\[\]]*?(?: {2}|$)")
_LINK_BRACKET = re.compile(r"\[\[|\]\]|(?<![\w\]])\[(?![^\[\]]*+\])")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_|~~)(?=[^\s*_])(.+?)(?<=\S)(?:\1(?![\w*])|(?=…$))")
_BLOCK_START = re.compile(r"(?:^| {2})(?:#{1,6}|[-*+>]) | #{2,6} ")
_RANGE = r"(?<=\d) - \d"
_BLOCK_MARK = re.compile(
    rf"(?!{_RANGE})" r"(?:(?:^| )(?:#{1,6}|[-*+>]|[-=*]{3,})(?= |…$) *?)+(?: |(?=…$))"
)
_BETWEEN_BLOCKS = " · "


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
    snippet = _EMPHASIS.sub(r"\2", snippet).strip()
    if _BLOCK_START.search(snippet):  # otherwise a lone - or > is prose
        snippet = _BLOCK_MARK.sub(_BETWEEN_BLOCKS, snippet).removeprefix(_BETWEEN_BLOCKS)
    return " ".join(snippet.split())
