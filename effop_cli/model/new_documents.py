"""A second corpus, weighted by a model that it does not change."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scipy import sparse

from effop_cli.corpus import limits
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.features.corpus_scan import scan_corpus
from effop_cli.features.tag_matrix import TagMatrix, tag_matrix
from effop_cli.linalg.operators import Sparse
from effop_cli.model.model import Model
from effop_cli.settings import StrPath, TextSettings


class NewDocuments(NamedTuple):
    """`rows` is documents × terms, and `tags` are those that the documents themselves carry."""

    ids: list[str]
    rows: Sparse
    tags: TagMatrix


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
    return NewDocuments(ids, rows, tag_matrix(scan.tags, len(ids), model.tags.aliases, tags))


def read_queries(model: Model, path: StrPath) -> tuple[Sequence[str], Sparse]:
    """Read a .txt file with a query on each line, or records with the fields `id` and `text`."""
    settings, name = model.text.settings, os.fspath(path)
    if file_type(name) == ".txt":
        text = TextFile(name, name, settings.encoding).read("queries", limits.DOCUMENT_SIZE)
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        return lines, model.text.weigh_texts(lines)
    new = read_new(model, path, replace(settings, id_field=None, text_field=()))
    return new.ids, new.rows
