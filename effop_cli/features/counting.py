"""Count the terms of one shard. This is the only pass over the raw text."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy import sparse

from effop_cli.corpus.documents import Document
from effop_cli.corpus.markup import looks_like_html
from effop_cli.corpus.pieces import Shard, ShardReader
from effop_cli.features.assignments import Assignments
from effop_cli.features.strings import Strings
from effop_cli.features.tokens import END_OF_CHUNK, Tokenizer, tokens_of
from effop_cli.linalg.operators import Array, Sparse
from effop_cli.settings import TagSettings, TextSettings

_TITLE_LENGTH = 100
_SNIPPET_LENGTH = 140


@dataclass(frozen=True)
class Counts:
    """`matrix` is documents × `terms`. `words` counts the distinct words before the stop list."""

    terms: list[str]
    matrix: Sparse
    words: int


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


def count_texts(texts: Iterable[str], tokenizer: Tokenizer) -> Counts:
    """Split at spaces, tokenise each distinct chunk once, and multiply the two tallies."""
    chunk_numbers: dict[str, int] = defaultdict(count().__next__)
    ends = [0]

    def split(text: str) -> list[str]:
        chunks = text.split()
        ends.append(ends[-1] + len(chunks))
        return chunks

    chunks = chain.from_iterable(map(split, texts))
    numbered = np.fromiter(map(chunk_numbers.__getitem__, chunks), np.int32)
    by_chunk = _tally(numbered, np.array(ends), len(chunk_numbers))

    token_numbers: dict[str, int] = defaultdict(count(1).__next__, {END_OF_CHUNK: 0})
    tokens = np.fromiter(map(token_numbers.__getitem__, tokens_of(list(chunk_numbers))), np.int32)
    term_of_token = tokenizer.terms(list(token_numbers))
    terms = sorted(set(term_of_token) - {""})
    column = {term: number for number, term in enumerate(terms)}
    columns = np.array([column.get(term, -1) for term in term_of_token], np.int32)[tokens]
    kept_before = np.cumsum(columns >= 0)[tokens == 0]
    by_term = _tally(columns[columns >= 0], np.concatenate([[0], kept_before]), len(terms))
    matrix = by_chunk @ by_term
    matrix.sort_indices()
    return Counts(terms, matrix, len(token_numbers) - 1)


def _tally(columns: Array, ends: Array, width: int) -> Sparse:
    entries = (np.ones(len(columns), np.int32), columns, ends.astype(np.int32))
    return sparse.csr_array(entries, shape=(len(ends) - 1, width))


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
