"""The errors that effop raises. Each says what failed, where, and what to try."""

from collections.abc import Iterable
from difflib import get_close_matches


class EffopError(Exception):
    """The base of every error that effop raises on purpose. Its text is fit to show a user.

    Example:
        >>> try:
        ...     model = load("corpus")
        ... except EffopError as error:
        ...     print(error)
    """

    exit_code = 1


class InputError(EffopError):
    """A corpus, tag file, model or output path cannot be used, as in `load("no-such-folder")`."""


class UsageError(EffopError, ValueError):
    """An option is out of range, or does not go with the others, as in `lsa(model, rank=0)`."""

    exit_code = 2


class NumericalError(EffopError):
    """The mathematics has no answer here, or a solver did not reach its tolerance.

    For example, `effective_operator([[2, 1], [1, 2]], [0], lambda_=2)` asks for a value on a pole.
    """

    exit_code = 3


def missing_extra(purpose: str, extra: str) -> EffopError:
    return EffopError(
        f"{purpose} needs the '{extra}' extra. In a clone of effop, run: pip install '.[{extra}]'"
    )


def unknown_name(kind: str, name: str, known: Iterable[str], otherwise: str) -> InputError:
    """Refuse a name, offering the nearest known ones or else the advice `otherwise`."""
    spellings = {each.casefold(): each for each in known}
    nearest = [spellings[each] for each in get_close_matches(name.casefold(), spellings)]
    advice = f"Did you mean {listed(nearest)}?" if nearest else otherwise
    return InputError(f"There is no {kind} {listed([name])}. {advice}")


def listed(names: Iterable[str], most: int = 5) -> str:
    """Quote the first few names, each cut to a length that suits a message."""
    every = list(names)
    shown = ", ".join(f"'{n[:60]}...'" if len(n) > 60 else f"'{n}'" for n in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
