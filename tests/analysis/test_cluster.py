"""`cluster`. The sample's README lists what is planted."""

from collections import defaultdict

import numpy as np
import pytest

from command import HOME, answer, rows, write_records
from reference import three_topics


def groups(*arguments):
    found = defaultdict(set)
    for row in rows("cluster", *arguments):
        found[row["cluster"]].add(row["item"])
    return found


@pytest.mark.parametrize(
    "pair", [("sourdough", "pizza"), ("coffee", "tea"), ("tomatoes", "peppers")]
)
def test_the_text_links_tags_that_never_meet(pair):
    found = rows("tags", HOME, "--tag", pair[0], "--top", 2)
    assert (pair[1], 0) in [(row["related"], row["shared_docs"]) for row in found]
    assert any(set(pair) <= group for group in groups(HOME).values())


def test_clusters_are_numbered_by_size_and_say_how_many():
    sizes = [len(group) for _, group in sorted(groups(HOME, "-n", 4).items())]
    assert sizes == sorted(sizes, reverse=True)
    assert (len(sizes), sum(sizes)) == (4, 18)
    assert "modularity" in answer("cluster", HOME)["summary"]["chosen_by"]


@pytest.mark.parametrize(("tagged", "options"), [(0, ["-n", 3]), (2, ["-n", 3]), (2, [])])
def test_documents_cluster_by_topic(tagged, options):
    found = groups(write_records(three_topics(tagged)), "--of", "docs", *options)
    assert list(found.values()) == [{f"d{i}" for i in range(n, n + 20)} for n in (0, 20, 40)]


def test_tags_guide_documents_against_the_stronger_split():
    rng = np.random.default_rng(0)
    records = [
        (
            f"{' '.join(f'{topic}{w}' for w in rng.integers(6, size=8))} {tone} {tone}ish",
            *[tone] * (i < 8),
        )
        for tone in ("glad", "sad")
        for topic in ("sea", "sky")
        for i in range(15)
    ]
    found = groups(write_records(records), "--of", "docs", "-n", 2)
    assert {f"d{i}" for i in range(30)} in found.values()


@pytest.mark.filterwarnings("error")
def test_unrelated_tags_do_not_share_a_cluster():
    assert len(groups(write_records([("green tea", "tea"), ("dark roast", "coffee")] * 2))) == 2
