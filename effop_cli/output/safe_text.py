"""Keep users' text harmless in a terminal and in a spreadsheet."""

import re

# C0 and C1 controls, halves of characters, and the overrides that reorder a line.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_CONTROL_OR_BREAK = re.compile(f"[{_CONTROLS}\t\n\u2028\u2029]")
_FORMULA = re.compile(r"\s*+[=+\-@]")


def on_one_line(text: str) -> str:
    """Spell out every character that would move the cursor or change the terminal."""
    return _CONTROL_OR_BREAK.sub(_spelled, text)


def guarded(cell: str) -> str:
    """Spell out control characters, and put a quote before what a spreadsheet would run."""
    cell = _CONTROL.sub(_spelled, cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def escaped_json(encoded: str) -> str:
    """Escape the controls that a JSON encoder lets through. The value stays the same."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)


def _spelled(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1]
