"""What a model knows only because it was saved: how it was fitted, and what it learned then."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from effop_cli.features.tag_matrix import TagMatrix
from effop_cli.linalg.arrays import Array

Learned = Mapping[str, Mapping[str, Array]]


@dataclass(frozen=True)
class Saved:
    """`asked` has the options that were given to `fit`, and `versions` those of the tokeniser.

    `learned` holds only for the tags whose fingerprint is `learned_on`. Format 1 has none of these.
    """

    asked: Mapping[str, Any] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    learned: Learned = field(default_factory=dict)
    learned_on: int | None = None
    manifest: bytes = b""  # as it was opened, to notice that another run has replaced the model

    def learned_about(self, tags: TagMatrix) -> Learned:
        return self.learned if self.learned and fingerprint(tags) == self.learned_on else {}


def fingerprint(tags: TagMatrix) -> int:
    checksum = zlib.crc32(ascii((tags.names, tags.spellings)).encode())
    for part in (tags.members.indptr, tags.members.indices):
        checksum = zlib.crc32(np.ascontiguousarray(part, "<i8").data, checksum)
    return checksum
