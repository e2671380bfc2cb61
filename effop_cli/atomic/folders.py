"""A folder of effop's own, whose files are all written before any is moved into place."""

import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from effop_cli.atomic.drafts import (
    LOCK_SUFFIX,
    PREFIX,
    flush_to_disk,
    naming_the_cause,
    new_draft,
    remove_abandoned_drafts,
    require_writable,
)
from effop_cli.atomic.locks import locked
from effop_cli.errors import InputError

FolderKind = Literal["model", "report", "export"]

MARKER = ".effop-output"

_turns_held: ContextVar[tuple[Path, ...]] = ContextVar("turns_held", default=())


@contextmanager
def whole_folder(path: Path, kind: FolderKind) -> Iterator[Path]:
    """Yield an empty draft whose entries move to `path` once the block has succeeded.

    Subfolders move before files, so a manifest never names data that has not arrived.
    Other entries of an existing folder are kept.
    """
    check_folder(path, kind)
    with taking_turns(path), naming_the_cause(path):
        check_folder(path, kind)  # the writer before us may have made something else of it
        for folder in (path, path.parent):
            remove_abandoned_drafts(folder)
        with new_draft(_home_of_drafts(path)) as draft:
            draft.mkdir()
            (draft / MARKER).write_text(f"{kind}\n", encoding="utf-8")
            yield draft
            _move_into_place(draft, path)


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Wait until no other writer is at work on the folder `path`, and keep others out of it.

    `whole_folder` does this by itself. A caller that changes what it read does it around both.
    """
    folder = Path(os.path.realpath(path))
    with ExitStack() as turn:
        if folder not in _turns_held.get():
            held = None
            # The lock moves into a folder that comes into being while we wait.
            while held != (lock := _turn_lock(folder)):
                turn.close()
                with naming_the_cause(path):
                    turn.enter_context(locked(lock, wait=True))
                held = lock
            turn.callback(_turns_held.reset, _turns_held.set((*_turns_held.get(), folder)))
        yield


def check_folder(path: Path, kind: FolderKind) -> None:
    """Fail now if `whole_folder` would fail later, or would write among a user's own files."""
    with naming_the_cause(path):
        # In this order, as another writer's marker arrives before the rest of its files.
        if path.exists() and not _is_vacant(path) and (found := folder_kind(path)) != kind:
            what = f"is an effop {found}," if found else "exists and is"
            raise InputError(
                f"Will not write to {path}: it {what} not an effop {kind}."
                " Name a new or empty folder."
            )
        require_writable(_home_of_drafts(path))


def folder_kind(path: Path) -> str | None:
    """Say which of effop's outputs a folder is, if any."""
    marker = path / MARKER
    return marker.read_text("utf-8", "replace").strip() if os.path.isfile(marker) else None


def _move_into_place(draft: Path, path: Path) -> None:
    for entry in draft.rglob("*"):
        if entry.is_file():
            flush_to_disk(entry)
    if not path.exists():
        draft.rename(path)
        return
    for entry in sorted(draft.iterdir(), key=lambda e: (e.name != MARKER, e.is_file())):
        entry.replace(path / entry.name)


def _home_of_drafts(path: Path) -> Path:
    return path if path.exists() else path.parent


def _turn_lock(folder: Path) -> Path:
    # The folder's own name may be too long to add to, and on some disks its case does not count.
    digest = zlib.crc32(os.fsencode(folder.name.casefold()))
    return _home_of_drafts(folder) / f"{PREFIX}turn-{digest:08x}{LOCK_SUFFIX}"


def _is_vacant(path: Path) -> bool:
    return path.is_dir() and all(entry.name.startswith(".effop-") for entry in path.iterdir())
