"""Vectors kept between runs, found by the content of their text. The text itself is not kept."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from effop_cli.linalg.arrays import Array
from effop_cli.results import Listener

# Raise this with any change to the way in which a text becomes a vector.
_VERSION = 1
_STORED_TYPE = np.dtype("<f4")
_SECONDS_TO_WAIT_FOR_ANOTHER_RUN = 60


def content_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("EFFOP_CACHE") or user_cache_path("effop", appauthor=False))


class VectorCache:
    """One SQLite file for each encoder, which runs can share. If it fails, the work goes on."""

    def __init__(self, fingerprint: str, listener: Listener) -> None:
        self._path = cache_folder() / f"vectors-{_VERSION}-{fingerprint}.sqlite"
        self._listener = listener
        self._has_failed = False

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Array]:
        found = {}
        with self._tolerating_failure(), closing(self._connect()) as database:
            for key in keys:
                for (stored,) in database.execute("SELECT vector FROM texts WHERE key = ?", (key,)):
                    found[key] = np.frombuffer(stored, _STORED_TYPE)
        return found

    def put(self, vectors: Mapping[bytes, Array]) -> None:
        rows = [(key, vector.astype(_STORED_TYPE).tobytes()) for key, vector in vectors.items()]
        with self._tolerating_failure(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_ANOTHER_RUN)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS texts (key BLOB PRIMARY KEY, vector BLOB)")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if not self._has_failed:
                self._listener.warning(
                    f"Cannot use the cache {self._path} ({error}), so every run will encode again."
                    " Delete that file, or set EFFOP_CACHE to a folder that you can write in."
                )
            self._has_failed = True
