"""What must not change the answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from command import HOME, column, run, write, write_records
from reference import Corpus, assert_close, large_corpus, matrix_of, random_corpus

SEEDS = st.integers(0, 10**6)


@given(SEEDS, st.permutations(range(7)))
def test_renaming_tags_only_permutes_the_result(seed, order):
    corpus = random_corpus(seed)
    before = matrix_of("similarity", corpus.save())
    after = matrix_of("similarity", Corpus(corpus.counts, corpus.members[order]).save())
    assert_close(after, before[np.ix_(order, order)])


@given(SEEDS, st.permutations(range(40)))
def test_the_order_of_records_changes_nothing(seed, order):
    corpus = random_corpus(seed)
    records = corpus.records()
    shuffled = write_records([records[i] for i in order], "shuffled.jsonl")
    assert_close(matrix_of("effective", shuffled), matrix_of("effective", corpus.save()))


@given(SEEDS)
def test_text_that_touches_no_tag_changes_nothing(seed):
    corpus, other = random_corpus(seed), random_corpus(seed + 1, documents=9, terms=11)
    joined = Corpus(
        block_diag(corpus.counts, other.counts), np.pad(corpus.members, ((0, 0), (0, 9)))
    )
    options = ["--weighting", "count", "--tag-weight", "raw", "--lambda", 1e4]
    expected = matrix_of("mediated", corpus.save(), *options)
    assert_close(matrix_of("mediated", joined.save(), *options), expected)


@given(SEEDS, st.integers(1, 5000))
def test_a_shard_split_changes_nothing(seed, size):
    path = random_corpus(seed).save()
    whole = matrix_of("effective", path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("effop_cli.corpus.planning.SHARD_SIZE", size)
        assert_close(matrix_of("effective", path, "--jobs", 1), whole)


def test_worker_processes_change_no_byte(monkeypatch):
    monkeypatch.setattr("effop_cli.corpus.planning.SHARD_SIZE", 20_000)
    monkeypatch.setattr("effop_cli.linalg.limits.SMALL_SIDE", 0)
    path = large_corpus().save()
    assert run("tags", path, "--jobs", 1).stdout == run("tags", path, "--jobs", 3).stdout


@pytest.mark.parametrize("name", ["tags", "duplicates", "audit", "cluster", "suggest"])
def test_the_order_of_tag_rows_changes_no_byte(name):
    header, *lines = (HOME / "tags.csv").read_text(encoding="utf-8").splitlines()
    reversed_rows = write("reversed.csv", "\n".join([header, *lines[::-1]]))
    assert run(name, HOME, "--tags", reversed_rows).stdout == run(name, HOME).stdout


def test_cluster_numbers_do_not_depend_on_the_order_of_records():
    records = large_corpus().records()
    one, other = write_records(records), write_records(records[::-1], "reversed.jsonl")
    for of in ("tags", "docs"):
        options = ["--of", of, "-n", 4]
        assert column("item", "cluster", one, *options) == column(
            "item", "cluster", other, *options
        )
