"""`audit`: tags that documents seem to lack, or to carry wrongly."""

from effop_cli.analysis.audit.findings import audit

__all__ = ["audit"]
