"""Run effop as a user does, and write the files that a test needs."""

import json
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from effop_cli.cli.main import effop

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "tests" / "data"
HOME = ROOT / "sample_corpora" / "home"
NOTES = ROOT / "sample_corpora" / "notes"
PROGRAM = [sys.executable, "-m", "effop_cli"]


def run(*arguments, code=0, stdin=None):
    done = CliRunner().invoke(
        effop, list(map(str, arguments)), stdin, catch_exceptions=False, prog_name="effop"
    )
    assert done.exit_code == code, done.stderr
    return done


def answer(*arguments, stdin=None):
    """Return the JSON object, with what went to standard error under `said`."""
    done = run(*arguments, "--format", "json", stdin=stdin)
    return json.loads(done.stdout, parse_constant=_refuse) | {"said": done.stderr}


def rows(*arguments):
    return answer(*arguments)["rows"]


def column(name, *arguments):
    return [row[name] for row in rows(*arguments)]


def error(*arguments, code=1):
    """Return the one line that a failing command prints."""
    done = run(*arguments, code=code)
    (line,) = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    assert done.stdout == ""
    return line


def tags_by_doc(*arguments):
    names = column("tag", "tags", "--list", *arguments)
    found = {}
    for row in rows("tags", "--list", *arguments, *(f"--tag={name}" for name in names)):
        found.setdefault(row["doc"], set()).add(row["tag"])
    return found


def terms_of(*arguments):
    return set(column("term", "lsa", *arguments, "--min-df", 1, "--show", "term-vectors"))


def spawned(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*PROGRAM, *map(str, arguments)], timeout=120, check=False, **options)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_records(records, path="corpus.jsonl"):
    """Each record is a dictionary, or a text followed by its tags."""
    records = [
        each if isinstance(each, dict) else {"id": f"d{i}", "text": each[0], "tags": each[1:]}
        for i, each in enumerate(records)
    ]
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _refuse(constant):
    raise AssertionError(f"{constant} in JSON")
