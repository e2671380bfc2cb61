"""What the usual recipes score on people's real decisions, to set beside effop's figures.

Usage: python rivals.py {merges,parents,tagging}. left_out.py and suggestions.py score effop on the
same corpora, in the same way.
"""

import io
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process
from sklearn.datasets import dump_svmlight_file
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import peers
from harness import incidence, tags_of
from left_out import judged
from pair_lessons import MERGED, documents_of, merged_pairs
from parent_lessons import HIERARCHIES, published_parents
from suggestions import CORPORA, real_corpus

NEAREST_NAMES = 8
SUGGESTED = 5
MOST_TAGS_FOR_AN_SVM = 2000  # it trains once for each tag


def merges(corpus: str) -> dict[str, float]:
    """Pair each tag with the names that are fewest edits away, separators aside."""
    tags = tags_of(documents_of(corpus))
    bare = ["".join(c for c in tag.casefold() if c not in " -_.") for tag in tags]
    ratios = process.cdist(bare, bare, scorer=fuzz.ratio)
    np.fill_diagonal(ratios, -1)
    pairs = [
        (tag, tags[other], row[other])
        for tag, row in zip(tags, ratios, strict=True)
        for other in np.argsort(-row, kind="stable")[:NEAREST_NAMES]
    ]
    pairs.sort(key=lambda pair: -pair[2])
    return {"fuzzy names": judged(pairs, merged_pairs(corpus))[0]}


def parents(corpus: str) -> dict[str, float]:
    """Take the larger tag that shares the most documents, or that has the nearest text."""
    docs, published = documents_of(corpus), published_parents(corpus)
    tags = tags_of(docs)
    members = incidence(docs, tags)
    sizes = members.sum(axis=1)
    centroids = normalize(members @ peers.vectorizer().fit_transform(doc["text"] for doc in docs))
    closeness = {
        # Of two that share as many documents, the smaller is the nearer ancestor.
        "subsumption": (members @ members.T).toarray() - sizes / (sizes.max() + 1),
        "nearest larger text": (centroids @ centroids.T).toarray(),
    }
    true = {i: set(published.get(tag, ())) & set(tags) for i, tag in enumerate(tags)}
    scores = {}
    for recipe, matrix in closeness.items():
        guesses = np.where(sizes > sizes[:, None], matrix, -np.inf).argmax(axis=1)
        scores[recipe] = np.mean([tags[guesses[i]] in each for i, each in true.items() if each])
    return scores


def omikuji_choices(known, labels, new) -> list[list[int]]:
    import omikuji

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        records = io.BytesIO()
        dump_svmlight_file(known, labels, records, multilabel=True)
        sizes = f"{known.shape[0]} {known.shape[1]} {labels.shape[1]}\n".encode()
        # Omikuji refuses the space that is left after the labels of a document without terms.
        path.write_bytes(sizes + records.getvalue().replace(b" \n", b"\n"))
        trees = omikuji.Model.train_on_data(str(path), omikuji.Model.default_hyper_param())
    queries = (list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in new)
    return [[tag for tag, _ in trees.predict(query, top_k=SUGGESTED)] for query in queries]


def svm_choices(known, labels, new) -> list[list[int]]:
    svm = OneVsRestClassifier(LinearSVC(random_state=0)).fit(known, labels.toarray())
    return np.argsort(-svm.decision_function(new))[:, :SUGGESTED].tolist()


def tagging(corpus: str) -> dict[str, float]:
    """The mean of precision at 1 and recall at 5, on the fifth that suggestions.py holds out."""
    docs = real_corpus(corpus)
    taught, asked = [doc for number, doc in enumerate(docs) if number % 5], docs[::5]
    tags, recipes = tags_of(taught), {"Omikuji": omikuji_choices}
    if len(tags) <= MOST_TAGS_FOR_AN_SVM:
        recipes["linear SVM"] = svm_choices
    scores = {}
    for recipe, choices in recipes.items():
        start, words = time.perf_counter(), peers.vectorizer()
        known = words.fit_transform(doc["text"] for doc in taught)
        labels = incidence(taught, tags).T.tocsr().astype(int)
        chosen = choices(known, labels, words.transform(doc["text"] for doc in asked))
        print(f"{corpus}, {recipe}: {time.perf_counter() - start:.0f} s")
        hits = [
            [tags[t] in doc["tags"] for t in row] for row, doc in zip(chosen, asked, strict=True)
        ]
        first = np.mean([any(row[:1]) for row in hits])
        recall = np.mean(
            [sum(row) / len(doc["tags"]) for row, doc in zip(hits, asked, strict=True)]
        )
        scores[recipe] = (first + recall) / 2
    return scores


TASKS = {
    "merges": (merges, MERGED),
    "parents": (parents, HIERARCHIES),
    "tagging": (tagging, CORPORA),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    measure, corpora = TASKS[sys.argv[1]]
    for name in sys.argv[2:] or corpora:
        print(f"{name}:", ", ".join(f"{who} {score:.3f}" for who, score in measure(name).items()))
