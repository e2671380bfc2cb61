"""The saved-model format, described in docs/models.md. Every released version must keep opening."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from scipy import sparse

from effop_cli.atomic import whole_folder
from effop_cli.corpus.locations import MANIFEST
from effop_cli.errors import InputError
from effop_cli.features.assignments import Assignments
from effop_cli.features.corpus_scan import Catalogue
from effop_cli.features.strings import Strings
from effop_cli.features.term_matrix import TermMatrix, TermShard
from effop_cli.features.tokens import Tokenizer
from effop_cli.features.vocabulary import Vocabulary
from effop_cli.linalg.eigenpairs import Eigenpairs
from effop_cli.model.array_store import ArrayReader, ArrayWriter
from effop_cli.model.tag_part import TagPart
from effop_cli.model.text_part import Concepts, TextPart
from effop_cli.settings.declaration import updated
from effop_cli.settings.reading import TagSettings, TextSettings
from effop_cli.shards.interface import Backend

FORMAT = 1

_ARRAYS = re.compile(r"arrays-(\d+)")
_DAMAGE = (OSError, EOFError, LookupError, ValueError, TypeError, AttributeError, RecursionError)
_BROKEN_HEADER = (SyntaxError, TokenError)


def save_parts(text: TextPart, tags: TagPart, concepts: Concepts, path: Path) -> None:
    """Write the arrays beside the old ones; replacing the manifest then switches to them."""
    with whole_folder(path, "model") as draft:
        old = [entry for entry in path.glob("arrays-*") if _ARRAYS.fullmatch(entry.name)]
        folder = f"arrays-{1 + max((int(entry.name[7:]) for entry in old), default=0)}"
        arrays = ArrayWriter(draft / folder)
        manifest = {
            "format": FORMAT,
            "text": _put_text(text, arrays),
            "concepts": _put_concepts(concepts, text, arrays),
            "tags": _put_tags(tags, arrays),
            "arrays": folder,
            "checksums": arrays.checksums,
        }
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    for stale in [*old, *path.glob(".effop-draft-*")]:
        shutil.rmtree(stale, ignore_errors=True)


def open_parts(path: Path, backend: Backend) -> tuple[TextPart, TagPart]:
    try:
        manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > FORMAT:
            raise InputError(
                f"The model {path} has format {manifest['format']}, and this effop reads up to"
                f" {FORMAT}. Upgrade effop, or run 'effop fit' again."
            )
        if not _ARRAYS.fullmatch(manifest["arrays"]):
            raise ValueError("the manifest names no folder of arrays")
        arrays = ArrayReader(path / manifest["arrays"], manifest["checksums"])
        text = _get_text(manifest["text"], arrays, backend)
        text.fitted = _get_concepts(manifest["concepts"], arrays)
        return text, _get_tags(manifest["tags"], arrays, text.matrix.shape[1])
    except (*_DAMAGE, *_BROKEN_HEADER) as error:
        raise InputError(
            f"The model {path} is damaged ({type(error).__name__}: {error}). Run 'effop fit' again."
        ) from error


def _put_text(text: TextPart, arrays: ArrayWriter) -> dict[str, Any]:
    arrays.put_strings("terms", text.vocabulary.terms)
    arrays.put("term-weights", text.vocabulary.weights)
    arrays.put_strings("ids", text.catalogue.ids)
    arrays.put_strings("titles", text.catalogue.titles)
    arrays.put_strings("snippets", text.catalogue.snippets)
    # Shards lie end to end in a few files, as each mapped file holds a descriptor open.
    shards: list[TermShard] = list(text.matrix.shards.map(_itself))
    arrays.put("shard-terms", np.concatenate([shard.terms for shard in shards]))
    for part in ("data", "indices", "indptr"):
        arrays.put(f"shard-{part}", np.concatenate([getattr(s.matrix, part) for s in shards]))
    arrays.put("shard-sizes", np.array([(*s.matrix.shape, s.matrix.nnz) for s in shards], np.int64))
    return {
        "settings": asdict(text.settings),
        "stop_words": sorted(text.tokenizer.stop_words),
        "stem": text.tokenizer.stem,
        "skipped": text.skipped,
    }


def _get_text(entry: dict[str, Any], arrays: ArrayReader, backend: Backend) -> TextPart:
    vocabulary = Vocabulary(arrays.get_strings("terms"), arrays.get("term-weights"))
    catalogue = Catalogue(*map(arrays.get_strings, ("ids", "titles", "snippets")))
    docs, terms, cells = arrays.get("shard-sizes").T
    lengths = {"terms": terms, "data": cells, "indices": cells, "indptr": docs + 1}
    parts = [
        np.split(arrays.get(f"shard-{n}"), np.cumsum(each)[:-1]) for n, each in lengths.items()
    ]
    shards, first = [], 0
    for local_terms, data, indices, indptr in zip(*parts, strict=True):
        # The constructor would copy a slice of a mapped file, so the arrays are set afterwards.
        matrix = sparse.csr_array((len(indptr) - 1, len(local_terms)))
        matrix.data, matrix.indices, matrix.indptr = data, indices, indptr
        sparse.csr_array((data, indices, indptr), shape=matrix.shape).check_format()
        shards.append(TermShard(first, local_terms, matrix))
        first += matrix.shape[0]
    return TextPart(
        updated(TextSettings(), entry["settings"]),
        Tokenizer(frozenset(entry["stop_words"]), entry["stem"]),
        vocabulary,
        TermMatrix(backend.hold(shards), (len(vocabulary.terms), len(catalogue.ids))),
        catalogue,
        int(entry["skipped"]),
    )


def _put_concepts(concepts: Concepts, text: TextPart, arrays: ArrayWriter) -> dict[str, Any]:
    arrays.put("eigenvalues", concepts.pairs.values)
    arrays.put("term-vectors", concepts.pairs.vectors)
    arrays.put("doc-lengths", text.projected_lengths(concepts))
    solved_for = {"rank": concepts.rank, "tol": concepts.tol, "seed": concepts.seed}
    return solved_for | {"residual": concepts.pairs.residual}


def _get_concepts(entry: dict[str, Any], arrays: ArrayReader) -> Concepts:
    pairs = Eigenpairs(
        arrays.get("eigenvalues"), arrays.get("term-vectors"), float(entry["residual"])
    )
    solved_for = int(entry["rank"]), float(entry["tol"]), int(entry["seed"])
    return Concepts(pairs, *solved_for, arrays.get("doc-lengths"))


def _put_tags(tags: TagPart, arrays: ArrayWriter) -> dict[str, Any]:
    arrays.put_strings("tag-spellings", Strings.of(tags.raw.spellings))
    arrays.put("tag-docs", tags.raw.docs)
    arrays.put("tag-labels", tags.raw.labels)
    return {
        "settings": asdict(tags.settings),
        "aliases": tags.aliases,
        "sources": tags.sources,
        "unmatched_rows": tags.unmatched_rows,
    }


def _get_tags(entry: dict[str, Any], arrays: ArrayReader, documents: int) -> TagPart:
    spellings = list(arrays.get_strings("tag-spellings"))
    return TagPart(
        updated(TagSettings(), entry["settings"]),
        Assignments(spellings, arrays.get("tag-docs"), arrays.get("tag-labels")),
        dict(entry["aliases"]),
        documents,
        tuple(entry["sources"]),
        int(entry["unmatched_rows"]),
    )


def _itself(shard: TermShard) -> TermShard:
    return shard
