"""Files with two tags to a row: aliases, and pairs to keep apart."""

from effop_cli.corpus.documents import composed, folded, place
from effop_cli.corpus.sheets import HEADER_WITHIN, SheetRow
from effop_cli.corpus.tags.names import unguarded
from effop_cli.corpus.tags.sheets import best_sheet
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import InputError, listed

_HEADERS = (("alias", "canonical"), ("tag", "other"))


def read_pairs(file: TextFile) -> list[tuple[str, str]]:
    """Read the first two columns, or the two named ones. A row that starts `# ` is a comment."""

    def rows_with_pairs(rows: list[SheetRow]) -> float:
        return sum(len(row.cells) > 1 for row in rows if not is_comment(row))

    rows = [row for row in best_sheet(file, rows_with_pairs).rows if not is_comment(row)]
    columns = [0, 1]
    for number, row in enumerate(rows[:HEADER_WITHIN]):
        headings = [folded(cell) for cell in row.cells]
        if header := next((h for h in _HEADERS if set(h) <= set(headings)), None):
            columns, rows = [headings.index(name) for name in header], rows[number + 1 :]
            break
    pairs = []
    for row in rows:
        one, other = (unguarded(composed(row.cell(column))) for column in columns)
        if not (one and other):
            raise InputError(f"{place(file.name, row.line)} needs two tags, as in: bicycle,bike")
        pairs.append((one, other))
    return pairs


def read_aliases(file: TextFile) -> dict[str, str]:
    """Map each folded alias to the spelling at the end of its chain."""
    targets: dict[str, str] = {}
    for alias, canonical in read_pairs(file):
        if folded(targets.setdefault(folded(alias), canonical)) != folded(canonical):
            both = listed([targets[folded(alias)], canonical])
            raise InputError(
                f"{file.name} merges {listed([alias])} into both {both}. Keep one row."
            )
    resolved: dict[str, str] = {}
    for alias, name in targets.items():
        chain = {alias: None}
        while (key := folded(name)) in targets and key not in resolved:
            if folded(targets[key]) == key:  # a row that only sets the spelling
                name = targets[key]
                break
            if key in chain:
                raise InputError(f"{file.name} has a cycle through {listed(chain)}. Remove a row.")
            chain[key] = None
            name = targets[key]
        resolved.update(dict.fromkeys(chain, resolved.get(key, name)))
    return resolved


def is_comment(row: SheetRow) -> bool:
    return row.cells[0] == "#" or row.cells[0].startswith("# ")
