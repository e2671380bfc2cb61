"""Tokens, counts and weights: the shards of W, and T."""
