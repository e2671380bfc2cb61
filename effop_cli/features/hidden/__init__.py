"""The variables that the operator hides: one interface, and a module for each kind."""
