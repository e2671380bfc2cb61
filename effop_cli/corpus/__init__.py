"""Paths to shard descriptions, shards to documents, and tag files. Knows no matrices."""
