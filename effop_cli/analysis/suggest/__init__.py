"""`suggest`: tags for untagged or new documents, and how far to trust them."""
