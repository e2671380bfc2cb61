"""`duplicates`: tags that may be one and the same."""
