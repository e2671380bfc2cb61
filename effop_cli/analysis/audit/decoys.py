"""Wrong tags made on purpose, from which the audit learns what a wrong tag looks like."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse, entries

_LEAST_DECOYS = 5000  # a small corpus is dealt out several times
_MOST_DEALS = 10
_REPLACING_SHARE = 0.5  # the others stand beside the right tags


class Claims(NamedTuple):
    """That each of `docs` has one of `tags`: every real assignment, and then the decoys.

    A claim is judged as if its document lacked that tag, and the tag in `replaced` too.
    """

    docs: Array
    tags: Array
    replaced: Array
    is_decoy: Array

    @classmethod
    def of(cls, carried: Sparse, rng: np.random.Generator) -> Self:
        """Deal the tags of documents × tags out again at random, as often as each is used."""
        docs, tags = carried.nonzero()
        deals = min(_LEAST_DECOYS // len(docs) + 1, _MOST_DEALS)
        dealt_docs, held = np.tile(docs, deals), np.tile(tags, deals)
        dealt = rng.permutation(held)
        replaced = np.where(rng.random(len(dealt)) < _REPLACING_SHARE, held, dealt)
        is_wrong = entries(carried, dealt_docs, dealt) == 0
        return cls(
            docs=np.concatenate([docs, dealt_docs[is_wrong]]),
            tags=np.concatenate([tags, dealt[is_wrong]]),
            replaced=np.concatenate([tags, replaced[is_wrong]]),
            is_decoy=np.arange(len(docs) + np.count_nonzero(is_wrong)) >= len(docs),
        )

    def other_tags(self, carried: Sparse) -> Sparse:
        """Return claims × tags: those of each claim's document, but for the one it replaces."""
        others = carried[self.docs].tocoo()
        kept = others.col != self.replaced[others.row]
        cells = (others.data[kept], (others.row[kept], others.col[kept]))
        return sparse.csr_array(cells, shape=others.shape)
