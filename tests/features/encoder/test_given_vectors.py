"""Embeddings that a user brings."""

import io
import json

import numpy as np
import pytest

import effop_cli
from command import error, write, write_records
from reference import assert_close, unit

VECTORS = np.array([[1.0, 0], [-3, 4], [0.5, 2]])
LINES = [{"id": f"d{doc}", "vector": VECTORS[doc].tolist()} for doc in (2, 0, 1)]


@pytest.fixture
def corpus():
    return write_records([("cat dog",), ("cat tea",), ("tea dog",)])


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def jsonl(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def vectors_of(corpus, given):
    with effop_cli.load(corpus, vectors=given) as model:
        return model.meaning.vectors


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.npy", npy(VECTORS)),
        ("v.npy", npy(np.asfortranarray(VECTORS * 1e200))),
        ("v.npy", npy((VECTORS * 2).astype(np.int8))),
        ("v.jsonl", jsonl(LINES)),
        ("v.jsonl", "\ufeff" + jsonl(LINES).replace("vector", "Embedding") + "\n"),
        ("v.csv", "d1,-3,4\nd0,1,0\nd2,.5,2\n"),
        ("v.csv", "id,0,1\r\nd1,-3,4\r\nd0,1,0\r\nd2,.5,2\r\n"),
        ("v.csv", 'id,embedding\nd1,"[-3, 4]"\nd0,"[1, 0]"\nd2,[0.5 2. ]\n'),
        ("v.tsv", "d1\t-3\t4\nd0\t1\t0\nd2\t.5\t2\n"),
    ],
    ids=range(9),
)
def test_every_kind_of_file_gives_the_same_vectors(corpus, name, content):
    assert_close(vectors_of(corpus, write(name, content)), unit(VECTORS))


def test_vectors_from_python_are_left_unchanged(corpus):
    array = VECTORS.copy()
    for given in (array, array.tolist(), {line["id"]: line["vector"] for line in LINES}):
        assert_close(vectors_of(corpus, given), unit(VECTORS))
    assert (array == VECTORS).all()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.npy", npy(VECTORS[:2]), "shape (2, 2), but needs a row of numbers for each of 3"),
        ("v.npy", npy(VECTORS.T), "Transpose it"),
        ("v.npy", npy(VECTORS[:, 0]), "shape (3,)"),
        ("v.npy", npy(VECTORS * [[1], [np.nan], [1]]), "NaN or infinity in the vector of 'd1'"),
        ("v.npy", npy(VECTORS * 1j), "only real numbers"),
        ("v.npy", npy(VECTORS.astype(object)), "no whole array"),
        ("v.npy", npy(VECTORS)[:-4], "no whole array"),
        ("v.npy", npy(np.ones((3, 9000), np.int8)), "past the limit"),
        ("v.npy", npy(np.ones((3, 2))), "the same vector"),
        ("v.jsonl", jsonl(LINES[:2]), "no vector for 'd1'"),
        ("v.jsonl", jsonl(LINES * 2), "v.jsonl:4 has a second vector for 'd2'"),
        ("v.jsonl", jsonl([*LINES, {"id": 7, "vector": [1, 2]}]), "'7', which fits no document"),
        ("v.jsonl", jsonl([LINES[0], {"id": "d0", "vector": [1]}]), "as many numbers as the first"),
        ("v.jsonl", jsonl([{"id": "d0", "values": [1]}]), "needs the fields 'id' and 'vector'"),
        ("v.jsonl", "[1, 2]\n", "not a JSON object"),
        ("v.csv", "d0,1,0\nd1,x,2\n", "'d1' in v.csv:2 must hold only real numbers"),
        ("v.pkl", "", "takes a .npy"),
    ],
    ids=range(17),
)
def test_vectors_that_cannot_be_used(corpus, name, content, message):
    assert message in error("lsa", corpus, "--vectors", write(name, content))


def test_a_missing_file_and_options_that_clash(corpus):
    assert "Cannot read v.npy" in error("lsa", corpus, "--vectors", "v.npy")
    both = ["--vectors", "v.npy", "--encoder", "english"]
    assert "does not go with --encoder" in error("lsa", corpus, *both, code=2)
