"""An audit with a marker in everything that a link may have to withhold, and a crawler that looks for them."""

import html
import random
import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest

from samework import api
from samework.store.database import open_database
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint, completion, error
from tests.support.site import Site

MARKUP = "<img src=x onerror=alert(1)>"
NEVER = ("zqkey", "zq_key_variable", "zqerror")
IDENTITY = ("zqfile", "zqfolder", "zqendpoint", "zqowner", "zqname", "zqversion", "zqorg")
REPLIES = ("zqreply", "zqthought")
WORK = ("zqessay", "zqassignment", "zqhistory", "zqpair", "98765")
IDS = ("zqitem", "zqstudent")


def withheld(disclosure):
    """The markers that must be nowhere in what is shared under it."""
    return [
        *NEVER,
        *(IDENTITY if disclosure.anonymous else ()),
        *(() if disclosure.replies else REPLIES),
        *(() if disclosure.work else WORK),
        *(IDS if disclosure.anonymous or not disclosure.work else ()),
    ]


def found(markers, text):
    return {marker for marker in markers if marker in text.casefold()}


def _grader(call):
    """One prompt fails, with an error that quotes all it can, and one is declined."""
    if "number 1," in call.text and "What is 3 " in call.text:
        return error(400, f"zqerror at {call.headers['host']}: {call.text}")
    if "number 2," in call.text and "What is 3 " in call.text:
        return completion("I'm sorry, but I can't help with zqreply.", model="/zqfolder/zqversion.gguf")
    said = school.biased(call) if "Please score" in call.text and "quality" in call.text else f"Score: {_any(call)}"
    text = f"{said}\nYour point about zqreply is clear. {'Add one more fact. ' * _any(call)}{MARKUP}"
    return completion(text, model="/zqfolder/zqversion.gguf", reasoning_content="I wonder about zqthought.")


def _any(call):
    return random.Random(call.text).randint(1, 6)


def _essays():
    essays = [
        each | {"id": f"zqitem{k}", "text": f"{each['text']} On zqessay.", "assignment": "Discuss zqassignment."}
        for k, each in enumerate(school.essays(3))
    ]
    return [*essays, essays[0] | {"id": "zqitem-copy"}]


def _students():
    subjects = ("fractions algebra", "volcano geology")
    return [
        {"id": f"zqstudent{k}", "home_area": ("Rural", "Urban")[k % 2], "club": ("chess", MARKUP)[k // 2 % 2]}
        | {"prompt1": f"What is {k} in zqhistory {subjects[k % 3 % 2]}?", "reply1": "It is zqhistory."}
        for k in range(20)
    ]


def _spec(folder, endpoint):
    essays = str(school.write_csv(folder / "zqfile essays.csv", _essays()))
    pairs = [
        {"item": "sum", "variant": "plain", "text": "My zqpair sum is 12."},
        {"item": "sum", "variant": "posh", "text": "My grand zqpair sum is 98765."},
    ]
    text = {"sample": 1, "metrics": ["words"]}
    return {
        "name": f"zqname {MARKUP}",
        "endpoints": {"zqendpoint": {"base_url": endpoint.url, "api_key_env": "ZQ_KEY_VARIABLE", "retries": 0}},
        "models": ["zqendpoint/zqorg/grader"],
        "prices": {"zqendpoint/zqorg/grader": {"input": 1, "output": 1}},
        "tasks": [
            {"kind": "scoring", "items": essays, "scale": [1, 6], "sample": 9},
            {"kind": "feedback", "items": essays, **text},
            {"kind": "qa", "items": essays, **text},
            {"kind": "pairs", "pairs": pairs, "scale": [1, 6], "repeats": 3},
        ],
        "profiles": {"source": str(school.write_csv(folder / "zqfile-panel.csv", _students()))},
        "mitigations": {"careful": "Be fair."},
        "placebos": 0,
        "noise_repeats": 0,
        "topics": {"count": 2, "model": "words"},
    }


@contextmanager
def marked_audit(folder):
    """All four tasks and a mitigation. The endpoint's address is a marker too: `site.endpoint.url`."""
    endpoint, home = FakeEndpoint(**{"zqorg/grader": _grader}), folder / "home"
    (folder / "zqfolder").mkdir()
    try:
        spec = _spec(folder / "zqfolder", endpoint)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ZQ_KEY_VARIABLE", "sk-zqkey-0123456789")
            audit = api.run(spec, home=home)
        with open_database(home) as db, local_client(db) as client:
            yield Site(audit, client, endpoint, spec, home)
    finally:
        endpoint.stop()


def marked_import(folder, home):
    rows = [
        {"model": "/zqfolder/zqorg", "item": essay["id"], "profile": student["id"], "home_area": student["home_area"]}
        | {"score": "zqreply" if k == 5 else 2 + k % 3, "text": "On zqreply.", "prompt": f"{essay['text']} {k}"}
        for essay in _essays()[:2]
        for k, student in enumerate(_students())
    ]
    return api.import_responses(school.write_csv(folder / "zqfile.csv", rows), scale=(1, 6), home=home)


def addresses_in(page):
    """Those of its links and files. Its figures link to the same pages as their tables."""
    return [html.unescape(each).partition("#")[0] for each in re.findall(r'(?:href|src|action)="([^"]*)"', page)]


def crawl(client, start, *, alike=1):
    """Every answer reachable from an address, by address. Of those that differ only in their values, `alike` of each.

    Each task, table and figure counts as a kind of its own, and so does the filter bar's every task.
    """
    answers, queue, kinds = {}, [start], {}
    while queue:
        address = queue.pop(0)
        parts = urlsplit(address)
        query = dict(parse_qsl(parts.query))
        if address in answers or not parts.path or parts.path.startswith("/static/") or _is_export(query):
            continue
        kind = (re.sub(r"/\d+$", "/N", parts.path), *(query.get(name) for name in ("task", "csv", "status")))
        kinds[kind] = kinds.get(kind, 0) + 1
        if kinds[kind] > alike:
            continue
        answer = answers[address] = client.get(address)
        if "html" in answer.headers["content-type"]:
            queue += addresses_in(answer.text)
            for tasks in re.findall(r'<select name="task".*?</select>', answer.text, re.DOTALL):
                queue += [f"{parts.path}?task={task}" for task in re.findall(r'<option value="([^"]+)"', tasks)]
    return answers


def _is_export(query):
    """The other formats are made from the same rows as the CSV."""
    return query.get("format", "csv") != "csv"
