"""Change the tags in users' files, and nothing else in them."""
