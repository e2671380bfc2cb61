"""Read one shard. This is the only pass over the raw text.

Each worker process imports this module, so neither it nor its imports load SciPy.
"""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from effop_cli.corpus.formats.interface import Shard
from effop_cli.corpus.reading import read_shard
from effop_cli.features.inventory import Inventory
from effop_cli.features.strings import Strings
from effop_cli.features.term_counts import Counts, count_texts
from effop_cli.features.tokens import Tokenizer
from effop_cli.linalg.arrays import Array
from effop_cli.settings.reading import TagSettings, TextSettings


@dataclass(frozen=True)
class CountedShard:
    counts: Counts
    inventory: Inventory
    texts: Strings | None = None

    def keeping(self, is_kept: Array) -> Self:
        """Keep the words of only some rows. The inventory stays whole."""
        sizes = np.diff(self.counts.row_ends)
        entries = np.repeat(is_kept, sizes)
        counts = replace(
            self.counts,
            cells=self.counts.cells[entries],
            columns=self.counts.columns[entries],
            row_ends=np.cumsum([0, *sizes[is_kept]], dtype=np.int32),
        )
        texts = None if self.texts is None else Strings.of(compress(self.texts, is_kept))
        return replace(self, counts=counts, texts=texts)


def count_shard(
    shard: Shard, text: TextSettings, tags: TagSettings, tokenizer: Tokenizer, keep_texts: bool
) -> CountedShard:
    documents, findings = read_shard(shard, text, tags)
    texts = [f"{each.title}\n{each.text}" if each.title else each.text for each in documents]
    kept = Strings.of(texts) if keep_texts else None
    return CountedShard(count_texts(texts, tokenizer), Inventory.of(documents, findings), kept)
