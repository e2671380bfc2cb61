"""Twins: two tags that are used as one would be, whatever their names.

A twin stands out from both tags' other neighbours, its text differs by no more than two samples of
one tag would, and the two seldom meet. The weights come from real tags that were split in two.
"""

import numpy as np

from effop_cli.analysis.duplicates.evidence import MergeEvidence
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.row_matrix import RowMatrix
from effop_cli.pairs.nearest import nearest_landmarks
from effop_cli.pairs.weights import Features

_FEWEST_DOCUMENTS = 3  # fewer may resemble a tag for any reason
_NEIGHBOURS = 6
_PRIOR_CO_TAGS = 0.5  # keeps the ratio finite for tags that stand alone
_DOCUMENTS_TO_TRUST_HABITS = 5


class Twins:
    """`similarity` is the operator's, and `sizes` are those of its tags."""

    def __init__(self, similarity: RowMatrix, sizes: Array) -> None:
        self._similarity, self._sizes = similarity, sizes
        self._judged = np.flatnonzero(sizes >= _FEWEST_DOCUMENTS)
        self._nearest = nearest_landmarks(self._similarity_to, sizes)

    def candidate_pairs(self) -> Array:
        return self._nearest.pairs(_NEIGHBOURS)

    def can_judge(self, evidence: MergeEvidence) -> Array:
        has_text = evidence.tags.text.has_text
        is_large = self._sizes[evidence.rare] >= _FEWEST_DOCUMENTS
        is_series = evidence.names.are_in_a_series
        return np.asarray(
            is_large & has_text[evidence.rare] & has_text[evidence.common] & ~is_series
        )

    def features(self, evidence: MergeEvidence) -> Features:
        tags, rare, common, text = evidence.tags, evidence.rare, evidence.common, evidence.text
        judged, similarity = self.can_judge(evidence), np.zeros(len(rare))
        similarity[judged] = np.nan_to_num(self._similarity.entries(rare[judged], common[judged]))
        by_text = tags.nearest_by_text
        yield "any pair", np.ones(len(rare))
        yield "similarity lead", self._nearest.lead(similarity, rare, common)
        yield "text lead", by_text.lead(text.similarity, rare, common)
        yield (
            "text above usual",
            text.similarity - (by_text.usual(rare) + by_text.usual(common)) / 2,
        )
        yield "text separation", text.separation
        yield "text shortfall", evidence.text_shortfall
        yield "log focus", np.log(np.minimum(tags.text.focus[rare], tags.text.focus[common]))
        yield "co-tags", evidence.co_tags
        yield "difference in co-tags a document", self._difference_in_habits(evidence)
        yield "overlap", evidence.overlap
        yield "log rare size", np.log(self._sizes[rare])
        yield "log common size", np.log(self._sizes[common])

    def _similarity_to(self, chosen: Array) -> Array:
        block = np.zeros((len(self._sizes), len(chosen)))
        columns = np.flatnonzero(self._sizes[chosen] >= _FEWEST_DOCUMENTS)
        if len(columns):
            block[np.ix_(self._judged, columns)] = self._similarity.block(
                chosen[columns], self._judged
            ).T
        return block

    def _difference_in_habits(self, evidence: MergeEvidence) -> Array:
        """One tag under two names has as many other tags beside it under each."""
        of_rare, of_common = (
            evidence.tags.co_tags.per_document[end] - evidence.shared / self._sizes[end]
            for end in (evidence.rare, evidence.common)
        )
        ratio = (of_rare + _PRIOR_CO_TAGS) / (of_common + _PRIOR_CO_TAGS)
        documents = self._sizes[evidence.rare]
        trust = np.sqrt(documents / (documents + _DOCUMENTS_TO_TRUST_HABITS))
        return np.asarray(np.abs(np.log(ratio)) * trust)
