"""The chance that a tag which a document carries is wrong.

A logistic model learns to tell real assignments from decoys. A real one that looks like a decoy is
a slip, or else right for a reason that the text does not show. Which is likelier depends on how
many slips the corpus has, so that is estimated too: where there are few, the chances are low.
"""

import numpy as np
from scipy.special import expit

from effop_cli.analysis.audit.held_out import HeldOut
from effop_cli.learning.logistic import Features, learned_weights, log_odds
from effop_cli.learning.suggester import Scored, Suggester
from effop_cli.learning.tag_evidence.examples import LEAST_SIZE
from effop_cli.learning.tagging_priors import SPREAD, priors
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import entries

# Of right tags, this share look just like decoys. So no single finding is ever certain.
_ODD_BUT_RIGHT = 0.005

# A tag is taken to have two more documents, on which the text hardly shows it.
_PRIOR_DOCUMENTS = 2
_PRIOR_ODDS = -4.0

_PLAINEST_DECOYS = 0.25  # hardly any right tag looks as wrong as this share of the decoys do
_USUAL_SLIP_RATE = 0.01
_WEIGHT_OF_USUAL_RATE = 30  # in assignments
_MOST_SLIP_RATE = 0.03  # more than this is likelier to mean that the text says little of the tags


def wrong_tags(held: HeldOut, suggester: Suggester) -> Scored:
    """Return the real assignments that can be judged, and the log odds that each is wrong."""
    features, is_judged = claim_features(held, suggester)
    is_decoy = held.claims.is_decoy[is_judged]
    weights = learned_weights(features, is_decoy, priors()["wrong"], SPREAD)
    # How much more often a decoy looks like this than a real assignment does, as a logarithm.
    suspicion = log_odds(features, weights) - features["log_decoys_per_tag"]
    slip_rate = _slip_rate(suspicion, is_decoy, features["usual_odds"])
    odds = np.log(slip_rate) - np.logaddexp(-suspicion, np.log(_ODD_BUT_RIGHT))
    return Scored(held.claims.docs[is_judged], held.claims.tags[is_judged], odds).where(~is_decoy)


def claim_features(held: HeldOut, suggester: Suggester) -> tuple[Features, Array]:
    """Describe the claims that can be judged, without showing which are real, and mark them.

    Nothing is left to judge a tag by on its only document, and a background tag fits anywhere.
    """
    claims, examples = held.claims, suggester.text.examples
    own = held.documents.own_example[claims.docs]
    other_examples = examples.tag_sizes[claims.tags] - entries(examples.tags, own, claims.tags)
    is_judged = (other_examples > LEAST_SIZE) & ~suggester.is_background[claims.tags]
    decoys, real = (
        np.count_nonzero(is_judged & kind) for kind in (claims.is_decoy, ~claims.is_decoy)
    )

    support = suggester.pairs.support(examples, claims.tags, claims.other_tags(held.carried), own)
    text_lift = held.claim_odds - support.log_base_rate
    features = {
        "intercept": np.ones(len(own)),
        "log_decoys_per_tag": np.full(len(own), np.log((decoys + 1) / (real + 1))),
        "log_base_rate": support.log_base_rate,
        "text_chance": expit(held.claim_odds),
        "text_lift": text_lift,
        "text_lift_if_against": np.minimum(text_lift, 0),
        "text_lift_by_base_rate": text_lift * support.log_base_rate,
        "usual_odds": _usual_odds(held),
        "best_chance": expit(held.best_odds[claims.docs]),
        "no_other_tags": support.others == 0,
        "log_other_tags": np.log1p(support.others),
        "best_lift": support.best_lift,
        "mean_lift": support.mean_lift,
    }
    return {name: feature[is_judged] for name, feature in features.items()}, is_judged


def _usual_odds(held: HeldOut) -> Array:
    """Return the mean log odds that the text gives each claim's tag on its other documents."""
    tags, is_real = held.claims.tags, ~held.claims.is_decoy
    real_odds = held.claim_odds * is_real
    total = np.bincount(tags, real_odds)[tags] - real_odds
    count = np.bincount(tags, is_real)[tags] - is_real
    return np.asarray((total + _PRIOR_DOCUMENTS * _PRIOR_ODDS) / (count + _PRIOR_DOCUMENTS))


def _slip_rate(suspicion: Array, is_decoy: Array, usual_odds: Array) -> float:
    """Count the real assignments among the plainest decoys, for tags that the text shows well."""
    if is_decoy.all():
        return _USUAL_SLIP_RATE
    is_shown_well = usual_odds >= np.median(usual_odds[~is_decoy])
    real, decoys = suspicion[is_shown_well & ~is_decoy], suspicion[is_shown_well & is_decoy]
    if not len(decoys):
        return _USUAL_SLIP_RATE
    slips = np.count_nonzero(real > np.quantile(decoys, 1 - _PLAINEST_DECOYS))
    if_all_were_slips = _PLAINEST_DECOYS * len(real)
    prior_slips = _WEIGHT_OF_USUAL_RATE * _USUAL_SLIP_RATE
    return min((slips + prior_slips) / (if_all_were_slips + _WEIGHT_OF_USUAL_RATE), _MOST_SLIP_RATE)
