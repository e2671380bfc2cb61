"""Count every shard of a corpus, and gather what they say of their documents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from effop_cli.corpus.documents import place
from effop_cli.corpus.planning import Plan
from effop_cli.corpus.tags.cells import split_file_cells
from effop_cli.errors import InputError, counted, listed
from effop_cli.features.assignments import Assignments
from effop_cli.features.counting import CountedShard, Inventory, count_shard
from effop_cli.features.strings import Strings
from effop_cli.features.tokens import Tokenizer
from effop_cli.results import Listener
from effop_cli.settings.reading import TagSettings, TextSettings
from effop_cli.shards.interface import Backend, Shards

_SKIPS_SHOWN = 10
_HTML_SHARE = 0.2  # in fewer records, HTML is more likely their subject than their markup


@dataclass(frozen=True)
class Catalogue:
    """What there is to show of each document."""

    ids: Strings
    titles: Strings
    snippets: Strings


@dataclass(frozen=True)
class Scan:
    """`firsts` has each shard's first document, and `tags` those that the documents carry."""

    shards: Shards[CountedShard]
    firsts: list[int]
    catalogue: Catalogue
    tags: Assignments
    prefixes: dict[str, str]
    fields: set[str]
    skipped: int
    texts: Strings | None = None  # as they were counted, where `keep_texts` asked for them


def scan_corpus(
    corpus: Sequence[str],
    text: TextSettings,
    tags: TagSettings,
    tokenizer: Tokenizer,
    backend: Backend,
    listener: Listener,
    keep_texts: bool = False,
) -> Scan:
    plan = Plan(corpus, text, listener)
    done = count(1)
    listener.progress("Reading", 0, None)
    shards = backend.build(
        partial(count_shard, text=text, tags=tags, tokenizer=tokenizer, keep_texts=keep_texts),
        plan.shards(),
        lambda: listener.progress("Reading", next(done), None),
    )
    parts: list[Inventory] = list(shards.map(getattr, "inventory"))
    firsts = np.cumsum([0, *(len(part.ids) for part in parts)])[:-1].tolist()
    catalogue = Catalogue(
        Strings.joined([part.ids for part in parts]),
        Strings.joined([part.titles for part in parts]),
        Strings.joined([part.snippets for part in parts]),
    )
    skipped = [reason for part in parts for reason in part.skipped]
    for reason in skipped[:_SKIPS_SHOWN]:
        listener.warning(f"Skipped: {reason}")
    if len(skipped) > _SKIPS_SHOWN:
        listener.warning(f"Skipped {len(skipped) - _SKIPS_SHOWN:,} more.")
    _refuse_repeated_ids(catalogue.ids, parts)
    html = sum(part.html_records for part in parts)
    if text.markup == "auto" and html > _HTML_SHARE * len(catalogue.ids):
        listener.warning(
            f"There is HTML in {counted(html, 'record')}. Pass `markup='html'` to take it out,"
            " or `markup='none'` to keep it."
        )
    fields = {field for part in parts for field in part.fields}
    assigned = _own_tags(parts, firsts, tags, listener)
    texts = Strings.joined(list(shards.map(getattr, "texts"))) if keep_texts else None
    return Scan(shards, firsts, catalogue, assigned, plan.prefixes, fields, len(skipped), texts)


def _own_tags(
    parts: list[Inventory], firsts: list[int], settings: TagSettings, listener: Listener
) -> Assignments:
    assigned = []
    cells_of_file = defaultdict(list)
    for part, first in zip(parts, firsts, strict=True):
        assigned.append(part.tags.shifted(first))
        for source, cells in part.tag_cells.items():
            cells_of_file[source].append(cells.shifted(first))
    for source, runs in cells_of_file.items():
        cells = Assignments.joined(runs)
        split = split_file_cells(cells.spellings, settings.tag_separator, source, listener)
        assigned.append(cells.expanded(split))
    return Assignments.joined(assigned)


def _refuse_repeated_ids(ids: Strings, parts: list[Inventory]) -> None:
    if ids.are_distinct():
        return
    seen: dict[str, str] = {}
    for part in parts:
        for doc_id, source, line in zip(part.ids, part.sources.labels, part.lines, strict=True):
            where = place(part.sources.spellings[source], line)
            if doc_id in seen:
                raise InputError(
                    f"{where} has the id {listed([doc_id])}, as {seen[doc_id]} has. Ids must"
                    " differ; `id_field` names another field, or 'none' to number the records."
                )
            seen[doc_id] = where
