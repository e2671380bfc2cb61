"""Score effop's default answers beside the peers', on real corpora.

Usage: python quality.py TASK [--encoder] [CORPUS[:SIZE] ...]; exits 1 where effop falls short.
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import pearsonr
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_mutual_info_score, average_precision_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import peers
from harness import (
    DATA,
    ENCODER_OPTIONS,
    Row,
    as_matrix,
    effop,
    embeddings,
    incidence,
    opaque_names,
    read_csv,
    read_jsonl,
    tagged_corpus,
    tags_of,
)

Scores = dict[str, float]
Contenders = Callable[[Sequence[Row], Sequence[str]], dict[str, np.ndarray]]

TAG_CORPORA = ["reuters", "se-cooking", "se-crypto", "debian", "germeval-de"]


def plant_twins(docs: Sequence[Row], seed: int) -> tuple[list[Row], list[tuple[str, str]]]:
    """Give a quarter of the tags a second name on 10% to 50% of their documents.

    One in ten of those documents carries both names, as real duplicates sometimes do.
    """
    rng = np.random.default_rng(seed)
    docs = [{**doc, "tags": list(doc["tags"])} for doc in docs]
    counts = Counter(tag for doc in docs for tag in doc["tags"])
    tags = sorted(tag for tag, count in counts.items() if count >= 6)
    chosen = [str(tag) for tag in rng.choice(tags, max(4, len(tags) // 4), replace=False)]
    twins = list(zip(opaque_names(len(chosen), rng), chosen, strict=True))
    for twin, tag in twins:
        holders = [doc for doc in docs if tag in doc["tags"]]
        for i in rng.permutation(len(holders))[: max(3, int(rng.uniform(0.1, 0.5) * len(holders)))]:
            holders[i]["tags"].append(twin)
            if rng.random() >= 0.1:
                holders[i]["tags"].remove(tag)
    return [{**doc, "tags": sorted(doc["tags"])} for doc in docs], twins


def one_tag_each(docs: Sequence[Row]) -> list[Row]:
    """Keep one tag per document, favouring rare ones, so that no two tags ever meet."""
    rng = np.random.default_rng(0)
    counts = Counter(tag for doc in docs for tag in doc["tags"])

    def pick(tags: list[str]) -> list[str]:
        odds = np.array([1 / counts[tag] for tag in tags])
        return [str(rng.choice(tags, p=odds / odds.sum()))] if tags else []

    return [{**doc, "tags": pick(doc["tags"])} for doc in docs]


def associated(docs: Sequence[Row], tags: Sequence[str]) -> np.ndarray:
    """Mark pairs that meet at least twice, and four times as often as by chance."""
    members = incidence(docs, tags)
    both = (members @ members.T).toarray()
    return (both >= 2) & (both * len(docs) >= 4 * np.outer(both.diagonal(), both.diagonal()))


def pair_mask(pairs: Sequence[tuple[str, str]], tags: Sequence[str]) -> np.ndarray:
    mask = np.zeros((len(tags), len(tags)), dtype=bool)
    for a, b in pairs:
        mask[tags.index(a), tags.index(b)] = True
    return mask


def mean_precision(scores: np.ndarray, truth: np.ndarray) -> float | None:
    """Mean average precision of each tag's neighbours; None when under four tags can be judged."""
    others = ~np.eye(len(truth), dtype=bool)
    each = [
        average_precision_score(t[keep], s[keep])
        for s, t, keep in zip(scores, truth, others, strict=True)
        if t[keep].any() and not t[keep].all()
    ]
    return float(np.mean(each)) if len(each) >= 4 else None


def default_similarity(docs: Sequence[Row], tags: Sequence[str]) -> dict[str, np.ndarray]:
    rows = effop("tags", docs, "--hidden", "text", "--top", "0")
    return {"effop": as_matrix(rows, ("tag", "related", "similarity"), tags, tags)}


def related(name: str, contenders: Contenders = default_similarity) -> Scores:
    """Four ways to know which tags belong together, each from half of the corpus."""
    docs, groups = tagged_corpus(name)
    seen, unseen = docs[::2], docs[1::2]
    text = peers.Text(seen)
    planted, twins = plant_twins(seen, seed=1)
    single = one_tag_each(seen)

    def grouped(tags: Sequence[str]) -> np.ndarray:
        return np.array([[a in groups and groups[a] == groups.get(b) for b in tags] for a in tags])

    trials = [
        (planted, {"twins": lambda tags: pair_mask(twins, tags)}),
        (seen, {"unseen pairs": lambda tags: associated(unseen, tags), "groups": grouped}),
        (single, {"one tag each": lambda tags: associated(unseen, tags)}),
    ]
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for corpus, truths in trials:
        tags = tags_of(corpus)
        methods = contenders(corpus, tags) | peers.tag_similarities(text, corpus, tags)
        for task, truth in truths.items():
            mask = truth(tags)
            for method, scores in methods.items():
                if (score := mean_precision(scores, mask)) is not None:
                    table[method][task] = score
    for method, scores in table.items():
        print(f"      {method:16}", "  ".join(f"{k} {v:.3f}" for k, v in scores.items()))
    return {method: float(np.mean(list(s.values()))) for method, s in table.items()}


