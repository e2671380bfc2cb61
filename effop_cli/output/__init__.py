"""A result in each format that effop writes. Knows nothing of how it was computed."""
