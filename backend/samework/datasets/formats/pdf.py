"""PDF files: the text of their pages. A scan has none."""

import logging
import unicodedata
from typing import IO

from samework.datasets import limits

SIGNATURE = b"%PDF"
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_STAMP = 10
"""A scanner's stamp or a page's number has fewer words."""


class UnreadableError(Exception):
    """Why a file's work can't be read, and the fix."""


def pdf_text(file: IO[bytes]) -> str:
    """Lines end where the page ends them. Work that is half scanned is refused whole, as a part would be misjudged."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it works round.
    pages, length = [], 0
    try:
        for page in PdfReader(file).pages:
            text = page.extract_text()
            pages.append((text, len(text.split()) < _STAMP and len(page.images) > 0))
            if (length := length + len(text)) > limits.CELL_CHARACTERS:
                break  # The table refuses it.
    # A damaged part fails in whatever way its parser happens to.
    except Exception:
        raise UnreadableError("a PDF that is damaged or has a password; save it again") from None
    scanned = sum(is_scan for _, is_scan in pages)
    if 2 * scanned >= len(pages) or not any(text.strip() for text, _ in pages):
        raise UnreadableError("a PDF of pictures, such as a scan; run text recognition (OCR) on it, or type it")
    return "\n\n".join(text.strip() for text, _ in pages).translate(_LIGATURES)
