"""Which tags are named after which: `marine biology` and `microbiology` after `biology`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from effop_cli.pairs.names import Name

_SHORTEST_ENDING = 5  # letters; shorter names end others by chance, as art does start
_MOST_WORDS = 6  # of a name that is sought within others


class NameParts:
    """`holds[a, b]` is 1 where name `a` holds all of name `b`. `namesakes[b]` counts those `a`."""

    def __init__(self, names: Sequence[Name]) -> None:
        positions = defaultdict(list)
        for position, name in enumerate(names):
            positions["".join(name.keywords)].append(position)
        pairs = [
            (position, other)
            for position, name in enumerate(names)
            for part in set(_parts(name))
            for other in positions.get(part, ())
        ]
        rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
        shape = len(names), len(names)
        self.holds = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
        self.holds.sort_indices()
        self.namesakes = np.bincount(columns, minlength=len(names))


def _parts(name: Name) -> Iterator[str]:
    """Yield the runs of words in the name, the name less an inner word, and its words' endings."""
    words = list(name.keywords)
    for length in range(1, min(len(words), _MOST_WORDS + 1)):
        yield from ("".join(words[i : i + length]) for i in range(len(words) - length + 1))
    yield from ("".join(words[:cut] + words[cut + 1 :]) for cut in range(1, len(words) - 1))
    for word in words:
        yield from (word[cut:] for cut in range(2, len(word) - _SHORTEST_ENDING + 1))
