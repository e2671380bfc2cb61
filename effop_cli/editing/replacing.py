"""The steps of replacing one file, which is whole, old or new, at every moment."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from effop_cli.errors import InputError


class FileEdit(NamedTuple):
    """`name` is the file as the user would call it, and `path` is where any links lead."""

    name: str
    path: Path
    before: bytes
    after: bytes


def write_draft(edit: FileEdit, draft: Path) -> None:
    """Write the new content beside the file, with the file's owner, mode and attributes."""
    try:
        draft.unlink(missing_ok=True)
        write_durably(draft, edit.after)
        if sys.platform != "win32":
            original = edit.path.stat()
            with suppress(PermissionError):
                os.chown(draft, -1, original.st_gid)
                os.chown(draft, original.st_uid, -1)  # which only an administrator may do
        shutil.copystat(edit.path, draft)
        os.utime(draft)  # site generators and sync tools go by the time of the last change
    except OSError as error:
        raise InputError(f"Cannot write {edit.name}: {error.strerror or error}.") from error


def refuse_if_changed(edit: FileEdit) -> None:
    if content_of(edit.path) != edit.before:
        raise InputError(f"{edit.name} changed while effop was working. Run the command again.")


def put_in_place(edit: FileEdit, draft: Path) -> None:
    refuse_if_changed(edit)
    try:
        os.replace(draft, edit.path)
    except OSError as error:
        raise InputError(f"Cannot replace {edit.name}: {error.strerror or error}.") from error


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_durably(path: Path, content: bytes) -> None:
    """Create a file that only its owner can read, and see that the disk has all of it."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    if path.read_bytes() != content:
        raise OSError("the disk did not keep what was written")


def flush_folders(folders: Sequence[Path]) -> None:
    """Make new and renamed entries outlast a power cut. Windows has no such step."""
    if sys.platform == "win32":
        return
    for folder in dict.fromkeys(folders):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
