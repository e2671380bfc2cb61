"""The mathematics in dense NumPy, on random corpora. It shares no code with effop."""

from dataclasses import dataclass

import numpy as np

from command import answer, write_records


@dataclass
class Corpus:
    """`counts` is terms × documents and `members` tags × documents, both in the order of names."""

    counts: np.ndarray
    members: np.ndarray

    @property
    def terms(self):
        return [f"w{term:04}" for term in range(len(self.counts))]

    @property
    def tags(self):
        return [f"t{tag:03}" for tag in range(len(self.members))]

    @property
    def ids(self):
        return [f"d{doc:04}" for doc in range(self.counts.shape[1])]

    def records(self):
        terms, tags = np.array(self.terms), np.array(self.tags, str)
        return [
            {"id": name, "text": " ".join(terms.repeat(words)), "tags": tags[own > 0].tolist()}
            for name, words, own in zip(self.ids, self.counts.T, self.members.T, strict=True)
        ]

    def save(self, path="corpus.jsonl"):
        return write_records(self.records(), path)

    def text(self, weighting="log-entropy", rank=None):
        counts, n = self.counts.astype(float), self.counts.shape[1]
        if weighting == "log-entropy":
            p = counts / counts.sum(axis=1, keepdims=True)
            entropy = -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1, keepdims=True)
            counts = unit(np.log1p(counts) * (1 - entropy / np.log(n + 1)), axis=0)
        elif weighting == "tfidf":
            frequency = (counts > 0).sum(axis=1, keepdims=True)
            counts = unit(counts * (1 + np.log((1 + n) / (1 + frequency))), axis=0)
        return counts if rank is None else truncated(counts, rank)

    def tag_rows(self, length):
        return length * unit(self.members - self.members.mean(axis=1, keepdims=True))

    def features(self, weight=2, **text):
        """Return T and W as the defaults scale them."""
        W = self.text(**text)
        return self.tag_rows(np.sqrt(weight) * np.linalg.norm(W, 2)), W


def random_corpus(seed, documents=40, terms=60, tags=7):
    """Each tag has its own distribution of words. Every term is in at least two documents."""
    rng = np.random.default_rng(seed)
    members = rng.random((tags, documents)) < 1.5 / tags
    members[np.arange(2 * tags) % tags, rng.integers(documents, size=2 * tags)] = True
    topics = rng.dirichlet(np.full(terms, 0.2), tags)
    counts = rng.poisson(10 * topics.T @ members + 8 / terms)
    for row in counts:
        row[rng.choice(documents, 2, replace=False)] += 1
    return Corpus(counts, members.astype(float))


def large_corpus(seed=0, tags=12):
    """Large enough that the eigensolver iterates."""
    return random_corpus(seed, documents=450, terms=400, tags=tags)


def unit(matrix, axis=1):
    lengths = np.linalg.norm(matrix, axis=axis, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


def unit_diagonal(matrix):
    return matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))


def truncated(matrix, rank):
    u, sigma, vt = np.linalg.svd(matrix, full_matrices=False)
    return u[:, :rank] * sigma[:rank] @ vt[:rank]


def density(T, W):
    X = np.vstack([T, W])
    return X @ X.T


def eigenpairs(G):
    values, vectors = np.linalg.eigh(G)
    return values[::-1], vectors[:, ::-1]


def mediated(G, p, shift, damping=0):
    shifted = shift * np.eye(len(G) - p) - G[p:, p:]
    if damping:
        inverse = shifted @ np.linalg.inv(shifted @ shifted + damping**2 * np.eye(len(shifted)))
    else:
        inverse = np.linalg.inv(shifted)
    return G[:p, p:] @ inverse @ G[p:, :p]


def blend(M, D, members, length=150):
    """The default similarity, from the mediated and the direct part."""
    counts = members.sum(axis=1)
    evidence = counts / (counts + 0.5) / (unit_diagonal(members @ members.T) ** 4).sum(axis=1)
    weights = np.sqrt(evidence)
    profiles = unit_diagonal(M - 0.5 * min(M.diagonal() / D.diagonal()) * D).clip(0) * weights
    if len(M) > length:
        profiles = (profiles - np.sort(profiles)[:, [-length - 1]]).clip(0)
    profiles = unit(profiles - np.outer(profiles @ weights, weights) / evidence.sum())
    co_tags = unit_diagonal(D) - np.eye(len(D))
    co_tags /= np.sqrt((co_tags**2).sum(axis=1, keepdims=True) + 0.02)
    trust = np.sqrt(counts / (counts + 1))
    scores = (0.8 * profiles @ profiles.T + 0.2 * co_tags @ co_tags.T) * np.outer(trust, trust)
    np.fill_diagonal(scores, 1)
    return scores


def matrix_of(which, *arguments):
    found = answer("tags", *arguments, "--matrix", which)["rows"]
    return np.array([row["values"] for row in found], float)


def assert_close(found, expected, tol=1e-8):
    """Compare relative to the largest entry."""
    scale = np.abs(expected).max() or 1
    np.testing.assert_allclose(found, expected, rtol=0, atol=tol * scale, equal_nan=False)


def three_topics(tagged):
    rng = np.random.default_rng(0)
    return [
        (" ".join(f"{topic}{word}" for word in rng.integers(12, size=10)), *[topic] * (i < tagged))
        for topic in ("sea", "sky", "land")
        for i in range(20)
    ]
