"""Time and memory on ten times the documents, ten times the tags, and real large tag sets.

Usage: python scale.py {documents,tags,real}; exits 1 where effop falls short.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from harness import DATA, EFFOP, Row, read_jsonl, write_jsonl
from speed import write_corpus
from timing import timed

COPIES = 10
TIME_MARK = 12
MEMORY_MARK = {"documents": 6 * 1024, "tags": 4 * 1024, "ghtopics": 1500, "tib-en": 3000}
MANY_TAGS, THEIR_DOCUMENTS = 30_000, 200_000
COMMANDS_ON_TAGS = [
    "tags",
    "duplicates",
    "tree",
    "cluster",
    "cluster --of docs",
    "spectrum --top 10",
    "report",
]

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


def with_word_tags(docs: list[Row], count: int) -> Iterator[Row]:
    """Tag each document with three of its own words, and with any that no other has yet."""
    rng = np.random.default_rng(0)
    texts = [sorted({w for w in doc["text"].lower().split() if w.isalpha()}) for doc in docs]
    common = Counter(word for text in texts for word in text).most_common(count + 200)[200:]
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


def grows_in_step(command: str, small: Path, large: Path, most_megabytes: int) -> bool:
    before, (seconds, megabytes) = run(command, small)[0], run(command, large)
    print(f"{command}: {seconds / before:.1f} times as long (mark {TIME_MARK})")
    return seconds <= TIME_MARK * before and megabytes <= most_megabytes


def more_documents(small: Path, large: Path) -> bool:
    write_corpus(small)
    write_jsonl(large, grown(read_jsonl(small)))
    met = [grows_in_step(each, small, large, MEMORY_MARK["documents"]) for each in ("lsa", "tags")]
    return all(met)


def more_tags(small: Path, large: Path) -> bool:
    write_corpus(small)
    docs = list(islice(grown(read_jsonl(small)), THEIR_DOCUMENTS))
    write_jsonl(small, with_word_tags(docs, MANY_TAGS // 10))
    write_jsonl(large, with_word_tags(docs, MANY_TAGS))
    return grows_in_step("tags", small, large, MEMORY_MARK["tags"])


def real_tag_sets(corpus: Path, output: Path) -> bool:
    met = []
    for name in ("ghtopics", "tib-en"):
        write_jsonl(corpus, read_jsonl(DATA / name / "docs.jsonl.gz"))
        for number, command in enumerate(COMMANDS_ON_TAGS):
            arguments = [*command.split(), str(corpus), "-q", "-o", f"{output}-{number}"]
            seconds, megabytes = timed([*EFFOP, *arguments])
            print(f"{name}, {command}: {seconds:.0f} s, {megabytes:.0f} MB", flush=True)
            met.append(megabytes <= MEMORY_MARK[name])
    return all(met)


JOBS = {"documents": more_documents, "tags": more_tags, "real": real_tag_sets}

if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if JOBS[sys.argv[1]](Path(scratch, "a.jsonl"), Path(scratch, "b.jsonl")) else 1)
