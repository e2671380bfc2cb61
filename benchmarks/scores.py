"""Other ways to compute `similarity`, on the `related` task.

Usage: python scores.py [CORPUS ...]
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

import effop_cli
from harness import Row, incidence, write_jsonl
from quality import TAG_CORPORA, related

FAR = 1e9


def with_other_tags_hidden(effective: np.ndarray, shift: float) -> np.ndarray:
    """Hiding all but two tags leaves λ minus the inverse of their block of the resolvent."""
    identity = np.eye(len(effective))
    resolvent = np.linalg.inv(shift * identity - effective) - identity / shift
    scales = resolvent.diagonal() ** -0.5
    return cosine_similarity(resolvent * scales * scales[:, None])


def contenders(docs: Sequence[Row], tags: Sequence[str]) -> dict[str, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        model = effop_cli.load(write_jsonl(Path(folder, "corpus.jsonl"), docs))

    def matrix(which: str = "similarity", **options: object) -> np.ndarray:
        rows = [row["values"] for row in effop_cli.tags(model, matrix=which, **options)]
        return np.nan_to_num(np.array(rows, float), nan=-1)

    counts = incidence(docs, tags).sum(axis=1)
    trust = np.sqrt(counts / (counts + 1))
    profile, shift = matrix(score="profile"), 2 * effop_cli.tags(model).summary["lambda"]
    return {
        "profile": profile,
        "profile, λ → ∞": matrix(score="profile", lambda_=FAR),
        "profile, λ = −10": matrix(score="profile", lambda_=-10),
        "profile, damped": matrix(score="profile", lambda_=-10, damping=10),
        "profile, shrunk": profile * np.outer(trust, trust),
        "other tags hidden": with_other_tags_hidden(matrix("effective", lambda_=shift), shift),
        "blend": matrix(),
        "blend, λ → ∞": matrix(lambda_=FAR),
        "blend, λ = −10": matrix(lambda_=-10),
        "blend, damped": matrix(lambda_=-10, damping=10),
    }


if __name__ == "__main__":
    table = {name: related(name, contenders) for name in sys.argv[1:] or TAG_CORPORA}
    print(f"{'':20}", *(f"{name:>12}" for name in [*table, "mean"]))
    for method in next(iter(table.values())):
        scores = [each[method] for each in table.values()]
        print(f"{method:20}", *(f"{score:12.3f}" for score in [*scores, np.mean(scores)]))
