"""W and T in Matrix Market form, for other programs."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from effop_cli.atomic import whole_folder
from effop_cli.model.model import Model
from effop_cli.settings import StrPath

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def export(model: Model, folder: StrPath) -> None:
    """Write a model's matrices for other programs.

    Args:
        model: What `load` gave.
        folder: A new or empty folder, or an earlier export. It gets terms.mtx (the weighted text)
            and tags.mtx (0 or 1), with the names of their rows and columns in terms.txt, tags.txt
            and docs.txt. A model with embeddings adds vectors.npy, with a row for each document.

    Example:
        >>> export(load("corpus"), "matrices")
    """
    from scipy.io import mmwrite

    text, tags = model.text, model.tags.matrix
    text.require_terms()
    with whole_folder(Path(folder), "export") as draft:
        for name, matrix in (("terms", text.matrix.documents().T), ("tags", tags.members)):
            with (draft / f"{name}.mtx").open("wb") as stream:
                mmwrite(stream, matrix, symmetry="general")
        _write_names(draft / "terms.txt", text.vocabulary.terms)
        _write_names(draft / "tags.txt", tags.names)
        _write_names(draft / "docs.txt", text.catalogue.ids)
        if model.meaning:
            np.save(draft / "vectors.npy", model.meaning.vectors)


def _write_names(path: Path, names: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(
            _LINE_BREAK.sub(lambda m: ascii(m[0])[1:-1], name) + "\n" for name in names
        )
