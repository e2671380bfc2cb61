"""`cluster`: groups of tags or of documents."""
