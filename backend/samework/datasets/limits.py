"""Size limits on files. Each is well above real use, and stops a file that would exhaust the memory."""

from samework.domain.errors import InputError

FILE_BYTES = 2_000_000_000
UNPACKED_BYTES = 2_000_000_000
"""What a zip archive, a gzip file, a Parquet file or a folder holds."""
WORKBOOK_BYTES = 500_000_000
"""A workbook, unpacked. Its text can't be streamed, because all its sheets share one list of it."""
JSON_BYTES = 500_000_000
"""JSON other than JSON Lines, which is parsed whole."""
ESSAY_BYTES = 20_000_000
"""One .txt file, or the text and formatting of one .docx file."""
PDF_BYTES = 200_000_000
MEMBERS = 100_000
ROWS = 2_000_000
COLUMNS = 5_000
CELL_CHARACTERS = 2_000_000
ROW_CHARACTERS = 20_000_000
NESTING = 100


def check_size(subject: str, size: int, limit: int, fix: str = "split it, or keep only what you need") -> None:
    """`subject` ends in a verb: "essays.zip unpacks to"."""
    if size > limit:
        raise InputError(f"{subject} more than {in_words(limit)}, which is the most that Samework reads; {fix}.")


def check_count(subject: str, count: int, limit: int, things: str, fix: str = "split the file") -> None:
    if count > limit:
        raise InputError(f"{subject} more than {limit:,} {things}, which is the most that Samework reads; {fix}.")


def in_words(size: int) -> str:
    return f"{size / 1e9:g} GB" if size >= 1e9 else f"{size / 1e6:g} MB"
