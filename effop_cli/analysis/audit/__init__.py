"""`audit`: tags that documents seem to lack, or to carry wrongly."""
