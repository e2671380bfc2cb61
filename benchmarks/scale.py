"""Time and memory on corpora grown from the speed corpus.

Usage: python scale.py {documents,tags}; exits 1 where effop falls short.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from harness import EFFOP, Row, read_jsonl, write_jsonl
from speed import write_corpus
from timing import timed

COPIES = 10
TIME_MARK = 12
MEMORY_MARK = {"documents": 6 * 1024, "tags": 4 * 1024}
MANY_TAGS, THEIR_DOCUMENTS = 30_000, 200_000

RARE = 20
RENAMED_SHARE = 0.25
REPLACED_SHARE = 0.1


def grown(docs: list[Row]) -> Iterator[Row]:
    """Yield varied copies, whose vocabulary grows about as the square root of their size.

    Each copy respells a quarter of the rare words, and redraws a tenth of all words.
    """
    rng = np.random.default_rng(0)
    texts = [doc["text"].split() for doc in docs]
    counts = Counter(word for text in texts for word in text)
    number = {word: i for i, word in enumerate(counts)}
    stream = np.array([number[word] for text in texts for word in text])
    ends = np.cumsum([0, *map(len, texts)])
    is_rare = np.array([count < RARE and word.isalpha() for word, count in counts.items()])
    for copy in range(COPIES):
        words, drawn = np.array(list(counts), object), stream.copy()
        if copy:
            words[is_rare & (rng.random(len(words)) < RENAMED_SHARE)] += f"x{copy}"
            replaced = rng.random(len(stream)) < REPLACED_SHARE
            drawn[replaced] = rng.choice(stream, replaced.sum())
        for i, doc in enumerate(docs):
            text = " ".join(words[drawn[ends[i] : ends[i + 1]]])
            yield {"id": f"{copy}-{i}", "text": text, "tags": doc["tags"]}


def with_many_tags(docs: list[Row]) -> Iterator[Row]:
    """Tag each document with three of its own words, and with any that no other has yet."""
    rng = np.random.default_rng(0)
    texts = [sorted({w for w in doc["text"].lower().split() if w.isalpha()}) for doc in docs]
    common = Counter(word for text in texts for word in text).most_common(MANY_TAGS + 200)[200:]
    tags, used = {word for word, _ in common}, set()
    for doc, text in zip(docs, texts, strict=True):
        own = [word for word in text if word in tags]
        chosen = {own[i] for i in rng.permutation(len(own))[:3]} | (set(own) - used)
        used |= chosen
        yield {**doc, "tags": sorted(chosen)}


def run(command: str, corpus: Path) -> tuple[float, float]:
    output = corpus.with_name("result.json")
    seconds, megabytes = timed([*EFFOP, command, str(corpus), "-q", "-o", str(output)])
    summary = json.loads(output.read_text(encoding="utf-8"))["summary"]
    sizes = "{documents:,} documents, {terms:,} terms, {tags:,} tags".format(**summary)
    print(f"{command}: {seconds:.1f} s, {megabytes:.0f} MB on {sizes}", flush=True)
    return seconds, megabytes


def holds(job: str, folder: Path) -> bool:
    small, large = folder / "small.jsonl", folder / "large.jsonl"
    write_corpus(small)
    copies = grown(read_jsonl(small))
    if job == "tags":
        write_jsonl(large, with_many_tags(list(islice(copies, THEIR_DOCUMENTS))))
        return run("tags", large)[1] <= MEMORY_MARK[job]
    write_jsonl(large, copies)
    met = []
    for command in ("lsa", "tags"):
        before, (seconds, megabytes) = run(command, small)[0], run(command, large)
        print(f"{command}: {seconds / before:.1f} times as long (mark {TIME_MARK})")
        met.append(seconds <= TIME_MARK * before and megabytes <= MEMORY_MARK[job])
    return all(met)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in MEMORY_MARK:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if holds(sys.argv[1], Path(scratch)) else 1)
