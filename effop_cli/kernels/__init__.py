"""The few compiled loops, each beside a plain twin that serves where there is no compiler."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_EXTENSION = f"{__name__}._compiled"

compiled: ModuleType | None = import_module(_EXTENSION) if find_spec(_EXTENSION) else None
vector_bytes: int = compiled.widest_vector() if compiled else 0


def in_use() -> str:
    """Say which loops run, for `effop --version`."""
    return f"compiled kernels, {8 * vector_bytes}-bit vectors" if compiled else "plain kernels"
