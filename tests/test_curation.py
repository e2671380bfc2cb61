"""Clusters, duplicates, suggestions and the audit. The sample's README lists what is planted."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from command import HOME, answer, column, error, rows, run, write, write_records
from effop_cli.analysis.tag_names import name_matches
from reference import assert_close, large_corpus, random_corpus

WRONGLY_TAGGED = "replacing-a-worn-chain-and-cassette.txt"


def groups(*arguments):
    found = defaultdict(set)
    for row in rows("cluster", *arguments):
        found[row["cluster"]].add(row["item"])
    return found


def three_topics(tagged):
    rng = np.random.default_rng(0)
    return [
        (" ".join(f"{topic}{word}" for word in rng.integers(12, size=10)), *[topic] * (i < tagged))
        for topic in ("sea", "sky", "land")
        for i in range(20)
    ]


@pytest.mark.parametrize(
    "pair", [("sourdough", "pizza"), ("coffee", "tea"), ("tomatoes", "peppers")]
)
def test_the_text_links_tags_that_never_meet(pair):
    found = rows("tags", HOME, "--tag", pair[0], "--top", 2)
    assert (pair[1], 0) in [(row["related"], row["shared_docs"]) for row in found]
    assert any(set(pair) <= group for group in groups(HOME).values())


def test_explain_gives_words_and_documents():
    found = answer("explain", HOME, "--tag", "sourdough", "--tag", "pizza")
    assert found["rows"][0]["term"] == "dough"
    assert {example["tag"] for example in found["summary"]["examples"]} == {"sourdough", "pizza"}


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


def test_the_planted_duplicate_comes_first_and_the_merely_related_do_not():
    first, *rest = rows("duplicates", HOME)
    assert (first["tag"], first["other"]) == ("bicycle", "bike")
    assert (first["tag_docs"], first["other_docs"], first["shared_docs"]) == (5, 10, 0)
    assert first["score"] > 0.5 > rest[0]["score"]


def test_a_typo_used_once_is_found_and_a_lookalike_is_not():
    sheet = (HOME / "tags.csv").read_text(encoding="utf-8")
    sheet = sheet.replace("sourdough", "austrian").replace("telescope", "australian")
    sheet += "what-to-do-with-autumn-leaves.txt,compots\n"
    found = rows("duplicates", HOME, "--tags", write("typed.csv", sheet), "--top", 0)
    likely = {(row["tag"], row["other"]) for row in found if row["score"] > 0.3}
    assert likely == {("bicycle", "bike"), ("compots", "compost")}


def test_tags_on_the_same_documents_are_duplicates():
    corpus = large_corpus()
    corpus.members[11] = corpus.members[0]
    first = rows("duplicates", corpus.save())[0]
    assert {first["tag"], first["other"]} == {"t000", "t011"}
    assert "same documents" in first["reasons"][-1]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("machine-learning", "MachineLearning", "separators"),
        ("crème", "creme", "accents"),
        ("berry", "berries", "plural"),
        ("knife", "knives", "plural"),
        ("salt and pepper", "pepper-salt", "order"),
        ("peel", "peeling", "forms"),
        ("ml", "machine learning", "initials"),
        ("receipe", "recipe", "slip"),
        ("java", "javascript", None),
        ("c", "c++", None),
        ("python2", "python3", None),
        ("v1.11", "v11.1", None),
        ("cat", "car", None),
    ],
)
def test_names(one, other, reason):
    found = name_matches([one, other])
    assert reason in found[0, 1].reason if reason else not found


def test_a_draft_of_aliases_merges_only_what_is_approved():
    run("duplicates", HOME, "--write-aliases", "aliases.csv")
    draft = Path("aliases.csv").read_text(encoding="utf-8")
    assert len(rows("tags", HOME, "--list", "--alias", "aliases.csv")) == 18
    write("aliases.csv", draft.replace("# bicycle,bike", "bicycle,bike"))
    merged = rows("tags", HOME, "--list", "--alias", "aliases.csv")
    assert {"tag": "bike", "docs": 15, "spellings": ["bike", "bicycle"]} in merged
    assert "Will not replace" in error("duplicates", HOME, "--write-aliases", "aliases.csv")


def test_refused_pairs_stay_out():
    found = rows("duplicates", HOME, "--keep-apart", write("apart.csv", "Bike,bicycle\n"))
    assert {"bike", "bicycle"} not in [{row["tag"], row["other"]} for row in found]


@pytest.mark.parametrize(("path", "untagged"), [("dense", 30), ("iterative", 30), ("iterative", 3)])
def test_suggestions_are_ridge_regression(request, path, untagged):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = large_corpus()
    corpus.members[0] += ~corpus.members.any(axis=0)
    corpus.members[:, :untagged] = 0
    W, T = corpus.text()[:, untagged:], corpus.members[:, untagged:]
    mean = T.mean(axis=1, keepdims=True)
    dual = np.linalg.solve(W.T @ W + np.eye(W.shape[1]), W.T @ corpus.text()[:, :untagged])
    found = rows("suggest", corpus.save(), "--top", 0, "--tol", 1e-10)
    found.sort(key=lambda row: (row["tag"], row["doc"]))
    assert_close([row["score"] for row in found], ((T - mean) @ dual + mean).ravel())


def test_suggestions_for_the_sample():
    best = {row["doc"]: row["tag"] for row in rows("suggest", HOME, "--top", 1)}
    assert len(best) == 6
    assert best["what-to-do-with-autumn-leaves.txt"] == "compost"
    assert min(column("score", "suggest", HOME, "--min-score", 0.2)) >= 0.2


def test_a_new_document_is_not_offered_a_tag_that_it_has():
    new = write_records([("sourdough starter and flour", "Sourdough")], "new.jsonl")
    offered = column("tag", "suggest", HOME, "--for", new, "--top", 0)
    assert len(offered) == 17
    assert "sourdough" not in offered


def test_evaluation_is_perfect_where_topics_share_no_word():
    found = answer("suggest", write_records(three_topics(20)), "--evaluate", "--min-score", 0.5)
    assert (found["summary"]["precision"], found["summary"]["recall"]) == (1, 1)
    assert [(row["docs"], row["correct"]) for row in found["rows"]] == [(20, 20)] * 3


def test_evaluation_is_at_chance_where_the_text_says_nothing():
    corpus = random_corpus(0, documents=100, terms=400)
    corpus.members = np.eye(4)[:, np.random.default_rng(1).integers(4, size=100)]
    assert answer("suggest", corpus.save(), "--evaluate")["summary"]["precision_at_1"] < 0.4


def test_the_audit_finds_the_planted_wrong_tag():
    found = rows("audit", HOME, "--top", 3)
    assert [row["verdict"] for row in found] == ["missing"] * 3 + ["wrong"] * 3
    assert (WRONGLY_TAGGED, "tea") in [(row["doc"], row["tag"]) for row in found[3:]]


@pytest.mark.parametrize("path", ["dense", "iterative"])
def test_a_swapped_tag_is_both_wrong_and_missing(request, path):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    records = three_topics(20)
    records[7] = (records[7][0], "sky")
    found = rows("audit", write_records(records), "--top", 1)
    assert [(row["doc"], row["tag"]) for row in found] == [("d7", "sea"), ("d7", "sky")]


def test_a_new_folder_may_have_a_tag_file():
    write("new/a.txt", "sourdough starter and flour")
    write("new/tags.csv", "a.txt,sourdough\n")
    assert "sourdough" not in column("tag", "suggest", HOME, "--for", "new")


@pytest.mark.filterwarnings("error")
def test_unrelated_tags_do_not_share_a_cluster():
    assert len(groups(write_records([("green tea", "tea"), ("dark roast", "coffee")] * 2))) == 2
