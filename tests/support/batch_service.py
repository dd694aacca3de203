"""A loopback imitation of OpenAI's Batch API, in front of the same models as ordinary calls."""

import json
import random
import threading
from email.parser import BytesParser
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from tests.support.endpoint import Call, FakeEndpoint, Raw, _Handler, completion, error

PAGE = 2


def line(id, *, answer=None, code=None):
    response = answer and {"status_code": answer.status, "request_id": "req", "body": answer.body}
    fault = code and {"code": code, "message": "This request could not be executed."}
    return json.dumps({"id": "batch_req", "custom_id": id, "response": response, "error": fault}).encode()


class FakeBatches(FakeEndpoint):
    """A batch is validating at first, and moves on with each look at it unless `held` is set.

    `ends` are how the next batches end, each a function of the batch; the rest are completed. `made` are the calls
    that batches were billed for, and `calls` the ordinary ones. `around` may stand in for any of its routes: it gets
    a name such as "create", and a function that carries the request out and gives the usual answer.
    """

    def __init__(self, **models):
        self.files, self.batches, self.made, self.ends, self.asked = {}, {}, [], [], []
        self.held, self.queue_bytes, self.created_by = False, None, None
        self.around = lambda route, serve: serve()
        self.edit = lambda output, errors: None
        self._ids, self._one = count(), threading.RLock()
        super().__init__(**models)
        self._server.RequestHandlerClass = _BatchHandler

    @property
    def sent(self):
        """The requests of each batch that passed its checks."""
        return [batch["lines"] for batch in self.batches.values() if batch["status"] != "failed"]

    def end(self, batch, status="completed", *, made=None, list_the_rest=True):
        """Makes its first `made` calls, or all, and writes their results in another order."""
        output, errors = [], []
        for at, each in enumerate(batch["lines"]):
            if made is None or at < made:
                call = Call(each["body"], {})
                answer = self.models[call.body["model"]](call)
                answer = completion(answer) if isinstance(answer, str) else answer
                self.made += [call] * (answer.status == 200)
                (output if answer.status == 200 else errors).append(line(each["custom_id"], answer=answer))
            elif list_the_rest:
                errors.append(line(each["custom_id"], code=f"batch_{status}"))
        batch["request_counts"] |= {"completed": len(output), "failed": len(errors)}
        random.Random(0).shuffle(output)
        self.edit(output, errors)
        for field, lines in (("output_file_id", output), ("error_file_id", errors)):
            batch[field] = self._keep("results.jsonl", b"\n".join(lines) + b"\n", "batch_output") if lines else None
        batch["status"] = status

    def fail(self, batch, code, message):
        batch |= {"status": "failed", "errors": {"object": "list", "data": [{"code": code, "message": message}]}}

    def route(self, method, address, headers, body):
        path, query = address.path.split("/")[2:], dict(parse_qsl(address.query))
        name, serve = {
            ("POST", "files", 1): ("upload", lambda: self._upload(headers, body)),
            ("GET", "files", 1): ("files", lambda: _page(list(map(_shown, self.files.values())), query)),
            ("GET", "files", 2): ("file", lambda: Raw(200, _shown(self.files[path[1]]))),
            ("GET", "files", 3): ("download", lambda: Raw(200, self.files[path[1]]["content"])),
            ("DELETE", "files", 2): ("delete", lambda: Raw(200, {"id": self.files.pop(path[1])["id"]})),
            ("POST", "batches", 1): ("create", lambda: self._create(json.loads(body), headers)),
            ("GET", "batches", 1): ("list", lambda: _page(list(map(_shown, self.batches.values())), query)),
            ("GET", "batches", 2): ("look", lambda: self._look(self.batches[path[1]])),
            ("POST", "batches", 3): ("cancel", lambda: self._cancel(self.batches[path[1]])),
        }[method, path[0], len(path)]

        def carry_out():
            with self._one:
                self.asked.append(name)
                try:
                    return serve()
                except KeyError:
                    return error(404, "No such object.")

        return self.around(name, carry_out)

    def add_strangers(self, number):
        """Other people's batches, which are newer and so come first in the list."""
        with self._one:
            for id in (f"batch_{next(self._ids)}" for _ in range(number)):
                self.batches[id] = {"id": id, "status": "failed", "metadata": None, "lines": []}

    def _keep(self, name, content, purpose):
        id = f"file-{next(self._ids)}"
        self.files[id] = {"id": id, "filename": name, "bytes": len(content), "purpose": purpose, "content": content}
        return id

    def _upload(self, headers, body):
        form = BytesParser().parsebytes(f"content-type: {headers['content-type']}\r\n\r\n".encode() + body)
        parts = {part.get_param("name", header="content-disposition"): part for part in form.get_payload()}
        name, purpose = parts["file"].get_filename(), parts["purpose"].get_payload()
        if purpose != "batch" or not name.endswith(".jsonl"):
            return error(400, "Invalid file format for Batch API. Must be .jsonl")
        return Raw(200, _shown(self.files[self._keep(name, parts["file"].get_payload(decode=True), purpose)]))

    def _create(self, asked, headers):
        self.created_by = headers.get("authorization")
        if (asked["endpoint"], asked["completion_window"]) != ("/v1/chat/completions", "24h"):
            return error(400, "Invalid endpoint or window.")
        file = self.files[asked["input_file_id"]]
        lines, id = [json.loads(each) for each in file["content"].splitlines()], f"batch_{next(self._ids)}"
        counts = {"total": len(lines), "completed": 0, "failed": 0}
        self.batches[id] = asked | {"id": id, "status": "validating", "request_counts": counts}
        self.batches[id] |= {"lines": lines, "size": file["bytes"]}
        return Raw(200, _shown(self.batches[id]))

    def _look(self, batch):
        if batch["status"] == "validating":
            self._validate(batch)
        elif batch["status"] == "cancelling":
            self.end(batch, "cancelled", made=batch["request_counts"]["completed"])
        elif batch["status"] == "in_progress" and self.held:
            batch["request_counts"]["completed"] = len(batch["lines"]) // 2
        elif batch["status"] == "in_progress":
            (self.ends.pop(0) if self.ends else self.end)(batch)
        return Raw(200, _shown(batch))

    def _validate(self, batch):
        lines = batch["lines"]
        queued = sum(each["size"] for each in self.batches.values() if each["status"] == "in_progress")
        if len({each["custom_id"] for each in lines}) < len(lines):
            self.fail(batch, "duplicate_custom_id", "The custom_id for this request is a duplicate.")
        elif len({(each["body"]["model"], each["method"], each["url"]) for each in lines}) != 1:
            self.fail(batch, "mismatched_model", "Each batch must contain requests for a single model.")
        elif self.queue_bytes is not None and queued + batch["size"] > self.queue_bytes:
            self.fail(batch, "token_limit_exceeded", "Enqueued token limit reached. Please try again later.")
        else:
            batch["status"] = "in_progress"

    def _cancel(self, batch):
        batch["status"] = "cancelling"
        return Raw(200, _shown(batch))


def _shown(kept):
    return {name: value for name, value in kept.items() if name not in ("lines", "size", "content")}


def _page(oldest_first, query):
    rest = oldest_first[::-1]
    if "after" in query:
        rest = rest[[each["id"] for each in rest].index(query["after"]) + 1 :]
    return Raw(200, {"object": "list", "data": rest[:PAGE], "has_more": len(rest) > PAGE})


class _BatchHandler(_Handler):
    def do_GET(self):
        self._route(super().do_GET)

    def do_POST(self):
        self._route(super().do_POST)

    def do_DELETE(self):
        self._route(None)

    def _route(self, usual):
        if not self.path.startswith(("/v1/files", "/v1/batches")):
            return usual()
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        return self._send(self.server.endpoint.route(self.command, urlsplit(self.path), self.headers, body))
