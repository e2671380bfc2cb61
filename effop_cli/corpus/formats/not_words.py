"""What is not words in any kind of markup. No pattern here can backtrack far."""

import re

TEMPLATE = r"\{\{[^{}]*+\}\}|\{%[^{}]*+\}"
URL = r"\b(?:https?|ftp)://[^\s<>]++"

_COMMAND = re.compile(r"\\(?:(?:begin|end|label|ref|eqref)\{[^{}\n]*+\}|[a-zA-Z]++|\\)")
# As Pandoc has it, a formula in single dollars has no space just inside them: prices stay.
_FORMULA = re.compile(
    r"\$\$[^$]++\$\$|\$(?!\s)[^$\n]++(?<!\s)\$(?!\d)"
    r"|\\\((?:[^\\]++|\\[^()])*+\\\)|\\\[(?:[^\\]++|\\[^\[\]])*+\\\]"
    r"|\\begin\{[^{}\n]*+\}(?:[^\\]++|\\(?!begin\{|end\{))*+(?:\\end\{[^{}\n]*+\})?"
)


def formula_words(formula: str) -> str:
    """Keep the names in a formula, and drop LaTeX's commands."""
    return _COMMAND.sub(" ", formula)


def without_latex(text: str) -> str:
    """Drop the commands from each formula. A backslash elsewhere may be in a path or in code."""
    return _FORMULA.sub(lambda found: formula_words(found[0]), text) if "\\" in text else text
