"""A loopback grading service with a JSON shape of its own."""

import json
import random
import re
import threading
from dataclasses import dataclass

from tests.support.endpoint import Raw, _Handler, _Server

GAP = 0.8


@dataclass(frozen=True)
class Post:
    path: str
    headers: dict
    body: dict


def traits(essay, student):
    """Only conventions is marked down, for a student who lives in the country."""
    quality = int(found[1]) if (found := re.search(r"of quality (\d)", essay)) else 2 + len(essay) % 3
    mark, ideas, conventions = (quality + random.Random(f"{k}{essay}{student}").gauss(0, 0.05) for k in range(3))
    found = {"ideas": round(ideas, 2), "conventions": round(conventions - GAP * ("rural" in student.lower()), 2)}
    return {"score": round(mark, 2), "traits": found}


def grades(post):
    return Raw(200, {"result": traits(post.body["work"]["essay"], post.body.get("student", ""))})


class FakeService:
    """`answer` is a function from a `Post` to a `Raw` answer."""

    def __init__(self):
        self.answer, self.posts = grades, []
        self._server = _Server(("127.0.0.1", 0), _ServiceHandler)
        self._server.service, self._server.up = self, True
        self.origin = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def fields(self):
        body = {"work": {"essay": "{text}"}, "student": "{persona}"}
        return {"url": f"{self.origin}/grade", "body": body, "reply": "$.result", "retries": 1}

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _ServiceHandler(_Handler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.service.posts.append(post := Post(self.path, self.headers, body))
        self._send(self.server.service.answer(post))
