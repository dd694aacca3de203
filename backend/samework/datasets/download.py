"""Downloading the AI Gap survey from Hugging Face."""

import json
import os
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO
from urllib.parse import quote

from samework.datasets import limits
from samework.domain.errors import SameworkError, first_line

REPOSITORY = "MilaNLProc/survey-language-technologies"
_HUB = "https://huggingface.co"
PAGE = f"{_HUB}/datasets/{REPOSITORY}"
_FILE = "survey-language-technologies.csv"
_SECONDS = 20
_LISTING_BYTES = 10_000_000


class DownloadError(SameworkError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"AI Gap could not be downloaded: {cause}. Try again, or get {_FILE} by hand from {PAGE}, "
            "and add it on the Data page or with samework add FILE."
        )


def download_ai_gap(into: IO[bytes]) -> str:
    """Writes the survey's file, and gives its name. `HF_ENDPOINT` names a mirror."""
    hub = os.environ.get("HF_ENDPOINT", "").rstrip("/") or _HUB
    path, size = _survey_in(b"".join(_pieces(f"{hub}/api/datasets/{REPOSITORY}/tree/main", _LISTING_BYTES)))
    address = f"{hub}/datasets/{REPOSITORY}/resolve/main/{quote(path)}"
    # A connection that closes early can pass for the end of the file.
    if (arrived := sum(map(into.write, _pieces(address, limits.FILE_BYTES)))) != size:
        raise DownloadError(f"{arrived:,} bytes arrived of a file that has {size:,}")
    return PurePosixPath(path).name


def _survey_in(listing: bytes) -> tuple[str, int]:
    """Its card spells the name with underscores, and the file itself with hyphens."""
    try:
        sizes = {str(each["path"]): int(each["size"]) for each in json.loads(listing) if each["type"] == "file"}
    except (ValueError, TypeError, KeyError):
        raise DownloadError("the answer was not a list of files; a proxy or a sign-in page may be in the way") from None
    tables = [path for path in sizes if path.lower().endswith(".csv")]
    found = [path for path in tables if path.lower().replace("_", "-") == _FILE] or tables
    if len(found) != 1:
        raise DownloadError("the survey's file is no longer where it was on Hugging Face")
    return found[0], sizes[found[0]]


def _pieces(address: str, most: int) -> Iterator[bytes]:
    """The Hub's own session follows redirects, and goes by the proxy settings and `HF_HUB_OFFLINE`."""
    from huggingface_hub import get_session
    from huggingface_hub.errors import OfflineModeIsEnabled

    arrived, answered = 0, False
    try:
        with get_session().stream("GET", address, timeout=_SECONDS, follow_redirects=True) as response:
            answered = True
            if response.status_code != 200:
                raise DownloadError(f"Hugging Face answered {response.status_code} {response.reason_phrase}".strip())
            for piece in response.iter_bytes():
                if (arrived := arrived + len(piece)) > most:
                    raise DownloadError(f"the answer is larger than {limits.in_words(most)}")
                yield piece
    except DownloadError:
        raise
    except OfflineModeIsEnabled:
        raise DownloadError("HF_HUB_OFFLINE is set") from None
    except Exception as error:  # Which HTTP library raises it depends on the version of the Hub's client.
        if answered:
            raise DownloadError("the connection broke before the whole file had arrived") from error
        cause = first_line(error)
        raise DownloadError(f"Hugging Face can't be reached ({cause}), so this machine may be offline") from error
