"""`fit`: do the slow work once, and save it."""

from pathlib import Path
from typing import Any

from effop_cli.atomic import check_folder
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.model.storage import save_parts
from effop_cli.settings import StrPath
from effop_cli.settings.solver import LsaOptions, solver_settings


def fit(model: Model, folder: StrPath, **options: Any) -> None:
    """Save the model with its concepts, for `load` to open in place of a corpus."""
    check_folder(Path(folder), "model")
    space = ConceptSpace(model, solver_settings(options, LsaOptions))
    save_parts(model.text, model.tags, space.concepts, Path(folder))
    model.listener.notice(f"Saved the model, with {space.rank:,} concepts, in {folder}.")
