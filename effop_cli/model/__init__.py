"""The one `Model` that every analysis takes, and its forms on disk."""
