"""Propose merges, parents and targets for a corpus's tags, from one shared evidence."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.decisions.decided import Decisions
from effop_cli.effective.similarity import Likeness
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import entries
from effop_cli.linalg.ranking import best_in_groups
from effop_cli.model.model import Model
from effop_cli.pairs import model as learned
from effop_cli.pairs.candidates import possible_duplicates, possible_parents
from effop_cli.pairs.evidence import Evidence
from effop_cli.pairs.hierarchy import Forest, given_parents
from effop_cli.pairs.ranking import DIGITS, Merges, Preference, ranked_merges
from effop_cli.pairs.reasons import broader_reasons, keeping_reasons, merge_reasons
from effop_cli.pairs.tag_set import TagSet

PLAUSIBLE = 0.2  # the score from which a merge is worth a person's look


class Proposal(NamedTuple):
    """That `tag` go into `other`, or under it. `score` is a probability."""

    tag: str
    other: str
    score: float
    reasons: list[str]
    relation: Literal["same", "narrower"] = "narrower"


class TagPairs:
    """The proposals for one corpus. Each part of the evidence is computed once, when first needed.

    Nothing is proposed that the `decisions` have answered, which are the model's by default.
    `likeness` is as for `TagSet`, and `weights` replace the shipped ones.
    """

    def __init__(
        self,
        model: Model,
        likeness: Likeness | None = None,
        decisions: Decisions | None = None,
        weights: learned.Weights | None = None,
    ) -> None:
        self.model, self._likeness = model, likeness
        self._decisions = decisions or model.tags.decisions
        self._weights = weights or learned.shipped_weights()

    def duplicates(self, min_score: float = PLAUSIBLE) -> list[Proposal]:
        """Return the merges that have at least this score, best first."""
        return self.worded(np.flatnonzero(self.merges.score >= min_score))

    def parents(self) -> list[Proposal]:
        """Return a parent for each tag that can have one, surest first. Given ones score 1."""
        labels, vocabulary = self.model.tags.matrix.names, self.model.vocabulary
        forest, subjects = Forest(), vocabulary.subjects if vocabulary else ()
        given = given_parents(labels, subjects, self._decisions, forest)
        found = [Proposal(tag, parent, 1.0, [reason]) for tag, parent, reason in given]
        if vocabulary and not labels:
            return found
        evidence = self.parent_evidence
        is_open = ~self._are_refused("parent", evidence.tag, evidence.other)
        scores = _choices(learned.parent_log_odds(evidence, self._weights), evidence, is_open)
        # The surest come first, so a tag whose best parent would close a cycle gets its next best.
        order = np.argsort(-scores, kind="stable")
        for pair in order[is_open[order]].tolist():
            tag, parent = labels[evidence.tag[pair]], labels[evidence.other[pair]]
            if forest.place(tag, parent):
                reasons = broader_reasons(evidence, pair)
                found.append(Proposal(tag, parent, float(scores[pair]), reasons))
        return found

    def targets(
        self, names: Sequence[str], top: int = 5, leaving: Collection[str] = ()
    ) -> list[Proposal]:
        """Return the `top` tags into which to merge each named one, name by name, best first.

        A score is the probability that keepers who merge the tag away choose that target. No tag
        that is `leaving` is a target, nor one outside the vocabulary.
        """
        matrix, labels = self.model.tags.matrix, self.tags.labels
        asked = list(dict.fromkeys(map(matrix.find, names)))
        evidence = self.target_evidence(asked)
        merge_pairs = self.merge_pairs_of(evidence)
        duplicate = np.append(self._merge_probabilities, 0)[merge_pairs]
        is_open = ~self._are_refused("merge", evidence.tag, evidence.other)
        log_odds = learned.target_log_odds(evidence, duplicate, self._weights)
        scores = _choices(log_odds, evidence, is_open)
        # That a better target is leaving too does not make the others any better.
        is_open &= ~np.isin(evidence.other, [matrix.find(name) for name in leaving])
        if self.model.vocabulary:
            is_open &= self._preference.signs["vocabulary"][evidence.other]
        offered = np.flatnonzero(is_open)
        place = np.zeros(len(labels), int)
        place[asked] = np.arange(len(asked))
        found = []
        for pair in offered[best_in_groups(place[evidence.tag[offered]], scores[offered], top)]:
            ends = labels[evidence.tag[pair]], labels[evidence.other[pair]], float(scores[pair])
            if (
                duplicate[pair] >= PLAUSIBLE
                and not self.merge_evidence.is_narrower[merge_pairs[pair]]
            ):
                reasons = merge_reasons(self.merge_evidence, merge_pairs[pair])
                found.append(Proposal(*ends, reasons, "same"))
            else:
                found.append(Proposal(*ends, broader_reasons(evidence, pair)))
        return found

    @cached_property
    def merges(self) -> Merges:
        """Every merge that may be proposed, best first. `worded` makes proposals of them."""
        evidence = self.merge_evidence
        scores = self._merge_probabilities * self._may_merge(evidence.tag, evidence.other)
        every = ranked_merges(evidence, scores, self._preference)
        is_open = self._may_merge(every.tag, every.other)  # a chain may join what was refused
        return Merges(*(column[is_open] for column in every))

    def worded(self, chosen: Array) -> list[Proposal]:
        """Return some of the `merges`, with their reasons."""
        labels, found = self.tags.labels, []
        columns = (column[chosen].tolist() for column in self.merges)
        for tag, other, score, pair, via in zip(*columns, strict=True):
            if via < 0:
                reasons = merge_reasons(self.merge_evidence, pair)
            else:
                reasons = [f"both resemble '{labels[via]}'"]
            reasons += keeping_reasons(self._preference.deciding_sign(tag, other), labels[other])
            proposal = Proposal(labels[tag], labels[other], score, reasons)
            is_narrower = via < 0 and self.merge_evidence.is_narrower[pair]
            found.append(proposal if is_narrower else proposal._replace(relation="same"))
        return found

    @cached_property
    def tags(self) -> TagSet:
        return TagSet(self.model, self._likeness)

    @cached_property
    def merge_evidence(self) -> Evidence:
        return Evidence(self.tags, self._preference.ordered(possible_duplicates(self.tags)))

    @cached_property
    def parent_evidence(self) -> Evidence:
        return Evidence(self.tags, possible_parents(self.tags))

    def target_evidence(self, asked: Sequence[int]) -> Evidence:
        """Return the evidence on the possible parents and duplicates of some tags."""
        duplicates = np.column_stack([self.merge_evidence.tag, self.merge_evidence.other])
        pairs = np.vstack([possible_parents(self.tags), duplicates, duplicates[:, ::-1]])
        return Evidence(self.tags, pairs[np.isin(pairs[:, 0], asked)])

    def merge_pairs_of(self, evidence: Evidence) -> Array:
        """Return the place of each pair in `merge_evidence`, either way round, or else −1."""
        ends, shape = (self.merge_evidence.tag, self.merge_evidence.other), (len(self.tags),) * 2
        numbers = sparse.csr_array((np.arange(len(self.merge_evidence)) + 1, ends), shape)
        return np.asarray(entries(numbers + numbers.T, evidence.tag, evidence.other) - 1, int)

    @cached_property
    def _preference(self) -> Preference:
        return Preference(self.tags)

    @cached_property
    def _merge_probabilities(self) -> Array:
        return learned.merge_probabilities(self.merge_evidence, self._weights)

    def _may_merge(self, tag: Array, other: Array) -> Array:
        """Return whether the operator has both tags, and nobody has said that they differ."""
        visible = self.tags.likeness.operator.problem.tags
        is_subject = self._preference.signs["vocabulary"]
        is_apart = (is_subject[tag] & is_subject[other]) | self._are_refused("merge", tag, other)
        return np.asarray(np.isin(tag, visible) & np.isin(other, visible) & ~is_apart)

    def _are_refused(self, action: str, tag: Array, other: Array) -> Array:
        lookup, key = self.model.tags.matrix.lookup, self._decisions.key
        rows = self._decisions.refused(action)
        pairs = [(lookup(key(row.tag)), lookup(key(row.other))) for row in rows]
        refused = np.array([pair for pair in pairs if None not in pair], np.int64).reshape(-1, 2)
        if action == "merge":  # two tags that are kept apart are so in both directions
            refused = np.vstack([refused, refused[:, ::-1]])
        return np.isin(tag * len(self.tags) + other, refused @ [len(self.tags), 1])


def _choices(log_odds: Array, evidence: Evidence, is_open: Array) -> Array:
    """Share each tag's probability among the candidates that are open to it."""
    open_log_odds = np.where(is_open, log_odds, -np.inf)
    return learned.choice_probabilities(open_log_odds, evidence.tag).round(DIGITS)
