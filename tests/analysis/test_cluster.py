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


def nested_topics(families, tags_each):
    """Every tag has its own word, one of its family, and one of its half of all the families."""
    return write_records(
        (f"own{f}x{t} family{f} family{f} half{f % 2}", f"f{f}-t{t}")
        for f in range(families)
        for t in range(tags_each)
        for _ in range(2 + (t < 3))
    )


def families_in(group):
    return {tag.partition("-")[0] for tag in group}


@pytest.mark.parametrize("anchors", [1500, 40])
def test_large_groups_are_split_until_they_are_readable(monkeypatch, anchors):
    monkeypatch.setattr("effop_cli.analysis.cluster.tag_groups._MOST_AT_ONCE", 2)
    monkeypatch.setattr("effop_cli.analysis.cluster.tag_groups._ANCHORS", anchors)
    found = groups(nested_topics(families=4, tags_each=30)).values()
    assert [(len(group), len(families_in(group))) for group in found] == [(30, 1)] * 4


def test_tags_that_nothing_links_are_said_to_be_so():
    path = write_records((f"word{t} filler", f"tag{t}") for t in range(12) for _ in range(2 + t))
    found = answer("cluster", path)
    assert "Nothing" in found["said"]
    assert found["summary"]["clusters"] == 12
    assert "arbitrary" in answer("cluster", path, "-n", 3)["said"]
    assert "Nothing" in answer("cluster", nested_topics(2, 3), "--hidden", "none")["said"]
    assert "Nothing" not in answer("cluster", nested_topics(2, 3))["said"]
    assert "Nothing" not in answer("cluster", HOME)["said"]


def test_tags_that_share_their_documents_still_give_as_many_groups_as_asked():
    tags = ["food cooking", "bike cycling"]
    records = [
        {"text": f"a{n % 6} b{n % 6} c{n % 6}x{n // 6 % 2}", "tags": tags[n % 2].split()}
        for n in range(48)
    ]
    found = rows("cluster", write_records(records), "--of", "docs", "-n", 6)
    topics = {(row["cluster"], int(row["item"].lstrip("d")) % 6) for row in found}
    assert len(topics) == len({cluster for cluster, _ in topics}) == 6
