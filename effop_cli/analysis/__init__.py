"""One module per question, each from a `Model` to a `Result`, and the parts they share."""
