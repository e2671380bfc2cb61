"""What texts mean, as unit vectors: from a sentence encoder, or from a file of the user."""
