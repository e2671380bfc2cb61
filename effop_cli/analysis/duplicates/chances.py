"""From the evidence to one chance for each pair: that its keepers would merge the two tags."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from effop_cli.analysis.duplicates.evidence import MergeEvidence
from effop_cli.analysis.duplicates.twins import Twins
from effop_cli.learning.logistic import weighted_sum
from effop_cli.linalg.arrays import Array
from effop_cli.pairs.links import Kind
from effop_cli.pairs.name_evidence import APART, EXTENDED
from effop_cli.pairs.names import are_set_apart
from effop_cli.pairs.weights import Weights, learned_weights

_PLANTED_TO_REAL_ODDS = 5.0  # a quarter of the tags had a twin in training, and far fewer do
_DOCUMENTS_FOR_EVEN_ODDS = 12  # on fewer, the text hardly tells peppers from tomatoes
_LETTERS_ALIKE_BY_CHANCE = 0.35
_LOG_ODDS_OF_LETTERS = 6.0  # as real merges teach for "apart: letters alike"
_LOG_ODDS_OF_A_LINK = 3.0  # an abbreviation or a slip that is also used alike is nearly sure
_MOSTLY_WITHIN = 0.5  # of a narrower tag's documents carry the broader one
_MUCH_LARGER = 2


class Chances(NamedTuple):
    """An entry for each pair of the evidence."""

    score: Array
    is_narrower: Array


def merge_chances(
    evidence: MergeEvidence, twins: Twins, weights_of: Callable[[str], Weights] = learned_weights
) -> Chances:
    merges = weights_of("merges with meaning" if evidence.tags.meaning else "merges")
    by_names = expit(weighted_sum(evidence.features(), merges))
    by_use = _twin_chances(evidence, twins, weights_of("twins"))
    score = (1 - (1 - by_names) * (1 - by_use)) * ~_are_set_apart(evidence)
    return Chances(score, _are_narrower(evidence))


def _twin_chances(evidence: MergeEvidence, twins: Twins, weights: Weights) -> Array:
    log_odds = weighted_sum(twins.features(evidence), weights) - np.log(_PLANTED_TO_REAL_ODDS)
    return np.asarray(expit(log_odds) * twins.can_judge(evidence) * _trust_in_use(evidence))


def _trust_in_use(evidence: MergeEvidence) -> Array:
    """The chance that two tags which are used alike are one, and not close relatives.

    Planted twins cannot teach this, and real ones are too few, so these constants are set by hand.
    """
    names = evidence.names
    beyond_chance = np.maximum(names.letters_alike - _LETTERS_ALIKE_BY_CHANCE, 0)
    support = np.select(
        [names.are(Kind.UNLINKED), ~names.are(*APART, *EXTENDED, Kind.CONTRACTED)],
        [_LOG_ODDS_OF_LETTERS * beyond_chance, _LOG_ODDS_OF_A_LINK],
    )
    documents = evidence.tags.sizes[evidence.rare]
    return np.asarray(expit(np.log(documents / _DOCUMENTS_FOR_EVEN_ODDS) + support))


def _are_set_apart(evidence: MergeEvidence) -> Array:
    names = evidence.tags.names
    ends = ((names[a], names[b]) for a, b in zip(evidence.rare, evidence.common, strict=True))
    return np.array([are_set_apart(a, b) for a, b in ends], bool)


def _are_narrower(evidence: MergeEvidence) -> Array:
    """A rare short name beside a common long one is shorthand for it, and not narrower."""
    names, sizes = evidence.names, evidence.tags.sizes
    says_more = (evidence.extra_words.narrows | names.are(Kind.EXTRA_NUMBER)) & names.rare_is_longer
    is_within = evidence.shared >= _MOSTLY_WITHIN * sizes[evidence.rare]
    is_smaller = sizes[evidence.common] >= _MUCH_LARGER * sizes[evidence.rare]
    return np.asarray(
        says_more | (names.are(Kind.SIBLINGS, Kind.UNLINKED) & is_within & is_smaller)
    )
