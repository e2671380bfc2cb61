"""Time and error of 400 singular values from effop, scikit-learn, gensim and ARPACK.

Usage: python solvers.py. Each peer's error is against ARPACK on the matrix that it decomposed.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.decomposition import TruncatedSVD

import peers
from harness import EFFOP, read_jsonl
from speed import write_corpus
from timing import timed

RANK = 400


def singular_values(solver: str, corpus: Path) -> np.ndarray:
    tfidf = peers.vectorizer().fit_transform([doc["text"] for doc in read_jsonl(corpus)])
    if solver == "ARPACK":
        return np.sort(svds(tfidf, RANK, random_state=0)[1])[::-1]
    if solver == "scikit-learn":
        return TruncatedSVD(RANK, random_state=0).fit(tfidf).singular_values_
    from gensim.models import LsiModel

    # A sparse matrix takes gensim's in-memory path, its fastest.
    words = {term: str(term) for term in range(tfidf.shape[1])}
    lsi = LsiModel(tfidf.T.tocsc(), RANK, words, dtype=np.float32, random_seed=0)
    return lsi.projection.s


def compare(corpus: Path) -> None:
    saved = corpus.with_name("values.json")
    seconds, megabytes = timed([*EFFOP, "lsa", str(corpus), "-q", "-o", str(saved)])
    residual = json.loads(saved.read_text(encoding="utf-8"))["summary"]["residual"]
    print(f"effop: {seconds:.1f} s, {megabytes:.0f} MB, residual {residual:.1e}")
    exact = None
    for solver in ("ARPACK", "scikit-learn", "gensim"):
        seconds, megabytes = timed([sys.executable, __file__, solver, str(corpus), str(saved)])
        values = np.array(json.loads(saved.read_text(encoding="utf-8")))
        exact = values if exact is None else exact
        error = np.abs(values / exact - 1).max()
        print(f"{solver}: {seconds:.1f} s, {megabytes:.0f} MB, values off by {error:.1e}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [solver, corpus, output]:
            values = singular_values(solver, Path(corpus))
            Path(output).write_text(json.dumps(values.tolist()), encoding="utf-8")
        case []:
            with tempfile.TemporaryDirectory() as folder:
                write_corpus(Path(folder, "corpus.jsonl"))
                compare(Path(folder, "corpus.jsonl"))
        case _:
            sys.exit(__doc__)
