"""What the encoder costs: a first run beside bare ONNX Runtime, and a second beside none.

Usage: python encoding.py [DOCUMENTS]; exits 1 where effop falls short.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
from onnxruntime import InferenceSession, SessionOptions

from effop_cli import Listener
from effop_cli.features.encoder.hub import encoder_folder
from effop_cli.features.encoder.model_files import ModelFiles
from effop_cli.features.encoder.network import Network
from harness import DATA, EFFOP, read_jsonl, write_jsonl

FIRST_RUN_MARK = 1.2  # times bare ONNX Runtime
SECOND_RUN_MARK = 2.0  # times a run without the encoder
DOCUMENTS = 3000
BATCH = 32
ROUNDS = 5


def run_bare(session: InferenceSession, passages: list[list[int]]) -> None:
    ids = np.zeros((len(passages), max(map(len, passages))), np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(passages):
        ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
    session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})


def bare_seconds(network: Path, passages: list[list[int]], batch: int, threads: int) -> float:
    """Time the network alone. With several `threads` each has one core; a single one has all."""
    options = SessionOptions()
    options.intra_op_num_threads = 1 if threads > 1 else os.cpu_count() or 1
    session = InferenceSession(network, options, ["CPUExecutionProvider"])
    by_length = sorted(passages, key=len)
    batches = [by_length[start : start + batch] for start in range(0, len(passages), batch)]
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda each: run_bare(session, each), batches))
    return time.perf_counter() - start


def seconds(cache: str, *arguments: str) -> float:
    start, environment = time.perf_counter(), os.environ | {"EFFOP_CACHE": cache}
    subprocess.run([*EFFOP, *arguments], capture_output=True, check=True, env=environment)
    return time.perf_counter() - start


def fastest_bare(texts: list[str]) -> float:
    files = ModelFiles.in_folder(encoder_folder("english", Listener()), "english", Listener())
    network = Network(files)
    passages = [tokens for text in set(texts) for tokens in network.passages(text)]
    print(f"{len(texts):,} documents, {sum(map(len, passages)):,} tokens")
    ways = {"sorted batches": (BATCH, 1), "a text on each core": (1, os.cpu_count() or 1)}
    taken = {way: bare_seconds(files.network, passages, *how) for way, how in ways.items()}
    for way, time_taken in taken.items():
        print(f"bare ONNX Runtime, {way}: {time_taken:.1f} s")
    return min(taken.values())


def main(documents: int) -> bool:
    docs = read_jsonl(DATA / "se-cooking" / "docs.jsonl.gz")[:documents]
    bare = fastest_bare([doc["text"] for doc in docs])
    with tempfile.TemporaryDirectory() as cache:
        corpus = str(write_jsonl(Path(cache, "corpus.jsonl"), docs))
        first = seconds(cache, "lsa", corpus, "--encoder", "english")
        second, ratios = {}, []
        for command in ("lsa", "tags"):
            plain, second[command] = (
                median(seconds(cache, command, corpus, *option) for _ in range(ROUNDS))
                for option in ([], ["--encoder", "english"])
            )
            ratios.append(second[command] / plain)
            print(
                f"{command}: {plain:.2f} s without the encoder and {second[command]:.2f} s with it"
                f" cached, a ratio of {ratios[-1]:.2f} (mark {SECOND_RUN_MARK})"
            )
    encoding = first - second["lsa"]
    print(
        f"encoding in a first run: {encoding:.1f} s, {len(docs) / encoding:.0f} documents a second,"
        f" a ratio of {encoding / bare:.2f} to the faster bare way (mark {FIRST_RUN_MARK})"
    )
    return encoding <= FIRST_RUN_MARK * bare and max(ratios) <= SECOND_RUN_MARK


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else DOCUMENTS) else 1)
