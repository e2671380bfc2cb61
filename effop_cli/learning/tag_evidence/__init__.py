"""What speaks for a tag on a document: regression, neighbours, names and the other tags."""
