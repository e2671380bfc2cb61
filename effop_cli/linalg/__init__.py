"""Eigenpairs, resolvents and effective operators. Knows no text, tags, files or shards."""
