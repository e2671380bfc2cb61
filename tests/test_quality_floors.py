"""Floors on the quality of the rankings, on a corpus whose truth is known."""

from collections import defaultdict

import numpy as np
import pytest

import effop_cli
import mid_size
from mid_size import field_of

ERRORS = 30


@pytest.fixture(scope="module")
def model():
    with effop_cli.load(list(mid_size.records()), jobs=1) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def audited():
    """Return, for each verdict, whether each finding was planted, and its score."""
    records, planted = mid_size.with_errors(ERRORS)
    findings = defaultdict(list)
    with effop_cli.load(records, jobs=1) as model:
        for row in effop_cli.audit(model, top=0):
            is_planted = (row["doc"], row["tag"]) in planted[row["verdict"]]
            findings[row["verdict"]].append((is_planted, row["score"]))
    return {verdict: np.array(rows).T for verdict, rows in findings.items()}


def average_precision(hits):
    return (hits * hits.cumsum() / np.arange(1, len(hits) + 1)).sum() / ERRORS


def test_suggestions_are_right_about_as_often_as_their_scores_say():
    known, new = mid_size.records()[:500], mid_size.records()[500:]
    tags_of = {record["id"]: record["tags"] for record in new}
    with effop_cli.load(list(known), jobs=1) as model:
        untagged = [record | {"tags": []} for record in new]
        rows = list(effop_cli.suggest(model, for_=untagged, top=5))
    hits = np.array([row["tag"] in tags_of[row["doc"]] for row in rows]).reshape(-1, 5)
    assert hits[:, 0].mean() > 0.87
    assert np.mean(hits.sum(axis=1) / [len(tags) for tags in tags_of.values()]) > 0.87
    scores = np.array([row["score"] for row in rows]).reshape(-1, 5)
    for low, high in ((0, 0.2), (0.2, 0.8), (0.8, 1)):
        in_band = (low < scores) & (scores <= high)
        assert hits[in_band].mean() == pytest.approx(scores[in_band].mean(), abs=0.07)


def test_the_audit_finds_wrong_tags_better_than_the_text_or_the_other_tags_alone(audited):
    """The features of the text alone reach 0.82, and those of the other tags 0.56."""
    assert average_precision(audited["wrong"][0]) > 0.9


def test_the_audit_finds_missing_tags(audited):
    assert average_precision(audited["missing"][0]) > 0.25


def test_wrong_scores_are_low_only_where_little_is_wrong(audited, model):
    scores = [row["score"] for row in effop_cli.audit(model) if row["verdict"] == "wrong"]
    assert max(scores) < 0.2
    assert min(audited["wrong"][1][:10]) > 0.5


def test_related_tags_are_of_the_same_field(model):
    rows = [row for row in effop_cli.tags(model, top=7) if field_of(row["tag"]) is not None]
    assert np.mean([field_of(row["tag"]) == field_of(row["related"]) for row in rows]) > 0.95


@pytest.mark.parametrize("n", [None, mid_size.FIELDS])
def test_the_clusters_are_the_fields(model, n):
    pairs = {(row["cluster"], field_of(row["item"])) for row in effop_cli.cluster(model, n=n)}
    clusters = [cluster for cluster, field in pairs if field is not None]
    assert len(clusters) == len(set(clusters)) == mid_size.FIELDS
