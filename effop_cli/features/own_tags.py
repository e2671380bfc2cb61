"""The tags that the documents carry, once the whole corpus has shown how to split them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from effop_cli.corpus.documents import Phrase
from effop_cli.corpus.tags.cells import file_separator
from effop_cli.corpus.tags.file_cells import split_file_cells
from effop_cli.corpus.tags.metadata import phrase_tags
from effop_cli.corpus.tags.phrases import spaced_phrases
from effop_cli.features.assignments import Assignments
from effop_cli.features.inventory import Inventory
from effop_cli.linalg.arrays import Array
from effop_cli.results import Listener
from effop_cli.settings.reading import TagSettings


class OwnTags(NamedTuple):
    """`separators` has that of each record file, and `spaced` the phrases that are several tags."""

    assigned: Assignments
    separators: dict[str, str | None]
    spaced: frozenset[Phrase]


def own_tags(
    parts: Sequence[Inventory],
    owners: Array,
    settings: TagSettings,
    listener: Listener,
    known_tags: Sequence[str] = (),
) -> OwnTags:
    """`owners` is from `owner_rows`. `known_tags` are those of a corpus that this one joins."""
    assigned: list[Assignments] = []
    phrases: list[tuple[int, Phrase]] = []
    cells_of_file = defaultdict(list)
    first = 0
    for part in parts:
        assigned.append(part.tags.shifted(first))
        phrases += [(first + row, phrase) for row, phrase in part.phrases]
        for source, cells in part.tag_cells.items():
            cells_of_file[source].append(cells.shifted(first))
        first += len(part.ids)

    separators = {}
    for source, runs in cells_of_file.items():
        cells = Assignments.joined(runs)
        separators[source] = file_separator(cells.spellings, settings.tag_separator)
        split = split_file_cells(
            cells.spellings, separators[source], not settings.tag_separator, source, listener
        )
        assigned.append(cells.expanded(split))

    other_tags = [*known_tags, *(tag for each in assigned for tag in each.spellings)]
    separated = sum(part.findings.separated_strings for part in parts)
    spaced = spaced_phrases({phrase for _, phrase in phrases}, other_tags, separated, listener)
    assigned.append(Assignments.of((row, t) for row, p in phrases for t in phrase_tags(p, spaced)))

    by_row = Assignments.joined(assigned)
    numbers = np.cumsum(owners == np.arange(len(owners)), dtype=np.int32) - 1
    by_document = Assignments(by_row.spellings, numbers[owners[by_row.docs]], by_row.labels)
    return OwnTags(by_document, separators, spaced)
