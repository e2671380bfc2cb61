"""The tags of a corpus: as they were written, and after the rules."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from effop_cli.features.assignments import Assignments
from effop_cli.features.tag_matrix import TagMatrix, tag_matrix
from effop_cli.settings.reading import TagSettings


@dataclass(frozen=True)
class TagPart:
    """`raw` is kept so that other aliases can be applied to a saved model."""

    settings: TagSettings
    raw: Assignments
    aliases: Mapping[str, str]
    documents: int
    sources: tuple[str, ...] = ()
    unmatched_rows: int = 0
    fields: Collection[str] = ()  # that were met in reading, for messages
    is_vault: bool = False  # so new notes have hashtags too, wherever they lie

    @cached_property
    def matrix(self) -> TagMatrix:
        return tag_matrix(self.raw, self.documents, self.aliases, self.settings)
