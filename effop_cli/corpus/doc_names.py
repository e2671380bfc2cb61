"""The names by which a user may call a document."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from effop_cli.corpus.documents import as_typed, composed
from effop_cli.corpus.folders import file_name
from effop_cli.corpus.formats import is_document_suffix
from effop_cli.corpus.tags.names import unguarded
from effop_cli.errors import InputError, listed

AMBIGUOUS = -1


class DocNames:
    """Finds a document by id, with either slash, without its extension, or by its file name."""

    def __init__(self, ids: Iterable[str], folders: Sequence[str] = ()) -> None:
        """A path may also lead through one of the corpus's `folders`."""
        self._folders = [f"/{file_name(Path(folder).resolve().name)}/" for folder in folders]
        self._ids = ids

    @cached_property
    def ids(self) -> dict[str, int]:
        return {doc_id: number for number, doc_id in enumerate(self._ids)}

    def find(self, name: str, prefixes: Sequence[str] = ("",)) -> int | None:
        """Return the document's number, `AMBIGUOUS` where several fit, or None."""
        name = composed(name)
        if name in self.ids and tuple(prefixes) == ("",):
            return self.ids[name]
        path = _as_path(name).removeprefix("./")
        forms = [prefix + form for prefix in (*prefixes, "") for form in (name, path)]
        through = [f"/{path}".rpartition(folder) for folder in self._folders]
        forms += [prefix + rest for _, folder, rest in through if folder for prefix in prefixes]
        forms += [prefix + unguarded(name) for prefix in prefixes]
        if path.endswith(".0") and path[:-2].isdigit():  # a spreadsheet took the id for a float
            forms += [prefix + path[:-2] for prefix in prefixes]
        for table in (self.ids, *self._short_forms):
            for form in forms:
                if form in table:
                    return table[form]
        return None

    @cached_property
    def _short_forms(self) -> tuple[dict[str, int], dict[str, int]]:
        paths: dict[str, int] = {}
        file_names: dict[str, int] = {}
        for doc_id, number in self.ids.items():
            path = _as_path(doc_id)
            stem, dot, suffix = path.rpartition(".")
            forms = {path, stem} if is_document_suffix(dot + suffix) else {path}
            for form in forms - {doc_id}:
                paths[form] = AMBIGUOUS if form in paths else number
            for form in {form.rpartition("/")[2] for form in forms} - {doc_id}:
                file_names[form] = AMBIGUOUS if form in file_names else number
        return paths, file_names


def ambiguous_name(name: str, where: str = "") -> InputError:
    """Refuse a name that fits several documents. `where` is its place in a file, if any."""
    cause = f"{listed([name])} fits several documents. Give its whole id, with any extension."
    return InputError(f"{where}: {cause}" if where else cause)


def _as_path(name: str) -> str:
    return as_typed(name).replace("\\", "/")
