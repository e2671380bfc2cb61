"""A module for each kind of file. Each turns changes into splices of its text."""
