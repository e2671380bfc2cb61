"""The documents that are checked, with their tags as written. Nothing is encoded."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from effop_cli.corpus.doc_names import DocNames
from effop_cli.corpus.locations import tag_files_in
from effop_cli.features.corpus_scan import Catalogue, scan_corpus
from effop_cli.features.tag_matrix import TagMatrix
from effop_cli.linalg.arrays import Array
from effop_cli.model.building import with_tag_files
from effop_cli.model.model import Model
from effop_cli.model.tag_part import TagPart


class Incoming(NamedTuple):
    """`tags` has had no alias applied. `terms` are all that the text has, however rare."""

    catalogue: Catalogue
    tags: TagMatrix
    terms: set[str]


def read_incoming(model: Model, path: str) -> Incoming:
    text, settings = model.text, replace(model.tags.settings, tags=None, min_tag_docs=1)
    paths = [path]
    scan = scan_corpus(
        paths,
        text.settings,
        settings,
        text.tokenizer,
        model.backend,
        model.listener,
        known_tags=model.tags.raw.spellings,
    )
    ids = list(scan.catalogue.ids)
    files = {file: [""] for file in tag_files_in(Path(path))}
    carried = TagPart(settings, scan.tags, {}, len(ids))
    tags = with_tag_files(carried, files, DocNames(ids, paths), text.settings, model.listener)
    terms = {term for counts in scan.shards.map(getattr, "counts") for term in counts.terms}
    return Incoming(scan.catalogue, tags.matrix, terms)


def established_sizes(model: Model, incoming: Incoming) -> Array:
    """Count each tag's documents, less those that are being checked.

    A hook checks files that are in the corpus already, and a slip must not vouch for itself.
    """
    catalogue, members = model.text.catalogue, model.tags.matrix.members
    checked = set(zip(incoming.catalogue.titles, incoming.catalogue.snippets, strict=True))
    openings = zip(catalogue.titles, catalogue.snippets, strict=True)
    is_established = [not any(opening) or opening not in checked for opening in openings]
    return np.asarray(members @ np.array(is_established, float), int)
