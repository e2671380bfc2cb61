"""Plant errors among a corpus's tags, and see how many of the audit's top 100 are those.

Usage: python audit.py [CORPUS ...]; exits 1 where effop falls short.
"""

import sys
from collections import Counter

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import LinearSVC

import peers
from harness import Row, effop, incidence, tagged_corpus, tags_of

SHARE = 0.02
TOP = 100
WRONG_MARK = 0.5

Pairs = set[tuple[str, str]]


def planted(docs: list[Row]) -> tuple[list[Row], dict[str, Pairs]]:
    """Remove 2% of the assignments, and add as many wrong ones, drawn by tag frequency."""
    rng = np.random.default_rng(0)
    real = [(doc["id"], tag) for doc in docs for tag in doc["tags"]]
    count, known = round(SHARE * len(real)), set(real)
    missing = {real[i] for i in rng.permutation(len(real))[:count]}
    wrong: Pairs = set()
    while len(wrong) < count:
        wrong |= {(docs[rng.integers(len(docs))]["id"], real[rng.integers(len(real))][1])} - known
    tags = {doc["id"]: [] for doc in docs}
    for doc_id, tag in sorted((known - missing) | wrong):
        tags[doc_id].append(tag)
    return [{**doc, "tags": tags[doc["id"]]} for doc in docs], {"missing": missing, "wrong": wrong}


def svm_findings(docs: list[Row]) -> dict[str, Pairs]:
    """The absent tags that five-fold SVMs score highest, and the present ones they score lowest."""
    tags = tags_of(docs)
    text = peers.vectorizer().fit_transform([doc["text"] for doc in docs])
    carried = incidence(docs, tags).toarray() > 0
    folds, svm = KFold(5, shuffle=True, random_state=0), LinearSVC(random_state=0)
    scores = np.array(
        [cross_val_predict(svm, text, row, cv=folds, method="decision_function") for row in carried]
    )

    def lowest(keys: np.ndarray) -> Pairs:
        cells = np.unravel_index(np.argsort(keys, axis=None)[:TOP], keys.shape)
        return {(docs[doc]["id"], tags[tag]) for tag, doc in zip(*cells, strict=True)}

    return {
        "missing": lowest(np.where(carried, np.inf, -scores)),
        "wrong": lowest(np.where(carried, scores, np.inf)),
    }


def holds(name: str) -> bool:
    docs, truth = planted(tagged_corpus(name)[0])
    rows = effop("audit", docs, "--top", str(TOP))
    ours = Counter(r["verdict"] for r in rows if (r["doc"], r["tag"]) in truth[r["verdict"]])
    for verdict, found in svm_findings(docs).items():
        theirs = len(found & truth[verdict])
        print(f"{name}, {verdict}: effop {ours[verdict] / TOP:.2f}, linear SVM {theirs / TOP:.2f}")
    return ours["wrong"] / TOP >= WRONG_MARK


if __name__ == "__main__":
    met = [holds(name) for name in sys.argv[1:] or ["se-cooking"]]
    sys.exit(0 if all(met) else 1)
