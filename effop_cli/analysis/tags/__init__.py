"""`tags`: related tags, whole matrices, and the list of tags."""
