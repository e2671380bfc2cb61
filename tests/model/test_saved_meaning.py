"""A saved model keeps its vectors, and holds to the encoder that made them."""

import os
import shutil

import numpy as np
import pytest

import tiny_encoder
from command import answer, column, error, rows, run, write_records
from effop_cli.features.encoder.network import Network

WORDS = [("bike", "bicycle"), "tea", "loaf", "pot"]
RECORDS = [(f"{word} notes", word) for word in ["tea pot", "loaf", "bike"] * 2]
SEARCH = ["similar", "model", "--text", "bicycle", "--top", 2]


@pytest.fixture
def encoder():
    folder = tiny_encoder.make(".", WORDS)
    run("fit", write_records(RECORDS), "--encoder", folder, "-o", "model")
    return folder


def test_the_option_need_not_be_repeated(encoder):
    found = answer(*SEARCH)
    assert [row["match"] for row in found["rows"]] == ["d2", "d5"]
    assert found["settings"]["encoder"] == os.path.abspath(encoder)
    assert rows("lsa", "model") == rows("lsa", "corpus.jsonl", "--encoder", encoder)


def test_another_encoder_is_refused(encoder):
    other = tiny_encoder.make(".", WORDS, seed=1)
    assert "fitted with another encoder" in error(*SEARCH, "--encoder", other, code=2)
    shutil.copytree(other, encoder, dirs_exist_ok=True)
    assert "has since changed" in error(*SEARCH)


def test_the_encoder_is_needed_only_for_new_text_and_may_move(encoder):
    encoder.rename("moved")
    assert column("match", "similar", "model", "--doc", "d2", "--top", 1) == ["d5"]
    assert "has since gone" in error(*SEARCH)
    assert column("match", *SEARCH, "--encoder", "moved") == ["d2", "d5"]


def test_a_model_of_words_alone_takes_no_encoder(encoder):
    run("fit", "corpus.jsonl", "-o", "model")
    assert "fitted without it" in error(*SEARCH, "--encoder", encoder, code=2)


def test_a_model_keeps_the_vectors_that_it_was_given():
    vectors = np.random.default_rng(0).standard_normal((len(RECORDS), 4))
    np.save("v.npy", vectors)
    run("fit", write_records(RECORDS), "--vectors", "v.npy", "-o", "model")
    expected = rows("lsa", "corpus.jsonl", "--vectors", "v.npy")
    assert rows("lsa", "model") == rows("lsa", "model", "--vectors", "v.npy") == expected
    np.save("v.npy", vectors[::-1])
    assert "fitted with other vectors" in error("lsa", "model", "--vectors", "v.npy", code=2)


def test_a_growing_model_encodes_only_what_is_new(encoder, monkeypatch):
    texts, vector = set(), Network.vector
    monkeypatch.setattr(Network, "vector", lambda self, text: texts.add(text) or vector(self, text))
    shutil.rmtree(os.environ["EFFOP_CACHE"])
    run("fit", "model", "--add", write_records([{"id": "new", "text": "bicycle"}], "new.jsonl"))
    assert texts - {""} == {"bicycle"}
    assert column("match", *SEARCH)[0] == "new"
