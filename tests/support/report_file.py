"""What an HTML report holds, read without a browser."""

import gzip
import json
import re
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import asdict

import pytest

from samework.domain.sharing import ShareRequest
from samework.store.database import open_database
from samework.web import report_file

_PART = re.compile(rb'<script type="application/gzip">([^<]*)</script>')


@contextmanager
def limited(views=12, findings=4, **others):
    """By default to a small file."""
    with pytest.MonkeyPatch.context() as patch:
        for name, most in {"views": views, "findings": findings, **others}.items():
            patch.setattr(report_file, f"MOST_{name.upper()}", most)
        yield


def made(site, disclosure, **limits):
    with limited(**limits), open_database(site.home) as db, db.read() as tx:
        return report_file.report_file(tx, site.audit.id, ShareRequest(**asdict(disclosure)))


class Contents:
    def __init__(self, file):
        self.shell = _PART.sub(b"", file).decode()
        self.parts = [gzip.decompress(b64decode(part)).decode() for part in _PART.findall(file)]
        self.index = json.loads(self.parts[-1])
        self.pages = {address: json.loads(self.parts[number]) for address, number in self.index["pages"]}
        self.files = {address: self.parts[number] for address, (_, number) in self.index["files"]}
        self.table = json.loads(self.parts[self.index["table"]])

    def column(self, heading):
        headings = re.findall(r'class="sort">([^<]*)', self.table["html"])
        return [row[headings.index(heading)] for row in self.table["rows"]]

    @property
    def every_word(self):
        """All but plotly.js."""
        return "\n".join([self.shell, *(part for k, part in enumerate(self.parts) if k != self.index["plotly"])])
