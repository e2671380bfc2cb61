"""Split all the cells of one file alike, and speak up where that took a guess."""

from collections.abc import Sequence

from effop_cli.corpus.tags.cells import read_cell
from effop_cli.errors import listed
from effop_cli.results import Listener

# How programs print a missing value. Each is also a tag on some site.
_PERHAPS_NO_VALUE = {"null", "Null", "None", "nan", "NaN", "NA", "nil", "undefined", "-"}
_RECURRING = 0.75  # words recur where at most this share of them are distinct


def split_file_cells(
    cells: Sequence[str], separator: str | None, is_guess: bool, source: str, listener: Listener
) -> list[list[str]]:
    """Return the tags in each of a file's distinct cells."""
    split = [read_cell(cell, separator).names for cell in cells]
    if is_guess and (warning := _separator_warning(cells, split, source)):
        listener.warning(warning)
    in_company = {tag for tags in split if len(tags) > 1 for tag in tags}
    # A true tag would sometimes stand beside another.
    empty = (_PERHAPS_NO_VALUE - in_company).intersection(cells) if in_company else set()
    if empty:
        listener.notice(f"Took {listed(sorted(empty))} in {source} to mean that there are no tags.")
    return [[] if cell in empty else tags for cell, tags in zip(cells, split, strict=True)]


def _separator_warning(
    cells: Sequence[str], split: Sequence[Sequence[str]], source: str
) -> str | None:
    """Warn where another separator than the one that was chosen looks more likely."""
    pairs = list(zip(cells, split, strict=True))
    unsplit = [cell for cell, tags in pairs if list(tags) == [cell] and "," in cell]
    parted = sum(len(tags) > 1 for tags in split)
    if len(unsplit) > parted > 0:
        return (
            f"Commas in {source} do not split tags, as in {listed([min(unsplit)])}, because other"
            " cells use another separator. Use one throughout, or pass `tag_separator`."
        )
    if objects := [cell for cell, tags in pairs if len(tags) > 0 and "{" in tags[0][:2]]:
        return (
            f"Cannot find the names of the tags in {listed([min(objects)])} in {source}."
            " Give each object a 'name', or write a plain list."
        )
    if parted:
        return None
    phrases = [cell for cell in set(cells) if len(cell.split()) > 1]
    words = [word for phrase in phrases for word in phrase.split()]
    recurring = len(set(words)) <= _RECURRING * len(words) or set(words) & set(cells)
    if not phrases or 2 * len(phrases) < len(set(cells)) or not recurring:
        return None
    return (
        f"The tags in {source} look space-separated, as in {listed([min(phrases)])}."
        " Pass `tag_separator=' '` to split them, or `tag_separator='none'` to keep them."
    )
