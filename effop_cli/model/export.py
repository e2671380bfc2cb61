"""W and T in Matrix Market form, for other programs."""

import re
from collections.abc import Iterable
from pathlib import Path

from effop_cli.atomic import whole_folder
from effop_cli.model.model import Model
from effop_cli.settings import StrPath

_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def export(model: Model, folder: StrPath) -> None:
    """Write terms.mtx (W) and tags.mtx (0/1), and their names in terms, tags and docs.txt."""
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


def _write_names(path: Path, names: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(
            _LINE_BREAK.sub(lambda m: ascii(m[0])[1:-1], name) + "\n" for name in names
        )
