"""Ways of writing tags that several formats share."""
