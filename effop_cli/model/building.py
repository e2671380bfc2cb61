"""Build the two parts of a model from a corpus."""

import os
from collections.abc import Mapping, Sequence

import numpy as np

from effop_cli.corpus.locations import default_tag_files
from effop_cli.corpus.tag_files import read_tag_file, tag_side_file
from effop_cli.errors import InputError
from effop_cli.features.assignments import Assignments
from effop_cli.features.corpus_scan import Scan, refuse_absent_fields, scan_corpus
from effop_cli.features.counting import CountedShard
from effop_cli.features.term_matrix import TermMatrix, TermShard
from effop_cli.features.tokens import Tokenizer
from effop_cli.features.vocabulary import (
    TermTotals,
    known_counts,
    merge_terms,
    term_totals,
    weighted,
)
from effop_cli.linalg.arrays import Array
from effop_cli.model.tag_part import TagPart
from effop_cli.model.text_part import TextPart
from effop_cli.results import Listener
from effop_cli.settings import TagSettings, TextSettings
from effop_cli.shards.interface import Backend


def build_parts(
    corpus: Sequence[str],
    text: TextSettings,
    tags: TagSettings,
    aliases: Mapping[str, str],
    backend: Backend,
    listener: Listener,
) -> tuple[TextPart, TagPart]:
    tag_files = {tags.tags: list(corpus)} if tags.tags else default_tag_files(corpus)
    tokenizer = Tokenizer.of(text)
    scan = scan_corpus(corpus, text, tags, tokenizer, backend, listener)
    if not len(scan.catalogue.ids):
        advice = " A folder needs .txt, .md, .rst, .html or .jsonl files; name a table directly."
        advice = advice if any(map(os.path.isdir, corpus)) else " There are no records to read."
        raise InputError(f"Found no documents in {', '.join(corpus)}.{advice}")
    refuse_absent_fields(scan, "--text-field", text.text_field)
    if text.id_field not in (None, "none"):
        refuse_absent_fields(scan, "--id-field", [text.id_field or ""])
    if not tag_files:
        refuse_absent_fields(scan, "--tag-field", tags.tag_field)
    text_part = _text_part(scan, text, tokenizer)
    prefixes = {file: [scan.prefixes[path] for path in paths] for file, paths in tag_files.items()}
    return text_part, tag_part(text_part, scan.tags, prefixes, tags, aliases, listener)


def tag_part(
    text: TextPart,
    own: Assignments,
    tag_files: Mapping[str, Sequence[str]],
    settings: TagSettings,
    aliases: Mapping[str, str],
    listener: Listener,
) -> TagPart:
    """Add tag files, each with the id prefixes that it serves, to the documents' `own` tags."""
    parts, unmatched = [own], 0
    for path, prefixes in tag_files.items():
        file = tag_side_file(path, text.settings, settings)
        matched = read_tag_file(file, text.doc_names, prefixes, settings, listener)
        parts.append(Assignments.of(matched.pairs))
        unmatched += matched.unmatched_rows
    sources = (*(["the documents"] if len(own.docs) else []), *tag_files)
    documents = text.matrix.shape[1]
    return TagPart(settings, Assignments.joined(parts), aliases, documents, sources, unmatched)


def _text_part(scan: Scan, settings: TextSettings, tokenizer: Tokenizer) -> TextPart:
    documents = len(scan.catalogue.ids)
    vocabulary, rows, why_empty = merge_terms(scan.shards.map(_totals), documents, settings)
    each = [
        (first, local, vocabulary.weights[local[local >= 0]], settings.weighting)
        for first, local in zip(scan.firsts, rows, strict=True)
    ]
    matrix = TermMatrix(scan.shards.derive(_weighed, each), (len(vocabulary.terms), documents))
    return TextPart(
        settings, tokenizer, vocabulary, matrix, scan.catalogue, scan.skipped, why_empty
    )


def _totals(shard: CountedShard) -> TermTotals:
    return term_totals(shard.counts)


def _weighed(shard: CountedShard, own: tuple[int, Array, Array, str]) -> TermShard:
    first, rows, weights, weighting = own
    matrix = weighted(known_counts(shard.counts, rows), weights, weighting)
    return TermShard(first, rows[rows >= 0].astype(np.int32), matrix)
