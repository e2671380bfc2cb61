"""How long single commands take: the median of seven runs, or one run of the slower ones.

Usage: python latency.py
"""

import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import DATA, EFFOP
from speed import write_corpus

SAMPLE = str(Path(__file__).resolve().parents[1] / "sample_corpora" / "home")
REAL = [("tags", "se-cooking"), ("spectrum", "reuters"), ("spectrum", "se-cooking")]


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([*EFFOP, *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder, "corpus.jsonl"), str(Path(folder, "model"))
        write_corpus(corpus)
        print(f"fit, once: {seconds('fit', str(corpus), '-o', model):.1f} s")
        commands = {
            "--help": ["--help"],
            "lsa on the sample": ["lsa", SAMPLE, "--format", "table"],
            "tags on the sample": ["tags", SAMPLE, "--format", "table"],
            "similar on the model": ["similar", model, "--text", "how to proof sourdough"],
        }
        for name, arguments in commands.items():
            print(f"{name}: {median(seconds(*arguments) for _ in range(7)):.2f} s")
    for command, name in REAL:
        taken = seconds(command, str(DATA / name / "docs.jsonl.gz"))
        print(f"{command} on {name}, once: {taken:.1f} s")
