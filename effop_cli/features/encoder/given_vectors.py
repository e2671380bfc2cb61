"""Embeddings that a user has already: rows in the documents' order, or records with ids."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames
from effop_cli.corpus.documents import place
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError, counted, listed
from effop_cli.linalg.arrays import Array, unit_rows
from effop_cli.settings import StrPath

GivenVectors: TypeAlias = StrPath | ArrayLike | Mapping[str, ArrayLike]

# Whitening is cubic in this. The largest encoders have half as many.
MOST_DIMENSIONS = 8192

_VECTOR_FIELDS = ("vector", "embedding")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


class _Record(NamedTuple):
    where: str
    id: str
    vector: Any


def is_file_name(given: GivenVectors) -> bool:
    return isinstance(given, str | os.PathLike)


def read_vectors(given: GivenVectors, names: DocNames, keyword: str) -> Array:
    """Return a unit row for each document. A row of zeros stays, and stands for no vector."""
    if isinstance(given, str | os.PathLike):
        source = os.fspath(given)
        rows = _read_file(source, names, keyword)
    elif isinstance(given, Mapping):
        source = f"`{keyword}`"
        records = (_Record(source, str(name), vector) for name, vector in given.items())
        rows = _in_document_order(records, names, source)
    else:
        source = f"`{keyword}`"
        rows = _numbers(given, source)
    if rows.ndim == 1 and len(names.ids) == 1:  # one query's vector, as its encoder gave it
        rows = rows[None]
    _check(rows, list(names.ids), source)
    largest = np.abs(rows).max(axis=1, keepdims=True)  # so that no square overflows or vanishes
    return unit_rows(rows / np.where(largest > 0, largest, 1))


def _read_file(path: str, names: DocNames, keyword: str) -> Array:
    file, kind = TextFile(path, path, "utf-8"), file_type(path)
    if kind == ".npy":
        return _numbers(_read_npy(path), path)
    if kind in (".jsonl", ".ndjson"):
        return _in_document_order(_json_records(file), names, path)
    if kind in _DELIMITERS:
        return _in_document_order(_table_records(file, _DELIMITERS[kind], names), names, path)
    raise InputError(f"Cannot read {path}: `{keyword}` takes a .npy, .jsonl, .csv or .tsv file.")


def _read_npy(path: str) -> Array:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except Exception as error:  # NumPy passes on whatever its parser of headers raises
        raise InputError(
            f"{path} is no whole array of numbers ({error}). Save one with numpy.save."
        ) from None


def _json_records(file: TextFile) -> Iterator[_Record]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace():
            continue
        where = place(file.name, number)
        try:
            fields = {name.casefold(): value for name, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"{where} is not a JSON object.") from None
        vectors = [fields[name] for name in _VECTOR_FIELDS if name in fields]
        if "id" not in fields or not vectors:
            raise InputError(
                f"{where} needs the fields 'id' and 'vector' (or 'embedding'),"
                f" but has {listed(fields) or 'none'}."
            )
        yield _Record(where, str(fields["id"]), vectors[0])


def _table_records(file: TextFile, delimiter: str, names: DocNames) -> Iterator[_Record]:
    """A row is an id and then its numbers, either one to a cell or as a list in one cell."""
    rows = csv.reader(file.lines(), delimiter=delimiter)
    try:
        for number, (name, *cells) in enumerate(filter(any, rows)):
            is_heading = number == 0 and names.find(name) is None
            if not is_heading:
                numbers = " ".join(cells).strip("[] ")
                separated = numbers.replace(",", " ").split()
                vector = separated if len(cells) == 1 else cells
                yield _Record(place(file.name, rows.line_num), name, vector)
    except csv.Error as error:
        raise InputError(f"Cannot read {place(file.name, rows.line_num)}: {error}.") from None


def _in_document_order(records: Iterable[_Record], names: DocNames, source: str) -> Array:
    vectors: dict[int, Array] = {}
    shape = None
    for where, name, written in records:
        doc = names.find(name)
        if doc is None or doc == AMBIGUOUS:
            fits = "no document" if doc is None else "several documents"
            raise InputError(
                f"{where} has the id {listed([name])}, which fits {fits}."
                f" The ids are {listed(names.ids, 3)}."
            )
        if doc in vectors:
            raise InputError(f"{where} has a second vector for {listed([name])}. Keep one.")
        vectors[doc] = vector = _numbers(written, f"The vector of {listed([name])} in {where}")
        shape = shape or vector.shape
        if vector.ndim != 1 or vector.shape != shape:
            raise InputError(
                f"The vector of {listed([name])} in {where} has the shape {vector.shape}."
                " Every vector must be a flat list with as many numbers as the first."
            )
    if missing := [name for name, doc in names.ids.items() if doc not in vectors]:
        raise InputError(f"{source} has no vector for {listed(missing)}. Every document needs one.")
    return np.array([vectors[doc] for doc in range(len(vectors))])


def _numbers(values: Any, subject: str) -> Array:
    """Single precision stays so, as it takes half the memory."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            return array.astype(np.float32 if array.dtype == np.float32 else float, copy=False)
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f"{subject} must hold only real numbers, in rows of one length.")


def _check(rows: Array, ids: list[str], source: str) -> None:
    if rows.ndim != 2 or len(rows) != len(ids) or not rows.shape[1]:
        advice = " Transpose it." if rows.ndim == 2 and rows.shape[1] == len(ids) else ""
        raise InputError(
            f"{source} has the shape {rows.shape}, but needs a row of numbers for each of"
            f" {counted(len(ids), 'document')}.{advice}"
        )
    if rows.shape[1] > MOST_DIMENSIONS:
        raise InputError(
            f"{source} has {rows.shape[1]:,} numbers for a document,"
            f" which is past the limit of {MOST_DIMENSIONS:,}."
        )
    if broken := [ids[doc] for doc in np.flatnonzero(~np.isfinite(rows).all(axis=1))]:
        raise InputError(
            f"{source} has NaN or infinity in the vector of {listed(broken)}."
            " Give a document that has no vector a row of zeros."
        )
