"""The words that a single command's options take."""

from typing import Literal

Show = Literal["concepts", "term-term", "term-doc", "doc-doc", "term-vectors", "doc-vectors"]
Find = Literal["docs", "terms", "tags"]
Matrix = Literal["effective", "direct", "mediated", "similarity"]
Items = Literal["tags", "docs"]
