"""`suggest`: tags for untagged or new documents, and how far to trust them."""

from effop_cli.analysis.suggest.evaluation import evaluate_suggestions
from effop_cli.analysis.suggest.suggestions import suggest

__all__ = ["evaluate_suggestions", "suggest"]
