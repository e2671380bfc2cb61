"""One module per command: parse, call, render. Imports no numerical library until it runs."""
