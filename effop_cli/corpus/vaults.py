"""Tell the folders of Obsidian and Logseq, in which hashtags are tags."""

import os
from pathlib import Path

_MARKS = (".obsidian", "logseq/config.edn")


class Vaults:
    """Remembers each folder that it has looked at."""

    def __init__(self) -> None:
        self._known: dict[str, bool] = {}

    def hold(self, path: str) -> bool:
        """Whether a file lies in a vault, at any depth."""
        unknown, folder = [], os.path.dirname(os.path.abspath(path))
        while folder not in self._known and not _is_vault(folder):
            unknown.append(folder)
            if folder == os.path.dirname(folder):
                self._known[folder] = False
            folder = os.path.dirname(folder)
        answer = self._known.setdefault(folder, True)
        self._known.update(dict.fromkeys(unknown, answer))
        return answer


def is_logseq_own_folder(folder: str) -> bool:
    """Logseq keeps old copies of the pages beside its settings."""
    return Path(folder).name == "logseq" and os.path.isfile(Path(folder, "config.edn"))


def _is_vault(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _MARKS)
