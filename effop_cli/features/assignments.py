"""Tags as they were written, before any rule is applied."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from effop_cli.linalg.arrays import Array


@dataclass(frozen=True)
class Assignments:
    """Document `docs[i]` carries the label `spellings[labels[i]]`."""

    spellings: Sequence[str]
    docs: Array
    labels: Array

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, str]]) -> Self:
        numbers: dict[str, int] = {}
        coded = [(doc, numbers.setdefault(label, len(numbers))) for doc, label in pairs]
        docs, labels = np.array(coded, np.int32).reshape(-1, 2).T
        return cls(list(numbers), docs.copy(), labels.copy())

    @classmethod
    def of_labels(cls, labels: Sequence[str], docs: Array) -> Self:
        """Do as `of` does, from two columns and with no step of Python for each."""
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        coded = np.fromiter(map(numbers.__getitem__, labels), np.int32, len(labels))
        return cls(list(numbers), docs.astype(np.int32), coded)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        numbers: dict[str, int] = {}
        docs, labels = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for part in parts:
            renumbered = [numbers.setdefault(label, len(numbers)) for label in part.spellings]
            docs.append(part.docs)
            labels.append(np.array(renumbered, np.int32)[part.labels])
        return cls(list(numbers), np.concatenate(docs), np.concatenate(labels))

    def shifted(self, first_doc: int) -> Self:
        return type(self)(self.spellings, self.docs + first_doc, self.labels)

    def expanded(self, meanings: Sequence[Sequence[str]]) -> Self:
        """Replace each label by the labels that it stands for."""
        pairs = zip(self.docs.tolist(), self.labels.tolist(), strict=True)
        return self.of((doc, label) for doc, cell in pairs for label in meanings[cell])
