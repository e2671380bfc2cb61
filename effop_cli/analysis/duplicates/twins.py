"""Learn what a duplicate looks like in this corpus, by splitting some of its own tags in two."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from effop_cli.analysis.duplicates.pair_evidence import Pairs, pair_evidence
from effop_cli.effective.feshbach import Feshbach
from effop_cli.effective.similarity import Likeness, likeness_of
from effop_cli.features.tag_matrix import TagMatrix
from effop_cli.learning.logistic import chance, fitted_weights
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import Array

# Rounded means of the weights fitted to five public corpora. Small corpora stay near them.
_PRIOR = {
    "bias": 0.0,
    "profile": 2.0,
    "profile above usual": 3.0,
    "profile above rival": 4.0,
    "text": 0.0,
    "text above usual": 8.0,
    "text above rival": 3.0,
    "company": 0.5,
    "company above usual": 1.0,
    "company above rival": 0.0,
    "gap": -10.0,
    "shared of rare": -4.0,
    "shared of both": -7.0,
    "size of rare": 0.5,
    "size of common": -0.7,
    "crowding": -1.0,
}
_SPREAD = 2.0
_ENOUGH_TWINS = 400
_MOST_ROUNDS = 4
_PLANTED_TO_REAL_ODDS = 5.0  # a third of the tags get a twin, and far fewer have one


def twin_chances(likeness: Likeness, pairs: Pairs) -> Array:
    """Return the chance that each pair is one tag under two names."""
    problem = likeness.operator.problem
    rng = np.random.default_rng(problem.settings.seed)
    splittable = problem.tags[problem.counts >= 2]
    room = limits.DENSE_TAGS - len(problem.tags) if len(problem.tags) <= limits.DENSE_TAGS else 2000
    each_round = min(-(-len(splittable) // 3), room)
    weights = prior = np.array(list(_PRIOR.values()))
    if each_round:
        rounds = min(-(-_ENOUGH_TWINS // each_round), _MOST_ROUNDS)
        trials = [
            _trial(likeness, rng.permutation(splittable)[:each_round], rng) for _ in range(rounds)
        ]
        features, labels = (np.concatenate(part) for part in zip(*trials, strict=True))
        weights = fitted_weights(features, labels, prior, _SPREAD)
    documents = problem.counts[pairs.rare]
    trust = 1 - 0.5**documents  # one document may resemble a tag for any reason
    return np.asarray(trust * chance(_table(pairs) @ weights - np.log(_PLANTED_TO_REAL_ODDS)))


def _trial(likeness: Likeness, chosen: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    real = likeness.operator.problem
    settings = replace(real.settings, score=likeness.score)
    construction = Feshbach(settings)
    problem = construction.problem(real.model.silenced(), matrix=_split(real.matrix, chosen, rng))
    pairs = pair_evidence(likeness_of(construction, problem), np.empty((0, 2), int))
    origin = np.concatenate([np.arange(len(real.matrix.names)), chosen])[problem.tags]
    return _table(pairs), origin[pairs.rare] == origin[pairs.common]


def _split(matrix: TagMatrix, chosen: Array, rng: np.random.Generator) -> TagMatrix:
    """Move up to half of each chosen tag's documents to a new tag. A few keep both."""
    rows = [matrix.docs_of(tag) for tag in range(len(matrix.names))]
    for tag in chosen:
        docs = rng.permutation(rows[tag])
        moved = max(1, round(rng.uniform(0.05, 0.5) * len(docs)))
        rows.append(np.sort(docs[:moved]))
        rows[tag] = np.sort(docs[moved - rng.binomial(moved, rng.uniform(0, 0.2)) :])
    ends = np.cumsum([0, *map(len, rows)])
    shape = (len(rows), matrix.members.shape[1])
    members = sparse.csr_array((np.ones(ends[-1]), np.concatenate(rows), ends), shape=shape)
    return TagMatrix([*matrix.names, *(matrix.names[tag] for tag in chosen)], [], members)


def _table(pairs: Pairs) -> Array:
    return np.column_stack([pairs.features[name] for name in _PRIOR])
