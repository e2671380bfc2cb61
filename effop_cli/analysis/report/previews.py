"""The documents that the page quotes."""

from collections.abc import Iterable

from effop_cli.features.corpus_scan import Catalogue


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
            self.rows.append([self._catalogue.ids[doc], title, snippet])
        return self._row_of[doc]
