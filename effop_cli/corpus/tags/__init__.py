"""Tags as people write them: in sheets, in cells, and in the headers of documents."""
