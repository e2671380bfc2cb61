"""Save and open a model, as docs/models.md describes it. Every released format keeps opening."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any

from effop_cli.atomic import whole_folder
from effop_cli.errors import InputError
from effop_cli.model import stored_parts
from effop_cli.model.array_store import ArrayReader, ArrayWriter
from effop_cli.model.concepts import Concepts
from effop_cli.model.manifest import manifest_bytes, read_manifest, write_manifest
from effop_cli.model.saved import Learned, Saved, fingerprint
from effop_cli.model.tag_part import TagPart
from effop_cli.model.text_part import TextPart
from effop_cli.results import Listener
from effop_cli.shards.interface import Backend

_ARRAYS = re.compile(r"arrays-(\d+)")
# What a file that is missing, cut short or altered makes NumPy, json and the checks raise.
_DAMAGE = (
    OSError, EOFError, LookupError, ValueError, TypeError, AttributeError, ArithmeticError,
    RecursionError, SyntaxError, TokenError,
)  # fmt: skip


def save_parts(
    text: TextPart,
    tags: TagPart,
    concepts: Concepts,
    asked: Mapping[str, Any],
    learned: Learned,
    path: Path,
) -> None:
    """Write the arrays beside the old ones; replacing the manifest then switches to them."""
    with whole_folder(path, "model") as draft:
        old = [entry for entry in path.glob("arrays-*") if _ARRAYS.fullmatch(entry.name)]
        last = max((int(entry.name.removeprefix("arrays-")) for entry in old), default=0)
        folder = f"arrays-{last + 1}"
        arrays = ArrayWriter(draft / folder)
        entries = {
            "text": stored_parts.put_text(text, arrays),
            "concepts": stored_parts.put_concepts(concepts, text, arrays),
            "tags": stored_parts.put_tags(tags, arrays),
            "meaning": text.meaning and stored_parts.put_meaning(text.meaning, arrays),
            "asked": asked,
            "versions": text.saved.versions if text.saved else text.tokenizer.versions,
            "learned": stored_parts.put_learned(learned, arrays),
            "learned_on": fingerprint(tags.matrix),
            "arrays": folder,
            "checksums": arrays.checksums,
        }
        write_manifest(draft, entries)
    for stale in old:
        shutil.rmtree(stale, ignore_errors=True)


def open_parts(path: Path, backend: Backend, listener: Listener) -> tuple[TextPart, TagPart]:
    while True:
        opened = manifest_bytes(path)
        try:
            text, tags = _parts(path, opened, backend)
            break
        except _DAMAGE as error:
            if manifest_bytes(path) != opened:
                continue  # it was fitted again meanwhile, and its old arrays are gone
            raise InputError(
                f"The model {path} is damaged ({type(error).__name__}: {error})."
                " Run 'effop fit' again."
            ) from error
    _warn_of_other_terms(text, listener)
    return text, tags


def saved_documents(path: Path) -> int | None:
    """Count the documents of the model that stands at `path`, if a readable one does."""
    try:
        return len(_arrays(path, read_manifest(path)).get("ids-bounds")) - 1
    except (*_DAMAGE, InputError):
        return None


def _parts(path: Path, opened: bytes, backend: Backend) -> tuple[TextPart, TagPart]:
    manifest = read_manifest(path)
    arrays = _arrays(path, manifest)
    text = stored_parts.get_text(manifest["text"], arrays, backend)
    text.fitted = stored_parts.get_concepts(manifest["concepts"], arrays)
    if manifest.get("meaning"):
        text.meaning = stored_parts.get_meaning(manifest["meaning"], arrays, backend)
    if manifest["format"] == 1:
        text.saved = Saved(manifest=opened)
    else:
        learned = stored_parts.get_learned(manifest["learned"], arrays)
        text.saved = Saved(
            manifest["asked"], manifest["versions"], learned, manifest["learned_on"], opened
        )
    return text, stored_parts.get_tags(manifest["tags"], arrays, text.matrix.shape[1])


def _arrays(path: Path, manifest: Mapping[str, Any]) -> ArrayReader:
    if not _ARRAYS.fullmatch(manifest["arrays"]):
        raise ValueError("the manifest names no folder of arrays")
    return ArrayReader(path / manifest["arrays"], manifest["checksums"])


def _warn_of_other_terms(text: TextPart, listener: Listener) -> None:
    versions = text.saved.versions if text.saved else {}
    if change := text.tokenizer.change_since(versions):
        listener.warning(f"{change} Run 'effop fit' again.")
    elif text.tokenizer.stem and not versions:
        listener.warning(
            "The model does not record the version of its stemmer. If PyStemmer has changed since,"
            " the words of new text may not match its terms. Run 'effop fit' again to be sure."
        )
