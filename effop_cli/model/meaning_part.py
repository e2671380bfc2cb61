"""What the documents mean: a unit vector for each, and the encoder that can make more."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from effop_cli.errors import InputError
from effop_cli.features.hidden.dense import DenseVectors
from effop_cli.linalg.arrays import Array
from effop_cli.shards.interface import Backend

if TYPE_CHECKING:
    from effop_cli.features.encoder.encoder import Encoder

# Unit vectors in single precision that are closer than this differ by rounding alone.
_LEAST_SPREAD = 1e-5


@dataclass(frozen=True)
class Origin:
    """The encoder's name and fingerprint, or else what the user's vectors were called."""

    encoder: str | None = None
    fingerprint: str | None = None
    vectors: str | None = None


class MeaningPart:
    """Encoding is slow, so `make_vectors` is called only when they are first needed.

    `open_encoder` is put off in the same way: a saved model answers most questions without it.
    """

    def __init__(
        self,
        origin: Origin,
        make_vectors: Callable[[], Array],
        backend: Backend,
        open_encoder: Callable[[], "Encoder"] | None = None,
    ) -> None:
        self.origin, self.open_encoder = origin, open_encoder
        self._make_vectors, self._backend = make_vectors, backend

    @classmethod
    def restored(cls, description: Mapping[str, Any], vectors: Array, backend: Backend) -> Self:
        """Undo saving `description` and `vectors`. `load` then supplies the encoder."""
        return cls(Origin(**description), lambda: vectors, backend)

    @property
    def description(self) -> dict[str, Any]:
        return asdict(self.origin)

    @cached_property
    def vectors(self) -> Array:
        """(documents, dimensions): unit rows, and zeros for a document without text."""
        vectors = self._make_vectors()
        del self._make_vectors  # and with it the text of the corpus
        return vectors

    def with_vectors(self, vectors: Array) -> Self:
        """Return the part of a corpus that has gained or lost documents."""
        return type(self)(self.origin, lambda: vectors, self._backend, self.open_encoder)

    def encode(self, texts: Iterable[str]) -> Array | None:
        """Return unit rows for other texts, or None if the vectors are the user's own."""
        return self.open_encoder().encode(texts) if self.open_encoder else None

    @cached_property
    def centred(self) -> DenseVectors:
        """The vectors less their mean, scaled to a mean squared length of 1."""
        centred = DenseVectors.centred(self.vectors, self._backend)
        if centred.doc_lengths.max() < _LEAST_SPREAD:
            keyword = "encoder" if self.origin.encoder else "vectors"
            raise InputError(
                f"Every document has the same vector, so they tell nothing. Leave out `{keyword}`."
            )
        return _normalised(centred)

    @cached_property
    def whitened(self) -> DenseVectors:
        """The same with the strong directions evened out, which serves tags better."""
        return _normalised(self.centred.whitened())


def _normalised(block: DenseVectors) -> DenseVectors:
    return block.scaled(1 / np.sqrt(np.mean(block.doc_lengths**2)))
