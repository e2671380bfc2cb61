"""`fit`: do the slow work once, and save it."""

import os
from pathlib import Path
from typing import Any

from effop_cli.atomic import check_folder, taking_turns
from effop_cli.corpus.formats.memory import Corpus
from effop_cli.corpus.locations import same_file
from effop_cli.errors import InputError, counted
from effop_cli.features.encoder.given_vectors import GivenVectors
from effop_cli.learning.suggester import learned_arrays
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.growth import changed_model
from effop_cli.model.manifest import manifest_bytes
from effop_cli.model.model import Model
from effop_cli.model.storage import save_parts, saved_documents
from effop_cli.settings import StrPath
from effop_cli.settings.checks import refuse_given
from effop_cli.settings.declaration import keywords_of
from effop_cli.settings.solver import LsaOptions, SolverSettings, solver_settings


def fit(
    model: Model,
    folder: StrPath,
    *,
    add: Corpus | None = None,
    remove: StrPath | None = None,
    new_vectors: GivenVectors | None = None,
    **options: Any,
) -> None:
    """Save a model, for `load` to open in place of the corpus.

    Args:
        model: What `load` gave, for a corpus or for a saved model. It is not changed.
        folder: A new or empty folder, or a saved model to replace.
        add: Another corpus to take in. A document with a known id replaces the old one.
        remove: A file that names a document to drop on each line.
        new_vectors: The vectors of the added documents, where the model has `vectors`.
        **options: `rank`, `tol` and `seed`. A saved model remembers those that it was given.

    Example:
        >>> fit(load("corpus"), "model")
        >>> fit(load("model"), "model", add="new-posts")
    """
    path, saved = Path(folder), model.text.saved
    solver_settings(options, LsaOptions)
    given = {keyword: value for keyword, value in options.items() if value is not None}
    settings = solver_settings({**(saved.asked if saved else {}), **given}, LsaOptions)
    if add is None:
        refuse_given({"new_vectors": new_vectors}, ["new_vectors"], "without `add`")
    check_folder(path, "model")
    is_changed = add is not None or remove is not None
    fitted = changed_model(model, add, remove, new_vectors) if is_changed else model
    space = ConceptSpace(fitted, settings)
    learned = {"suggest": learned_arrays(fitted, settings.seed)}
    with taking_turns(path):
        if is_changed:
            _refuse_to_lose_changes(model, path)
        documents_before = saved_documents(path)
        save_parts(fitted.text, fitted.tags, space.concepts, _asked(settings), learned, path)
    size = f"{counted(fitted.summary['documents'], 'document')} and {space.rank:,} concepts"
    if documents_before is None:
        model.listener.notice(f"Saved a model of {size} in {os.fspath(folder)}.")
    else:
        model.listener.notice(
            f"Replaced the model of {counted(documents_before, 'document')} in"
            f" {os.fspath(folder)} with one of {size}."
        )


def _asked(settings: SolverSettings) -> dict[str, Any]:
    return {keyword: getattr(settings, keyword) for keyword in keywords_of(LsaOptions)}


def _refuse_to_lose_changes(model: Model, path: Path) -> None:
    """A model that is written back with other documents must be the one that stands there."""
    saved = model.text.saved
    if saved and same_file(model.paths[0], path) and manifest_bytes(path) != saved.manifest:
        raise InputError(
            f"The model {path} was fitted again after it was opened, and saving would undo that."
            " Run this again."
        )
