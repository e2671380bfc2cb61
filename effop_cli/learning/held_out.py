"""Score every tagged document by a regression that never saw it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.errors import InputError
from effop_cli.learning.ridge import BestTags, Ridge
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse
from effop_cli.model.model import Model

_FOLDS = 5
_FOLDS_WHEN_SMALL = 20
_SMALL = 500


class HeldOut(NamedTuple):
    """`tags` and `scores` have a row of the best ones for each of the `docs`."""

    docs: Array
    tags: Array
    scores: Array
    probed: Array
    folds: int
    residual: float


def testable_docs(model: Model) -> Array:
    """Return the tagged documents that keep a term, in an order fixed by their ids alone."""
    tagged = model.require_tags().is_tagged
    model.text.require_terms()
    docs = np.flatnonzero(tagged & (model.text.matrix.doc_lengths > 0))
    if len(docs) < 2:
        raise InputError("Holding documents out takes at least two with both tags and text.")
    return np.asarray(docs[np.argsort(model.text.catalogue.ids.places[docs])])


def held_out(
    model: Model, docs: Array, top: int, tol: float, seed: int, probes: Array | None = None
) -> HeldOut:
    """`probes` has two rows, of documents and of tags, whose scores are wanted as well."""
    matrix = model.require_tags()
    folds = min(len(docs), _FOLDS_WHEN_SMALL if len(docs) <= _SMALL else _FOLDS)
    fold_of = np.random.default_rng(seed).permutation(len(docs)) % folds
    probes = np.empty((2, 0), int) if probes is None else probes
    numbered = sparse.csr_array(
        (np.arange(probes.shape[1]) + 1, probes), matrix.members.shape[::-1]
    )
    best, probed, residual = BestTags(len(docs), top), np.zeros(probes.shape[1]), 0.0
    for fold in range(folds):
        places = np.flatnonzero(fold_of == fold)
        places = places[np.argsort(docs[places])]
        ridge = Ridge(model, np.sort(docs[fold_of != fold]), tol)
        part = _scored(ridge, model, docs[places], top, numbered[docs[places]], probed)
        best.tags[places], best.scores[places] = part.tags, part.scores
        residual = max(residual, ridge.residual)
    return HeldOut(docs, best.tags, best.scores, probed, folds, residual)


def _scored(
    ridge: Ridge, model: Model, docs: Array, top: int, numbered: Sparse, probed: Array
) -> BestTags:
    best = BestTags(len(docs), top)
    for tile in ridge.tiles(model.text.matrix.documents(docs)):
        best.add(tile)
        within = numbered[tile.docs, tile.tags].tocoo()
        probed[within.data - 1] = tile.scores[within.row, within.col]
    return best
