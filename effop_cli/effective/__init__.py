"""The effective operator on a corpus's tags: the problem, its constructions, and similarity."""