def duplicates(name: str) -> Scores:
    """Average precision of one list of merge candidates, with no help from the names."""
    docs, _ = tagged_corpus(name, min_docs=3)  # so that being rare does not give a twin away
    planted, twins = plant_twins(docs, seed=2)
    tags = tags_of(planted)
    rows = effop("duplicates", planted, "--top", "2000")
    methods = {"effop": as_matrix(rows, ("tag", "other", "score"), tags, tags)}
    methods |= peers.tag_similarities(peers.Text(planted), planted, tags)
    mask, upper = pair_mask(twins, tags), np.triu_indices(len(tags), 1)
    return {
        method: average_precision_score((mask | mask.T)[upper], np.maximum(s, s.T)[upper])
        for method, s in methods.items()
    }


def clusters(name: str) -> Scores:
    """Adjusted mutual information between tag clusters and the published groups."""
    docs, groups = tagged_corpus(name)
    tags = tags_of(docs)
    count = len(set(groups.values()))
    rows = effop("cluster", docs, "--of", "tags", "-n", str(count))
    found = {row["item"]: row["cluster"] for row in rows}
    centroids = normalize(incidence(docs, tags) @ peers.Text(docs).lsa)
    methods = {
        "effop": [str(found.get(tag)) for tag in tags],
        "LSA k-means": KMeans(count, n_init=10, random_state=0).fit_predict(centroids),
        "LSA Ward": AgglomerativeClustering(count).fit_predict(centroids),
    }
    known = [i for i, tag in enumerate(tags) if tag in groups]
    truth = [groups[tags[i]] for i in known]
    return {
        method: adjusted_mutual_info_score(truth, [labels[i] for i in known])
        for method, labels in methods.items()
    }


def guided(name: str) -> Scores:
    """Cluster the documents of the ten largest tags when only one in ten shows its tag."""
    docs, _ = tagged_corpus(name)
    docs = [doc for doc in docs if len(doc["tags"]) == 1]
    largest = dict(Counter(doc["tags"][0] for doc in docs).most_common(10))
    docs = [doc for doc in docs if doc["tags"][0] in largest]
    shown = [{**doc, "tags": [] if i % 10 else doc["tags"]} for i, doc in enumerate(docs)]
    found = {r["item"]: r["cluster"] for r in effop("cluster", shown, "--of", "docs", "-n", "10")}
    text = peers.Text(docs, rank=100)
    vectors = normalize(text.lsa)
    seeds = normalize(incidence(shown, tags_of(shown)) @ vectors)
    svm = LinearSVC(random_state=0).fit(text.tfidf[::10], [doc["tags"][0] for doc in docs[::10]])
    methods = {
        "effop": [str(found.get(doc["id"])) for doc in docs],
        "LSA k-means": KMeans(10, n_init=10, random_state=0).fit_predict(vectors),
        "seeded k-means": KMeans(len(seeds), init=seeds, n_init=1).fit_predict(vectors),
        "linear SVM": svm.predict(text.tfidf),
    }
    hidden = [i for i in range(len(docs)) if i % 10]
    truth = [docs[i]["tags"][0] for i in hidden]
    return {
        method: adjusted_mutual_info_score(truth, [labels[i] for i in hidden])
        for method, labels in methods.items()
    }


def suggest(name: str) -> Scores:
    """Mean of precision at 1 and recall at 5 on a fifth of the corpus."""
    docs, _ = tagged_corpus(name)
    train = [doc for i, doc in enumerate(docs) if i % 5]
    test = [doc for doc in docs[::5] if doc["tags"]]
    tags, ids = tags_of(train), [doc["id"] for doc in test]
    new = [{"id": doc["id"], "text": doc["text"]} for doc in test]
    rows = effop("suggest", train, "--top", "5", **{"for": new})
    words = peers.vectorizer()
    svm = OneVsRestClassifier(LinearSVC(random_state=0)).fit(
        words.fit_transform([doc["text"] for doc in train]), incidence(train, tags).T.toarray()
    )
    truth = incidence(test, tags).T.toarray()

    def score(scores: np.ndarray) -> float:
        hits = np.take_along_axis(truth, np.argsort(-scores, axis=1)[:, :5], axis=1)
        recall = hits.sum(axis=1) / [len(doc["tags"]) for doc in test]
        return float(hits[:, 0].mean() + recall.mean()) / 2

    peer = score(svm.decision_function(words.transform([doc["text"] for doc in test])))
    ours = score(as_matrix(rows, ("doc", "tag", "score"), ids, tags))
    return {"effop": ours, "linear SVM": peer}


