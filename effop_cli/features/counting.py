"""Read one shard. This is the only pass over the raw text.

Each worker process imports this module, so neither it nor its imports load SciPy.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from effop_cli.corpus.documents import Document
from effop_cli.corpus.markup import looks_like_html
from effop_cli.corpus.pieces import Shard, ShardReader
from effop_cli.features.assignments import Assignments
from effop_cli.features.strings import Strings
from effop_cli.features.term_counts import Counts, count_texts
from effop_cli.features.tokens import Tokenizer
from effop_cli.linalg.arrays import Array
from effop_cli.settings import TagSettings, TextSettings

_TITLE_LENGTH = 100
_SNIPPET_LENGTH = 140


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


def count_shard(
    shard: Shard, text: TextSettings, tags: TagSettings, tokenizer: Tokenizer
) -> CountedShard:
    reader = ShardReader(text, tags)
    heads: list[tuple[str, str, str]] = []
    places: list[tuple[int, str]] = []
    lines: list[int] = []
    whole_tags: list[tuple[int, str]] = []
    cells: dict[str, list[tuple[int, str]]] = defaultdict(list)
    html_records = 0

    def texts() -> Iterable[str]:
        nonlocal html_records
        for number, document in enumerate(reader.documents(shard)):
            heads.append((document.id, *_title_and_snippet(document)))
            places.append((number, document.source))
            lines.append(document.line)
            for tag in document.tags:
                whole_tags.append((number, tag))
            for cell in document.tag_cells:
                cells[document.source].append((number, cell))
            html_records += document.line > 0 and looks_like_html(document.text)
            yield f"{document.title}\n{document.text}" if document.title else document.text

    counts = count_texts(texts(), tokenizer)
    ids, titles, snippets = (Strings.of(head[part] for head in heads) for part in range(3))
    inventory = Inventory(
        ids,
        titles,
        snippets,
        Assignments.of(places),
        np.array(lines, np.int64),
        Assignments.of(whole_tags),
        {source: Assignments.of(pairs) for source, pairs in cells.items()},
        reader.records.fields_seen,
        html_records,
        reader.skipped,
    )
    return CountedShard(counts, inventory)


def _title_and_snippet(document: Document) -> tuple[str, str]:
    title, rest = document.title, document.text[:2000].lstrip()
    if not title:
        title, _, rest = rest.partition("\n")
        title = title.lstrip("# ")
    return _shortened(title, _TITLE_LENGTH), _shortened(rest.lstrip(), _SNIPPET_LENGTH)


def _shortened(text: str, length: int) -> str:
    if len(text) > length:
        text = f"{text[:length].rpartition(' ')[0] or text[:length]}…"
    return text.replace("\n", " ").strip()
