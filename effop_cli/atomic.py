"""Files and folders that appear whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

from effop_cli.errors import InputError

FolderKind = Literal["model", "report", "export"]

MARKER = ".effop-output"


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file that takes the place of `path` once the block has succeeded."""
    with _writing(path):
        if _is_device(path):
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(_draft_name())
        try:
            with draft.open("x", encoding="utf-8", newline="") as stream:
                yield stream
            _flush(draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: Path, kind: FolderKind) -> Iterator[Path]:
    """Yield an empty draft whose entries move to `path` once the block has succeeded.

    Subfolders move before files, so a manifest never names data that has not arrived.
    Other entries of an existing folder are kept.
    """
    check_folder(path, kind)
    with _writing(path):
        draft = (path if path.exists() else path.parent) / _draft_name()
        try:
            draft.mkdir()
            (draft / MARKER).write_text(f"{kind}\n", encoding="utf-8")
            yield draft
            for entry in draft.rglob("*"):
                if entry.is_file():
                    _flush(entry)
            if not path.exists():
                draft.rename(path)
                return
            for entry in sorted(draft.iterdir(), key=lambda e: (e.name != MARKER, e.is_file())):
                entry.replace(path / entry.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def check_file(path: Path) -> None:
    """Fail now if `whole_file` would fail later."""
    with _writing(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file.")
        if not _is_device(path):
            tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()


def check_folder(path: Path, kind: FolderKind) -> None:
    """Fail now if `whole_folder` would fail later, or would write among a user's own files."""
    with _writing(path):
        if path.exists() and folder_kind(path) != kind and not _is_vacant(path):
            raise InputError(
                f"Will not write to {path}: it exists and is not an effop {kind}."
                " Name a new or empty folder."
            )
        tempfile.TemporaryFile(dir=path if path.exists() else path.parent).close()


def folder_kind(path: Path) -> str | None:
    """Say which of effop's outputs a folder is, if any."""
    marker = path / MARKER
    return marker.read_text("utf-8", "replace").strip() if os.path.isfile(marker) else None


def _is_vacant(path: Path) -> bool:
    return path.is_dir() and all(entry.name.startswith(".effop-") for entry in path.iterdir())


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _draft_name() -> str:
    # Hidden, so that a draft left by a killed run is never read as corpus.
    return f".effop-draft-{secrets.token_hex(6)}"


def _flush(path: Path) -> None:
    with path.open("rb+") as stream:
        os.fsync(stream.fileno())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
