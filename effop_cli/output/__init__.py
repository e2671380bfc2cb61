"""A result as a table, CSV, TSV, JSON or HTML. Knows nothing of how it was computed."""
