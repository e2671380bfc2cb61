"""Drafts, locks and the causes of failure."""

import errno
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from command import snapshot, write
from effop_cli import InputError
from effop_cli.atomic import check_file, check_folder, taking_turns, whole_file, whole_folder

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX descriptors and locks")


def drafts():
    return list(Path().rglob(".effop-draft-*"))


def write_file(path, text="new"):
    with whole_file(Path(path)) as stream:
        stream.write(text)


def write_folder(path, kind="export"):
    with whole_folder(Path(path), kind) as draft:
        write(draft / "a.txt", "new")


def python(script, **options):
    start = "import os, pathlib; from effop_cli.atomic import *; out = pathlib.Path('out')\n"
    subprocess.run([sys.executable, "-c", start + script], check=True, **options)


@pytest.mark.parametrize(
    ("block", "again"),
    [("whole_file(out)", write_file), ("whole_folder(out, 'export')", write_folder)],
)
def test_the_next_run_removes_what_a_killed_one_left(block, again):
    python(f"with {block}: os._exit(0)")
    assert drafts()
    assert not Path("out").exists()
    again("another")
    assert not drafts()


def test_a_draft_in_use_is_left_alone():
    with whole_file(Path("slow.txt")) as stream:
        stream.write("whole")
        write_folder("quick")
    assert Path("slow.txt").read_text() == "whole"


def test_writers_of_one_folder_take_turns():
    def count_up(_):
        folder = Path("out")
        with taking_turns(folder):
            count = int((folder / "count").read_text()) if folder.exists() else 0
            with whole_folder(folder, "export") as draft:
                write(draft / "count", str(count + 1))

    with ThreadPoolExecutor(6) as writers:
        list(writers.map(count_up, range(12)))
    assert snapshot(".") == {"out/.effop-output": b"export\n", "out/count": b"12"}


def test_a_writer_that_waited_is_told_what_the_folder_has_become(monkeypatch):
    is_waiting = threading.Event()
    monkeypatch.setattr("effop_cli.atomic.locks.time.sleep", lambda seconds: is_waiting.set())
    with ThreadPoolExecutor(1) as other:
        with whole_folder(Path("out"), "model") as draft:
            write(draft / "a.txt", "first")
            late = other.submit(write_folder, "out", "report")
            assert is_waiting.wait(60)
        with pytest.raises(InputError, match="is an effop model, not an effop report"):
            late.result()


@posix_only
def test_a_disk_without_locks_is_written_to_and_keeps_its_drafts(monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    perhaps_in_use = write(".effop-draft-0123", "")
    write_folder("out")
    assert drafts() == [perhaps_in_use]
    assert Path("out/a.txt").read_text() == "new"


@pytest.mark.parametrize("writer", [write_file, write_folder])
@pytest.mark.parametrize(
    ("number", "cause"), [(errno.ENOSPC, "the disk is full"), (errno.ENOENT, "No such file")]
)
def test_a_failure_gets_its_true_cause(writer, number, cause, monkeypatch):
    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match=f"Cannot write out: {cause}"):
        writer("out")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("check", [check_file, lambda path: check_folder(path, "model")])
def test_an_unwritable_folder_is_tried_once(check, monkeypatch):
    tries = []

    def refuse(*arguments, **keywords):
        tries.append(arguments)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(InputError, match="Permission denied"):
        check(Path("out"))
    assert len(tries) == 1


@posix_only
@pytest.mark.parametrize("mode", ["a", "w"])
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_a_redirected_descriptor_keeps_the_lines_before_and_after(name, mode):
    Path("link").symlink_to("/dev/stdout")
    with open("log", mode) as log:
        print("before", file=log, flush=True)
        python(f"with whole_file(pathlib.Path('{name}')) as f: f.write('result\\n')", stdout=log)
        print("after", file=log)
    assert Path("log").read_text() == "before\nresult\nafter\n"
