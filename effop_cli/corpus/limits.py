"""The limits on input, each far above real use. docs/input.md states them."""

MEBIBYTE = 2**20

DOCUMENT_SIZE = 32 * MEBIBYTE
RECORD_SIZE = 32 * MEBIBYTE
FRONT_MATTER_SIZE = MEBIBYTE
JSON_TAG_FILE_SIZE = 256 * MEBIBYTE
NESTING = 100

TOO_DEEP = f"is nested deeper than the limit of {NESTING} levels"


def too_large(what: str, limit: int) -> str:
    return f"is past the limit of {limit // MEBIBYTE} MiB for {what}"
