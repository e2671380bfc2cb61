"""Read one shard. This is the only pass over the raw text.

Each worker process imports this module, so neither it nor its imports load SciPy.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from effop_cli.corpus.documents import Document
from effop_cli.corpus.formats.html import looks_like_html
from effop_cli.corpus.formats.interface import Shard
from effop_cli.corpus.reading import read_shard
from effop_cli.features.assignments import Assignments
from effop_cli.features.strings import Strings
from effop_cli.features.term_counts import Counts, count_texts
from effop_cli.features.tokens import Tokenizer
from effop_cli.linalg.arrays import Array
from effop_cli.settings.reading import TagSettings, TextSettings

_TITLE_LENGTH = 100
_SNIPPET_LENGTH = 140
_PREVIEWED = 2000  # characters in which a title and a snippet are looked for


@dataclass(frozen=True)
class Inventory:
    """All that a shard says of its documents, but for their words."""

    ids: Strings
    titles: Strings
    snippets: Strings
    sources: Assignments
    lines: Array
    tags: Assignments
    tag_cells: dict[str, Assignments]
    fields: set[str]
    html_records: int
    skipped: list[str]


@dataclass(frozen=True)
class CountedShard:
    counts: Counts
    inventory: Inventory
    texts: Strings | None = None


def count_shard(
    shard: Shard, text: TextSettings, tags: TagSettings, tokenizer: Tokenizer, keep_texts: bool
) -> CountedShard:
    documents, reading = read_shard(shard, text, tags)
    cells: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, document in enumerate(documents):
        for cell in document.tag_cells:
            cells[document.source].append((number, cell))
    previews = [_title_and_snippet(document) for document in documents]
    inventory = Inventory(
        ids=Strings.of(document.id for document in documents),
        titles=Strings.of(title for title, _ in previews),
        snippets=Strings.of(snippet for _, snippet in previews),
        sources=Assignments.of(enumerate(document.source for document in documents)),
        lines=np.array([document.line for document in documents], np.int64),
        tags=Assignments.of((n, tag) for n, each in enumerate(documents) for tag in each.tags),
        tag_cells={source: Assignments.of(pairs) for source, pairs in cells.items()},
        fields=reading.fields,
        html_records=sum(each.line > 0 and looks_like_html(each.text) for each in documents),
        skipped=reading.skipped,
    )
    texts = [f"{each.title}\n{each.text}" if each.title else each.text for each in documents]
    kept = Strings.of(texts) if keep_texts else None
    return CountedShard(count_texts(texts, tokenizer), inventory, kept)


def _title_and_snippet(document: Document) -> tuple[str, str]:
    title, rest = document.title, document.text[:_PREVIEWED].lstrip()
    if not title:
        title, _, rest = rest.partition("\n")
        title = title.lstrip("# ")
    return _shortened(title, _TITLE_LENGTH), _shortened(rest.lstrip(), _SNIPPET_LENGTH)


def _shortened(text: str, length: int) -> str:
    if len(text) > length:
        text = f"{text[:length].rpartition(' ')[0] or text[:length]}…"
    return text.replace("\n", " ").strip()