def retrieval(name: str) -> Scores:
    """Mean average precision against a test collection's relevance judgments."""
    docs = read_jsonl(DATA / name / "docs.jsonl.gz")
    relevant = defaultdict(set)
    for row in read_csv(DATA / name / "qrels.csv"):
        if int(row["relevance"]) > 0:
            relevant[row["query_id"]].add(row["doc_id"])
    queries = [q for q in read_jsonl(DATA / name / "queries.jsonl") if q["id"] in relevant]
    asked, ids = [q["id"] for q in queries], [doc["id"] for doc in docs]
    rows = effop("similar", docs, "--find", "docs", "--top", "0", queries=queries)
    text = peers.Text(docs, rank=100)
    tfidf, lsa = text.fold_in(queries)
    methods = {
        "effop": as_matrix(rows, ("query", "match", "similarity"), asked, ids),
        "tf-idf": cosine_similarity(tfidf, text.tfidf),
        "LSA-100": cosine_similarity(lsa, text.lsa),
    }
    if ENCODER_OPTIONS:
        methods["embeddings"] = embeddings(queries) @ embeddings(docs).T
        methods["added"] = methods["LSA-100"] + methods["embeddings"]
    truth = np.array([[doc in relevant[query] for doc in ids] for query in asked])
    return {m: average_precision_score(truth, s, average="samples") for m, s in methods.items()}


def ratings(name: str) -> Scores:
    """Correlation of document similarity with people's ratings (Lee et al. 2005: about 0.6)."""
    rated = read_jsonl(DATA / name / "docs.jsonl.gz")
    background = read_jsonl(DATA / name / "background.jsonl.gz")
    options = ["--show", "doc-vectors", "--rank", "200", "--min-df", "1"]
    rows = effop("lsa", background, *options, **{"for": rated})
    place = {row["doc"]: i for i, row in enumerate(rows)}
    found = cosine_similarity([[row[f"c{i}"] for i in range(1, 201)] for row in rows])
    pairs = read_csv(DATA / name / "pairs.csv")
    ours = pearsonr(
        [found[place[pair["a"]], place[pair["b"]]] for pair in pairs],
        [float(pair["similarity"]) for pair in pairs],
    )
    return {"effop": ours.statistic, "published LSA": 0.6}


class Task(NamedTuple):
    """A lead is effop's score minus the best peer's on the same corpus."""

    measure: Callable[[str], Scores]
    corpora: list[str]
    mean_lead: float
    least_lead: float


TASKS = {
    "related": Task(related, TAG_CORPORA, 0.0, -0.01),
    "duplicates": Task(duplicates, TAG_CORPORA, 0.25, 0.0),
    "clusters": Task(clusters, ["reuters", "debian", "germeval-de"], 0.0, -0.05),
    "guided": Task(guided, ["reuters", "se-cooking", "se-crypto"], -0.01, -0.05),
    "suggest": Task(suggest, ["reuters", "se-cooking", "se-crypto"], 0.005, -0.005),
    "retrieval": Task(retrieval, ["med", "cran"], 0.005, -0.005),
    "ratings": Task(ratings, ["lee"], -0.03, -0.03),
}


def run(task: Task, corpora: Sequence[str]) -> bool:
    leads = []
    for name in corpora:
        scores = task.measure(name)
        print(f"{name}:", ", ".join(f"{who} {score:.3f}" for who, score in scores.items()))
        leads.append(scores.pop("effop") - max(scores.values()))
    print(
        f"lead over the best peer: mean {np.mean(leads):+.3f} (mark {task.mean_lead:+.3f}),"
        f" least {min(leads):+.3f} (mark {task.least_lead:+.3f})"
    )
    return bool(np.mean(leads) >= task.mean_lead and min(leads) >= task.least_lead)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(f"usage: quality.py {{{','.join(TASKS)}}} [--encoder] [CORPUS[:SIZE] ...]")
    chosen, corpora = TASKS[sys.argv[1]], [word for word in sys.argv[2:] if word != "--encoder"]
    sys.exit(0 if run(chosen, corpora or chosen.corpora) else 1)
