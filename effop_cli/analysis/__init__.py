"""One entry for each command, under its name: a module, or a folder where it takes several."""
