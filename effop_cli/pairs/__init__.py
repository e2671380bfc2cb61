"""Evidence about two tags, from their names and their use, and the weights learned for it."""
