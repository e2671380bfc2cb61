"""Load the measurement corpora and run the `effop` command on them."""

from __future__ import annotations

import csv
import gzip
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

Row = dict[str, Any]

DATA = Path(os.environ.get("EFFOP_DATA", Path(__file__).resolve().parent / "data"))
EFFOP = shlex.split(os.environ.get("EFFOP", "effop"))
ENCODER_OPTIONS = ["--encoder", "english"] if "--encoder" in sys.argv else []


def read_jsonl(path: Path) -> list[Row]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_jsonl(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def read_csv(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def shuffled_corpus(name: str, rng: np.random.Generator) -> list[Row]:
    """Return the tagged documents of NAME, or SIZE of them for NAME:SIZE.

    Of documents that share a `source` (near copies), the first is kept.
    """
    folder, _, size = name.partition(":")
    unique: dict[str, Row] = {}
    for doc in read_jsonl(DATA / folder / "docs.jsonl.gz"):
        if doc["tags"] and doc["text"].strip():
            unique.setdefault(doc.get("source", doc["id"]), doc)
    docs = list(unique.values())
    return [docs[number] for number in rng.permutation(len(docs))[: int(size) if size else None]]


def tagged_corpus(name: str, min_docs: int = 10) -> tuple[list[Row], dict[str, str]]:
    """Return shuffled documents and each tag's true group, under opaque names.

    Opaque ids and tag names leave the text and the tag sets as the only evidence.
    """
    rng = np.random.default_rng(0)
    docs = shuffled_corpus(name, rng)
    counts = Counter(tag for doc in docs for tag in set(doc["tags"]))
    kept = sorted(tag for tag, count in counts.items() if count >= min_docs)
    opaque = dict(zip(kept, opaque_names(len(kept), rng), strict=True))
    docs = [
        {
            "id": f"d{i}",
            "text": doc["text"],
            "tags": sorted({opaque[tag] for tag in doc["tags"] if tag in opaque}),
        }
        for i, doc in enumerate(docs)
    ]
    path = DATA / name.partition(":")[0] / "groups.csv"
    truth = read_csv(path) if path.exists() else []
    return docs, {opaque[r["tag"]]: r["group"] for r in truth if r["tag"] in opaque}


def opaque_names(count: int, rng: np.random.Generator) -> list[str]:
    letters = list("bcdfghjklmnpqrtvwxz")
    return ["".join(rng.choice(letters, 12)) for _ in range(count)]


def tags_of(docs: Sequence[Row]) -> list[str]:
    return sorted({tag for doc in docs for tag in doc["tags"]})


def incidence(docs: Sequence[Row], tags: Sequence[str]) -> sparse.csr_array:
    """Return the 0/1 tags-by-documents matrix."""
    row = {tag: i for i, tag in enumerate(tags)}
    cells = [(row[t], j) for j, doc in enumerate(docs) for t in doc["tags"] if t in row]
    shape = (len(tags), len(docs))
    return sparse.csr_array((np.ones(len(cells)), np.array(cells).T), shape=shape)


def effop(command: str, docs: Sequence[Row], *args: str, **files: Sequence[Row]) -> list[Row]:
    """Run one command on `docs`; each keyword becomes `--keyword FILE.jsonl`."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_jsonl(Path(folder, "corpus.jsonl"), docs)
        argv = [*EFFOP, command, str(corpus), *args, *ENCODER_OPTIONS, "--format", "json"]
        for flag, rows in files.items():
            argv += [f"--{flag}", str(write_jsonl(Path(folder, f"{flag}.jsonl"), rows))]
        done = subprocess.run(argv, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"effop {command} exited {done.returncode}: {done.stderr[-300:].strip()}")
    return json.loads(done.stdout)["rows"]


def embeddings(docs: Sequence[Row]) -> np.ndarray:
    """Return the English encoder's unit vectors, so that the peers have the very same."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_jsonl(Path(folder, "corpus.jsonl"), ({"text": doc["text"]} for doc in docs))
        argv = [*EFFOP, "export", str(corpus), *ENCODER_OPTIONS, "--min-df", "1"]
        subprocess.run([*argv, "-q", "-o", f"{folder}/export"], check=True)
        return np.load(f"{folder}/export/vectors.npy")


def as_matrix(
    rows: Iterable[Row], keys: tuple[str, str, str], left: Sequence[str], right: Sequence[str]
) -> np.ndarray:
    """Spread (left, right, value) rows over a matrix; absent pairs rank last."""
    a, b, value = keys
    i, j = ({name: n for n, name in enumerate(side)} for side in (left, right))
    matrix = np.full((len(left), len(right)), -1e9)
    for row in rows:
        if row[value] is not None and row[a] in i and row[b] in j:
            matrix[i[row[a]], j[row[b]]] = row[value]
    return matrix
