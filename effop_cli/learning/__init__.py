"""Ways to learn from a corpus: regression, neighbours, held-out scoring and k-means."""
