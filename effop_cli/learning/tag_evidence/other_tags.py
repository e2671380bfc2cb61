"""What a document's other tags say of a tag: how often they have gone with it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from effop_cli.features.tag_matrix import CROWDED, without_crowded
from effop_cli.learning.tag_evidence.documents import NO_EXAMPLE
from effop_cli.learning.tag_evidence.examples import Examples, base_rate
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse, entries

# Each tag is taken to have this many more examples, on which the others are as common as anywhere.
_PRIOR_EXAMPLES = 5


class Support(NamedTuple):
    """The number of other tags beside each tag, and the log of how much they lift its rate."""

    others: Array
    log_base_rate: Array
    best_lift: Array
    mean_lift: Array


@dataclass(frozen=True)
class TagPairs:
    """Co-occurrence counts: `together` is tags × tags, the examples that carry both."""

    together: Sparse

    @classmethod
    def of(cls, examples: Examples) -> Self:
        members = without_crowded(examples.tags.T)
        return cls((members @ members.T).tocsr().sorted_indices())

    def support(
        self,
        examples: Examples,
        carried: Sparse,
        own_example: Array,
        pairs: tuple[Array, Array],
        ignored: Array | None = None,
    ) -> Support:
        """Judge `pairs` of documents and tags by the other tags that the documents have `carried`.

        Each document's `own_example` is held out, and each pair may have a tag that is `ignored`.
        A document with hundreds of tags counts as having none, as they say nothing of each other.
        """
        docs, tags = pairs
        own = own_example[docs]
        held_out = examples.held_out_share(own, tags)
        base = base_rate(examples.tag_sizes[tags] - held_out, len(examples) - (own != NO_EXAMPLE))
        uncrowded = np.flatnonzero(np.diff(carried.indptr)[docs] <= CROWDED)
        rows, other = carried[docs[uncrowded]].nonzero()
        pair = uncrowded[rows]
        is_other = other != tags[pair]
        if ignored is not None:
            is_other &= other != ignored[pair]
        pair, other = pair[is_other], other[is_other]

        other_held_out = examples.held_out_share(own[pair], other)
        both = entries(self.together, other, tags[pair]) - held_out[pair] * other_held_out
        other_size = examples.tag_sizes[other] - other_held_out
        rate = (np.maximum(both, 0) + _PRIOR_EXAMPLES * base[pair]) / (other_size + _PRIOR_EXAMPLES)
        lift = np.log(rate / base[pair])

        count = np.bincount(pair, minlength=len(tags))
        best_lift = np.where(count > 0, -np.inf, 0)
        np.maximum.at(best_lift, pair, lift)
        mean_lift = np.bincount(pair, lift, len(tags)) / np.maximum(count, 1)
        return Support(count, np.log(base), best_lift, mean_lift)
