"""A second corpus, weighted by a model that it does not change."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from scipy import sparse

from effop_cli.corpus import limits
from effop_cli.corpus.doc_names import DocNames
from effop_cli.corpus.locations import tag_files_in
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.features.corpus_scan import scan_corpus
from effop_cli.features.tag_matrix import TagMatrix
from effop_cli.linalg.operators import Sparse
from effop_cli.model.building import with_tag_files
from effop_cli.model.model import Model
from effop_cli.model.tag_part import TagPart
from effop_cli.settings import StrPath
from effop_cli.settings.reading import TextSettings


class NewDocuments(NamedTuple):
    """`rows` is documents × terms, and `tags` reads those that the documents carry."""

    ids: list[str]
    rows: Sparse
    tags: Callable[[], TagMatrix]


def read_new(model: Model, path: StrPath, settings: TextSettings | None = None) -> NewDocuments:
    text, tags = model.text, replace(model.tags.settings, tags=None, min_tag_docs=1)
    scan = scan_corpus(
        [os.fspath(path)],
        settings or text.settings,
        tags,
        text.tokenizer,
        model.backend,
        model.listener,
    )
    parts = [text.weigh(counts) for counts in scan.shards.map(getattr, "counts")]
    rows = sparse.vstack([sparse.csr_array((0, text.matrix.shape[0])), *parts], format="csr")
    ids = list(scan.catalogue.ids)
    own = TagPart(tags, scan.tags, model.tags.aliases, len(ids))
    files = {file: [""] for file in tag_files_in(Path(path))}
    names = DocNames(ids, [os.fspath(path)])
    return NewDocuments(
        ids, rows, lambda: with_tag_files(own, files, names, text.settings, model.listener).matrix
    )


def read_queries(model: Model, path: StrPath) -> tuple[Sequence[str], Sparse]:
    """Read a .txt file with a query on each line, or records with the fields `id` and `text`."""
    settings, name = model.text.settings, os.fspath(path)
    if file_type(name) == ".txt":
        text = TextFile(name, name, settings.encoding).read("queries", limits.DOCUMENT_SIZE)
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        return lines, model.text.weigh_texts(lines)
    new = read_new(model, path, replace(settings, id_field=None, text_field=()))
    return new.ids, new.rows
