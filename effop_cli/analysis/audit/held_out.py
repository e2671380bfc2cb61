"""Score the tags of every tagged document, each with itself and its copies held out."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from effop_cli.analysis.audit.decoys import Claims
from effop_cli.learning.suggester import Scored, Suggester
from effop_cli.learning.tag_evidence.documents import Documents
from effop_cli.learning.tag_evidence.examples import testable_docs
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse, entries
from effop_cli.linalg.ranking import ranks_within
from effop_cli.model.model import Model

_MISSING_PER_DOCUMENT = 5


class HeldOut(NamedTuple):
    """`docs` has the model's number for each of `documents`, and `carried` has their tags.

    `claim_odds` is what the text says of each claim, and `best_odds` of each document's likeliest
    tag. `absent` has the likeliest tags that the documents lack, given the tags that they have.
    """

    docs: Array
    documents: Documents
    carried: Sparse
    claims: Claims
    claim_odds: Array
    best_odds: Array
    absent: Scored

    @classmethod
    def of(cls, model: Model, suggester: Suggester, seed: int) -> Self:
        docs = testable_docs(model, suggester.text.examples)
        documents = suggester.text.examples.documents(model, docs)
        carried = model.tags.matrix.members[:, docs].T.tocsr()
        claims = Claims.of(carried, np.random.default_rng(seed))
        claimed = sparse.csr_array((np.ones(len(claims.docs)), claims[:2]), shape=carried.shape)

        best_odds, of_claims, absent = np.full(len(docs), -np.inf), [], []
        for span, scored in suggester.by_text(documents, _MISSING_PER_DOCUMENT, claimed):
            np.maximum.at(best_odds, scored.docs, scored.odds)
            of_claims.append(scored.odds[entries(claimed, scored.docs, scored.tags) > 0])
            is_absent = entries(carried, scored.docs, scored.tags) == 0
            candidates = scored.where(is_absent & ~suggester.is_background[scored.tags])
            absent.append(_likeliest(suggester.given_tags(candidates, documents, carried)))
            model.listener.progress("Holding documents out", span.stop, len(docs))

        claimed.data = np.concatenate(of_claims)  # both are sorted by document, and then by tag
        claim_odds = entries(claimed, claims.docs, claims.tags)
        all_absent = Scored(*map(np.concatenate, zip(*absent, strict=True)))
        return cls(docs, documents, carried, claims, claim_odds, best_odds, all_absent)


def _likeliest(scored: Scored) -> Scored:
    ordered = scored.where(np.lexsort((-scored.odds, scored.docs)))
    return ordered.where(ranks_within(ordered.docs) < _MISSING_PER_DOCUMENT)
