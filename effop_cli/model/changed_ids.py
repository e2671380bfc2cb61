"""Which of a model's documents a user means, in adding, removing and checking."""

import csv
import os
from contextlib import suppress
from pathlib import Path

from effop_cli.corpus import limits
from effop_cli.corpus.doc_names import AMBIGUOUS, ambiguous_name
from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.folders import file_name
from effop_cli.corpus.formats import is_document_suffix
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError, counted, listed
from effop_cli.features.corpus_scan import Scan
from effop_cli.model.model import Model
from effop_cli.settings import StrPath

_HEADINGS = ("doc", "id")


def ids_of_added(model: Model, scan: Scan, path: str) -> list[str]:
    """Give new documents the ids that they would have had as part of the model's corpus."""
    ids, id_field = list(scan.catalogue.ids), model.text.settings.id_field or "id"
    has_ids = id_field != "none" and folded(id_field) in scan.fields
    if not has_ids and all(map(_is_number, ids)):  # numbered records go on from the last
        last = max(map(int, filter(_is_number, model.text.catalogue.ids)), default=0)
        return [str(last + int(number)) for number in ids]
    base, root = _folder_of(path), corpus_folder_around(model, path)
    below_root = base.relative_to(root).parts if root else ()
    prefix = "".join(f"{file_name(part)}/" for part in below_root)
    return [prefix + name if prefix and os.path.isfile(base / name) else name for name in ids]


def corpus_folder_around(model: Model, path: str) -> Path | None:
    """Return the folder that the model was read from, known by its name, if `path` lies in it."""
    names = [Path(folder).resolve().name for folder in model.text.folders]
    base = _folder_of(path)
    return next((folder for folder in (base, *base.parents) if folder.name in names), None)


def same_documents(model: Model, scan: Scan, path: str) -> dict[int, int]:
    """Map those of the documents at `path` that the corpus has too, perhaps edited, to its own."""
    new, old, docs = scan.catalogue, model.text.catalogue, model.text.doc_names.ids
    namesakes = [(n, docs[i]) for n, i in enumerate(ids_of_added(model, scan, path)) if i in docs]
    return {
        number: doc
        for number, doc in namesakes
        if new.titles[number] == old.titles[doc] or new.snippets[number] == old.snippets[doc]
    }


def removed_documents(model: Model, file: StrPath) -> list[int]:
    """Read a file with a document on each line, which may be the first cell of a table's row."""
    path, names = os.fspath(file), model.text.doc_names
    if file_type(path) != ".txt" and is_document_suffix(file_type(path)):
        raise InputError(
            f"{path} is a document. `remove` takes a list of documents, one on each line."
        )
    text = TextFile(path, path, model.text.settings.encoding).read("ids", limits.DOCUMENT_SIZE)
    found, unknown = [], []
    for number, line in enumerate(text.split("\n"), 1):
        whole, cell = line.strip(), _first_cell(line)
        doc = names.find(whole)
        doc = names.find(cell) if doc is None else doc
        if doc == AMBIGUOUS:
            raise ambiguous_name(cell, place(path, number))
        if doc is not None:
            found.append(doc)
        elif cell and folded(cell) not in _HEADINGS:
            unknown.append(whole)
    if unknown:
        complaint = f"{path} has {counted(len(unknown), 'id')} that the model lacks"
        model.listener.warning(f"{complaint}: {listed(unknown)}.")
    return found


def _is_number(doc_id: str) -> bool:
    return doc_id.isdecimal() and len(doc_id) < 19  # a longer one is a key, and no count


def _folder_of(path: str) -> Path:
    return Path(os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path)))


def _first_cell(line: str) -> str:
    with suppress(csv.Error, IndexError):
        return next(csv.reader([line.strip().replace("\t", ",").replace(";", ",")]))[0].strip()
    return ""
