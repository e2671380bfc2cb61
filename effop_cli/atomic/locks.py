"""Locks between processes. The system lifts one when its holder ends, so none is ever stale."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

    def _remove_and_unlock(file: BinaryIO) -> None:
        file.close()
        with suppress(OSError):  # it stays while a waiting process has it open
            os.unlink(file.name)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _remove_and_unlock(file: BinaryIO) -> None:
        with file, suppress(OSError):
            os.unlink(file.name)


_HELD_BY_ANOTHER = (errno.EAGAIN, errno.EACCES)  # on POSIX, and on Windows
_SECONDS_BETWEEN_TRIES = 0.05


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[bool]:
    """Lock a file that exists only for the block, and yield whether that succeeded.

    It fails if another holds the lock and `wait` is false, and on a disk that has no locks.
    """
    while True:
        with path.open("ab") as file:
            refusal = _refusal(file)
            if refusal in _HELD_BY_ANOTHER:
                if not wait:
                    yield False
                    return
            elif _still_has_its_name(file):  # or else its last holder has just removed it
                try:
                    yield refusal is None
                finally:
                    _remove_and_unlock(file)
                return
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _refusal(file: BinaryIO) -> int | None:
    try:
        _lock(file)
    except OSError as error:
        return error.errno
    return None


def _still_has_its_name(file: BinaryIO) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), os.stat(file.name))
    except FileNotFoundError:
        return False
