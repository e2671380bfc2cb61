"""Files and folders that appear whole or not at all."""

from effop_cli.atomic.files import check_file, whole_file
from effop_cli.atomic.folders import (
    FolderKind,
    check_folder,
    folder_kind,
    taking_turns,
    whole_folder,
)

__all__ = [
    "FolderKind", "check_file", "check_folder", "folder_kind", "taking_turns", "whole_file",
    "whole_folder",
]  # fmt: skip
