"""Split text roughly but fast, into runs of UTF-8 that recur often and that cut no word.

The split knows no Unicode. Those rules are applied afterwards, once to each distinct chunk.
Many short strings travel as lines of UTF-8, because a Python object for each would be slow.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from effop_cli import kernels

_NEVER_IN_A_WORD = b'\n,:!?("/-=`'
_READ_AS = bytes.maketrans(_NEVER_IN_A_WORD, b" " * len(_NEVER_IN_A_WORD)).lower()
_SPACES_AS_LINE_ENDS = bytes.maketrans(b" ", b"\n")  # so that no word loses a full stop


class Chunks(NamedTuple):
    """`numbers` index the lines of `distinct`. Each text's numbers stop at its end."""

    distinct: bytes
    numbers: NDArray[np.int32]
    ends: NDArray[np.int64]


def numbered_chunks(texts: Iterable[str]) -> Chunks:
    """Number the chunks of some texts, in reading order."""
    encoded = [text.encode("utf-8", "replace") for text in texts]
    text_ends = np.fromiter(map(len, encoded), np.int64, len(encoded)).cumsum()
    return _numbered(b"".join(encoded), text_ends, _READ_AS)


def numbered_words(lines: bytes) -> Chunks:
    """Number the words between white space, just as they are. Each line counts as a text."""
    line_ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n")) + 1
    return _numbered(lines, line_ends.astype(np.int64), _SPACES_AS_LINE_ENDS)


def as_lines(strings: Iterable[bytes]) -> bytes:
    return b"\n".join([*strings, b""])


def _numbered(texts: bytes, text_ends: NDArray[np.int64], read_as: bytes) -> Chunks:
    return (_compiled_chunks if kernels.compiled else _plain_chunks)(texts, text_ends, read_as)


def _plain_chunks(texts: bytes, text_ends: NDArray[np.int64], read_as: bytes) -> Chunks:
    number_of: dict[bytes, int] = defaultdict(count().__next__)
    numbers: list[int] = []
    ends = []
    for start, end in pairwise([0, *text_ends.tolist()]):
        chunks = texts[start:end].translate(read_as).replace(b". ", b" ").split()
        numbers += map(number_of.__getitem__, chunks)
        ends.append(len(numbers))
    return Chunks(as_lines(number_of), np.array(numbers, np.int32), np.array(ends, np.int64))


def _compiled_chunks(texts: bytes, text_ends: NDArray[np.int64], read_as: bytes) -> Chunks:
    assert kernels.compiled
    # Room for the worst case, which takes no memory until it is written to.
    room = len(texts) + len(text_ends)
    numbers, distinct = np.empty(room // 2, np.int32), np.empty(room, np.uint8)
    ends = np.empty(len(text_ends), np.int64)
    seed = secrets.randbits(64)  # changes no result, and keeps any one text from being slow
    kept = kernels.compiled.number_chunks(texts, text_ends, read_as, seed, numbers, ends, distinct)
    return Chunks(distinct[:kept].tobytes(), numbers[: ends.max(initial=0)], ends)
