"""Corpora with next to nothing in them get a right answer or a clear message."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from command import HOME, answer, column, error, rows, write_records
from effop_cli.cli.main import effop
from reference import random_corpus

FRUIT = [("apple pear", "a"), ("apple plum", "b"), ("pear plum", "a", "b")]


def test_no_documents():
    Path("empty").mkdir()
    assert "no documents in empty" in error("lsa", "empty")


def test_one_document():
    path = write_records([("apple pear", "a")])
    assert "--min-df 1" in error("lsa", path)
    assert column("singular_value", "lsa", path, "--min-df", 1) == [pytest.approx(1)]


def test_no_tags():
    path = write_records([(text,) for text, *_ in FRUIT])
    assert "no tags" in error("tags", path)
    assert len(rows("cluster", path, "--of", "docs", "-n", 2)) == 3


def test_one_tag_has_no_neighbours():
    assert rows("tags", write_records(FRUIT), "--exclude-tag", "b") == []


def test_two_tags_are_left_uncentred():
    found = answer("tags", write_records(FRUIT))
    assert "uncentred" in found["said"]
    assert found["settings"]["score"] == "mediated"
    assert [0 < row["similarity"] < 1 for row in found["rows"]] == [True, True]


def test_empty_documents_have_no_neighbours():
    found = rows("lsa", write_records([*FRUIT, ("",), ("  the ",)]), "--show", "doc-doc")
    assert {row[side] for row in found for side in "ab"} == {"d0", "d1", "d2"}


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["", " "], [], "hold no words"),
        (["the of", "of 42"], [], "stop word"),
        (["apple", "pear"], [], "--min-df 2"),
        (["apple", "apple"], ["--max-df", 0.5], "--max-df 0.5"),
    ],
)
def test_the_filter_that_removed_every_term_is_named(texts, options, cause):
    assert cause in error("lsa", write_records([(text,) for text in texts]), *options)


def test_a_rank_above_the_matrix_is_clamped():
    found = answer("lsa", write_records(FRUIT * 2), "--rank", 50)
    assert len(found["rows"]) == 3
    assert "so 3 is used" in found["said"]


def test_a_tag_on_every_document_is_left_out():
    corpus = random_corpus(0)
    corpus.members[6] = 1
    found = answer("tags", corpus.save())
    assert "every document: 't006'" in found["said"]
    assert {row["tag"] for row in found["rows"]} == set(corpus.tags[:6])
    assert "--tag-weight raw" in error("tags", corpus.save(), "--tag", "t006")


def test_two_tags_on_the_same_documents():
    corpus = random_corpus(0)
    corpus.members[6] = corpus.members[0]
    nearest = rows("tags", corpus.save(), "--tag", "t000", "--score", "profile")[0]
    assert (nearest["related"], nearest["similarity"]) == ("t006", pytest.approx(1))
    assert rows("tags", corpus.save(), "--tag", "t000")[0]["related"] == "t006"


def test_a_misspelt_tag_gets_the_nearest_names():
    assert "Did you mean 'coffee'" in error("tags", HOME, "--tag", "cofee")


def test_a_query_with_no_known_word():
    assert "No word of the query 'zzzz the'" in error("similar", HOME, "--text", "zzzz the")


def test_a_tag_whose_documents_keep_no_term_has_no_similarity():
    records = [*random_corpus(0).records(), {"id": "x", "text": "the", "tags": ["mute"]}]
    found = answer("tags", write_records(records), "--top", 0)
    assert "'mute'" in found["said"]
    for row in found["rows"]:
        assert (row["similarity"] is None) == ("mute" in (row["tag"], row["related"]))
    assert {"item": "mute", "cluster": None, "label": None} in rows("cluster", "corpus.jsonl")


COMMANDS = [
    "lsa", "lsa --show term-doc", "lsa --show doc-doc", "similar --text fig --find tags", "tags",
    "tags --hidden noise", "tags --hidden none", "tags --rank 1", "tags --method des-cloizeaux",
    "tags --visible [ab]", "tags --lambda -1", "tags --tag-weight raw", "spectrum",
    "spectrum --method feshbach", "spectrum --hidden noise", "explain --tag a", "cluster",
    "cluster --of docs", "cluster --of docs -n 3", "duplicates", "suggest", "suggest --evaluate",
    "tree --min-score 0",
    "audit",
]  # fmt: skip
GROCERIES = [
    ("fig fig pear", "a"), ("fig pear", "a"), ("fig plum", "a", "b"), ("fig pear pear", "a"),
    ("plum lime", "b"), ("plum plum date", "b"), ("plum lime lime", "b", "c"), ("lime date", "c"),
    ("date date lime", "c"), ("date pear", "c", "d"), ("pear kiwi", "d"), ("kiwi kiwi fig", "d"),
    ("fig pear kiwi",),
]  # fmt: skip
TINY = st.lists(
    st.tuples(
        st.lists(st.sampled_from(["fig", "pear", "plum", "lime"]), max_size=4).map(" ".join),
        st.sets(st.sampled_from("abcdefg")).map(sorted),
    ),
    min_size=1,
    max_size=7,
)


@pytest.mark.parametrize("command", COMMANDS)
@given(TINY)
def test_no_tiny_corpus_gives_nan_or_a_traceback(command, documents):
    path = write_records([(text, *tags) for text, tags in documents])
    arguments = [*command.split(), str(path), "--format", "json"]
    done = CliRunner().invoke(effop, arguments, catch_exceptions=False)
    assert "NaN" not in done.stdout
    assert (done.exit_code == 0) != ("Error: " in done.stderr)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_tiny_corpus_that_has_an_answer_gets_it(command):
    """The test above allows a refusal, so this one shows that each command can do better."""
    assert rows(*command.split(), write_records(GROCERIES))
