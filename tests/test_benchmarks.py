"""The benchmarks run to their end on a small made-up corpus, where the right answer is easy."""

import gzip
import importlib
import json
import re
import subprocess

import numpy as np
import pytest

from command import ROOT, run, write

SCRIPTS = sorted(path.stem for path in (ROOT / "benchmarks").glob("*.py"))
TOPICS, DOCUMENTS = 12, 360


def documents():
    """Tag `n` has words of its own and of its group, `n // 3`, whose tags it often meets."""
    rng = np.random.default_rng(0)
    for number in range(DOCUMENTS):
        topic = number % TOPICS
        tags = {topic, topic // 3 * 3 + rng.integers(3)} if number % 5 < 3 else {topic}
        words = [f"own{tag}x{word}" for tag in tags for word in rng.integers(40, size=10)]
        words += [f"group{topic // 3}x{word}" for word in rng.integers(10, size=5)]
        yield {"id": f"d{number}", "text": " ".join(words), "tags": [f"t{tag}" for tag in tags]}


@pytest.fixture
def benchmark(monkeypatch, tmp_path):
    """Import a script, with the corpus `small` as its data and effop run in this process."""
    docs = list(documents())
    lines = "".join(json.dumps(doc) + "\n" for doc in docs).encode()
    for name in ("docs", "background"):
        write(f"small/{name}.jsonl.gz", gzip.compress(lines))
    write("small/queries.jsonl", json.dumps(docs[0] | {"id": "q"}))
    relevant = [f"q,{doc['id']},1" for doc in docs if "t0" in doc["tags"]]
    write("small/qrels.csv", "\n".join(["query_id,doc_id,relevance", *relevant]))
    write("small/groups.csv", "tag,group\n" + "".join(f"t{n},{n // 3}\n" for n in range(TOPICS)))
    write("small/pairs.csv", "a,b,similarity\nd4,d64,1\nd4,d9,0\nd9,d69,1\nd3,d9,0\n")

    def in_this_process(argv, **_):
        return subprocess.CompletedProcess(argv, 0, run(*argv[1:]).stdout, "")

    def imported(name):
        module = importlib.import_module(name)
        for each in {"harness", name}:
            monkeypatch.setattr(importlib.import_module(each), "DATA", tmp_path, raising=False)
        monkeypatch.setattr(subprocess, "run", in_this_process)
        return module

    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.delenv("EFFOP", raising=False)
    return imported


def test_every_script_imports_and_the_manual_names_only_those(benchmark):
    assert all(benchmark(name).__doc__ for name in SCRIPTS)
    manual = (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    assert set(re.findall(r"python (\w+)\.py", manual)) <= set(SCRIPTS)


@pytest.mark.parametrize(
    "task", ["related", "duplicates", "clusters", "guided", "suggest", "retrieval", "ratings"]
)
def test_a_task_of_quality_finds_what_is_planted(benchmark, task):
    scores = benchmark("quality").TASKS[task].measure("small")
    assert 0.5 < scores["effop"] <= 1
    assert len(scores) > 1


def test_the_scripts_for_suggestions_print_their_scores(benchmark, capsys):
    benchmark("audit").holds("small")
    benchmark("suggestions").holds("small")
    printed = capsys.readouterr().out
    assert "small, wrong: effop" in printed
    assert float(re.search(r"P@1 ([\d.]+)", printed)[1]) > 0.9


def test_the_check_of_accuracy_holds(benchmark, monkeypatch, tmp_path):
    speed = benchmark("speed")
    for name, value in {"PARTS": ["small/docs"], "RANK": 50, "TERMS_MARK": 400}.items():
        monkeypatch.setattr(speed, name, value)
    speed.write_corpus(tmp_path / "corpus.jsonl")
    assert speed.accuracy(tmp_path / "corpus.jsonl")
