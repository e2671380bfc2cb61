"""The one shape that every way of writing tags takes here, and a document's change to them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from effop_cli.editing.rules import Change
from effop_cli.editing.splices import Splice

# Takes each tag's outcome (itself, a new name or None) and the tags to add.
Rewrite = Callable[[Sequence[str | None], Sequence[str]], list[Splice]]


class TagList(NamedTuple):
    """Tags that are written in one place. No tag stands twice among the lists of one `field`.

    `capacity` is the most tags that the place can hold after an addition, or None for any number.
    """

    field: object
    tags: Sequence[str]
    rewrite: Rewrite
    capacity: int | None = None
    is_unclear: bool = False  # and so to be written anew, even if its tags stay


def single_tag(field: object, tag: str, write: Callable[[str], list[Splice]]) -> TagList:
    """Describe a place that is never split, such as a cell under `tag`. `tag` may be empty."""

    def rewrite(outcomes: Sequence[str | None], added: Sequence[str]) -> list[Splice]:
        return write(next(filter(None, (*outcomes, *added)), ""))

    return TagList(field, [tag] if tag else [], rewrite, capacity=1)


def retagged(lists: Sequence[TagList], change: Change) -> tuple[list[Splice], list[str]]:
    """Return the splices for one document, and the new tags for which its lists had no room."""
    tags_of_field: dict[object, list[str]] = defaultdict(list)
    for each in lists:
        tags_of_field[each.field] += each.tags
    outcomes_of = {field: iter(change.outcomes(tags)) for field, tags in tags_of_field.items()}
    splices, waiting = [], list(change.added)
    for each in lists:
        outcomes = [next(outcomes_of[each.field]) for _ in each.tags]
        kept = sum(map(bool, outcomes))
        room = len(waiting) if each.capacity is None else max(each.capacity - kept, 0)
        added, waiting = waiting[:room], waiting[room:]
        if added or each.is_unclear or outcomes != list(each.tags):
            splices += each.rewrite(outcomes, added)
    return splices, waiting
