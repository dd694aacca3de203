"""Searching a data folder and a database for what should have been erased."""

import re
import subprocess
import sys
import zlib
from contextlib import suppress

from sqlalchemy import func, select

from samework.store import schema

_ZLIB_HEADER = re.compile(rb"\x78[\x01\x5e\x9c]")


def traces(home, word):
    """The names of the files that hold a word, in plain or compressed."""
    found = []
    for path in filter(lambda each: each.is_file(), home.rglob("*")):
        # In another process, since closing a file releases this one's locks on it.
        copy = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
        content = subprocess.check_output([sys.executable, "-SI", "-c", copy, path])
        if any(word.encode() in piece for piece in (content, *_unpacked(content))):
            found.append(path.name)
    return found


def _unpacked(content):
    for header in _ZLIB_HEADER.finditer(content):
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(content[header.start() : header.start() + 500])


def stored(db):
    """The keys of the responses, and the number of rows in each table that may hold students' data."""
    names = "datasets members messages openings remarks measures jobs results"
    with db.read() as tx:
        tables = [schema.metadata.tables[name] for name in names.split()]
        counts = {table.name: tx.scalar(select(func.count()).select_from(table)) for table in tables}
        return counts | {"responses": set(tx.scalars(select(schema.responses.c.key)))}
