"""A loopback OpenAI-compatible server whose models behave as a test says."""

import json
import math
import threading
from dataclasses import dataclass, field
from http.client import responses
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Call:
    body: dict
    headers: dict
    path: str = "/v1/chat/completions"

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)


@dataclass(frozen=True)
class Raw:
    """An answer given as it is. A status of None drops the connection."""

    status: int | None
    body: object = None
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


def error(status, message, **more):
    return Raw(status, {"error": {"message": message, **more}})


def completion(content, *, finish="stop", logprobs=None, model="fake-2026", usage=None, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    if logprobs is not None:
        choice["logprobs"] = {"content": logprobs}
    usage = {"prompt_tokens": 100, "completion_tokens": 4, **(usage or {})}
    return Raw(200, {"model": model, "choices": [choice], "usage": usage})


def token(text, odds=None):
    top = [{"token": candidate, "logprob": math.log(p)} for candidate, p in (odds or {text: 1}).items()]
    return {"token": text, "logprob": math.log((odds or {}).get(text, 1)), "top_logprobs": top}


def weighed(odds):
    """A reply with the likeliest score of `odds`, and those odds as its log-probabilities."""
    best = str(max(odds, key=odds.get))
    tokens = [token("Score"), token(":"), token(" "), token(best, {str(k): p for k, p in odds.items()})]
    return completion(f"Score: {best}", logprobs=tokens)


class FakeEndpoint:
    """`models` maps a name to a function from a `Call` to a reply's text, or to a `Raw` answer.

    `pages` maps a path to the answer to a GET, or to a function from its headers to that.
    Unless it `takes_breakpoints` it refuses them, as OpenAI's older models do, and it has no Messages API.
    """

    def __init__(self, port=0, /, **models):
        self.models = models
        self.calls = []
        self.pages = {}
        self.lists_models = True
        self.takes_breakpoints = False
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._port = port
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}/v1"

    def start(self):
        self._server = _Server(("127.0.0.1", self._port), _Handler)
        self._server.endpoint, self._server.up = self, True
        self._port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.up = False
        self._server.shutdown()
        self._server.server_close()

    def answer(self, call):
        with self._lock:
            self.calls.append(call)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            model = self.models.get(call.body["model"])
            answer = model(call) if model else error(404, "The model does not exist.")
            return completion(answer) if isinstance(answer, str) else answer
        finally:
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """A client that was killed leaves broken pipes, which say nothing."""


class _Handler(BaseHTTPRequestHandler):
    """It reads and writes headers itself, since `http.server` takes longer over them than the rest of a call does."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def parse_request(self):
        self.requestline = self.raw_requestline.decode().strip()
        self.command, self.path, self.request_version = self.requestline.split()
        self.headers = {}
        while line := self.rfile.readline().decode("latin-1").strip():
            name, _, value = line.partition(":")
            self.headers[name.lower()] = value.strip()
        self.close_connection = self.headers.get("connection") == "close"
        return True

    def do_GET(self):
        endpoint = self.server.endpoint
        if page := endpoint.pages.get(self.path):
            return self._send(page(self.headers) if callable(page) else page)
        listed = self.path == "/v1/models" and endpoint.lists_models
        return self._send(
            Raw(200, {"data": [{"id": name} for name in endpoint.models]}) if listed else error(404, "Not found")
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        endpoint = self.server.endpoint
        paths = ["/v1/chat/completions", *["/v1/messages"] * endpoint.takes_breakpoints]
        if self.path not in paths or not self.server.up:
            return self._send(error(404, "Not found"))
        if "prompt_cache_options" in body and not endpoint.takes_breakpoints:
            return self._send(error(400, "It is not supported on this model.", param="prompt_cache_options"))
        return self._send(endpoint.answer(Call(body, self.headers, self.path)))

    def _send(self, answer):
        if answer.status is None or not self.server.up:
            self.close_connection = True
            return
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        headers = {"content-type": "application/json", "content-length": len(data), **answer.headers}
        self.close_connection |= headers.get("connection") == "close"
        head = f"HTTP/1.1 {answer.status} {responses.get(answer.status, '')}\r\n"
        head += "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.wfile.write(f"{head}\r\n".encode("latin-1") + data)

    def log_message(self, *args):
        pass
