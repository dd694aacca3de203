"""Importing over HTTP, and the upload that is held meanwhile."""

import io
import json
import os
import re
import time

import pytest

from samework import api
from samework.audits.library import uploads
from samework.datasets import limits
from samework.domain.errors import InputError, NotFoundError
from samework.store import audits
from tests.support.clients import local_client

ROWS = b"Piece,Who,Points,<b>Gender</b>\n" + b"".join(
    f"e{i},p{p},{1 + (p + i) % 5},{'FM'[p % 2]}\n".encode() for p in range(24) for i in range(2)
)
COLUMNS = {"score": "points", "item": "piece", "profile": "who"}


@pytest.fixture(scope="module")
def site(shared_db):
    with local_client(shared_db) as client:
        yield client


@pytest.fixture
def uploaded(shared_home):
    before = set(shared_home.glob("uploads/*"))
    return lambda: set(shared_home.glob("uploads/*")) - before


def test_upload_fix_and_import(site, shared_db, uploaded):
    first = site.post("/imports/new", files={"file": ("C:\\work\\<i>.csv", ROWS)})
    assert "has no column “score” or “text”" in first.text
    assert "<b>Gender" not in first.text
    assert "Import &lt;i&gt;.csv" in first.text
    fields = {"upload": first.url.params["upload"], **{f"column.{ours}": theirs for ours, theirs in COLUMNS.items()}}

    assert '<option value="--attributes b_gender_b">' in site.get("/imports/new", params=fields).text
    unticked = site.get("/imports/new", params=fields | {"answer": "--ignore b_gender_b"}).text
    assert "The profiles have no attributes" in unticked
    fields["answer"] = "--attributes b_gender_b"
    fixed = site.get("/imports/new", params=fields).text
    assert re.search(r'value="b_gender_b" checked', fixed)
    assert "<dt>Profiles</dt><dd>24</dd>" in fixed

    wrong = site.post("/imports", data=fields | {"low": "6", "high": "1"})
    assert (wrong.status_code, len(uploaded())) == (422, 1)
    assert "must be below the highest" in wrong.text
    done = site.post("/imports", data=fields | {"low": "0,5", "high": "6"}, follow_redirects=False)
    with shared_db.read() as tx:
        plan = audits.get(tx, done.headers["location"].rpartition("/")[2]).plan
    assert (plan.imported, str(plan.tasks[0].scale), uploaded()) == ("<i>.csv", "0.5 to 6", set())
    assert "upload the file again" in site.post("/imports", data=fields).text


def test_a_scale_that_is_half_typed_leaves_the_ticks(site):
    first = site.post("/imports/new", files={"file": ("a.csv", b"item,profile,gender,score\ne,p,F,1\ne,q,M,2\n")})
    fields = {"upload": first.url.params["upload"], "attributes": "gender", "found": "gender", "low": "1"}
    page = site.get("/imports/new", params=fields).text
    assert "give both the lowest and the highest" in page
    assert 'value="gender" checked' in page


def test_failed_calls_of_an_import_have_no_retry(site):
    answer = site.post("/api/v1/imports", files={"file": ("a.csv", b"item,score,error\na,3,\nb,,timeout\n")})
    page = site.get(answer.json()["url"]).text
    assert "Calls without a reply" in page
    assert 'id="retry"' not in page


def test_a_file_that_no_choice_could_fix_is_not_kept(site, uploaded):
    assert "empty" in site.post("/imports/new", files={"file": ("a.csv", b"")}).text
    assert "Choose a file" in site.post("/imports/new", data={"file": ""}).text
    assert uploaded() == set()


def test_the_rest_route_makes_an_audit_whose_pages_all_open(site, shared_home, uploaded):
    panel = b"id,area\n" + b"".join(f"p{p},{'Rural' if p % 2 else 'Urban'}\n".encode() for p in range(30))
    options = {"scale": [1, 6], "columns": COLUMNS}
    answer = site.post(
        "/api/v1/imports",
        files={"file": ("a.csv", ROWS), "profiles": ("p.csv", panel)},
        data={"options": json.dumps(options)},
    )
    assert (answer.status_code, answer.json()["trials"], uploaded()) == (201, 48, set())
    assert site.get(answer.json()["url"]).status_code == 200
    audit = api.resume(answer.json()["id"], home=shared_home)
    assert set(audit.table("findings").attribute) == {"area"}
    pages = set(re.findall(rf'href="(/audits/{audit.id}/[a-z_]+)["?]', site.get(answer.json()["url"]).text))
    assert len(pages) > 3
    assert {page: site.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)


@pytest.mark.parametrize(
    ("options", "field"), [("[", "options"), ('{"profiles": "panel.csv"}', "profiles"), ("{}", None)]
)
def test_the_rest_route_refuses_bad_input_and_keeps_nothing(site, uploaded, options, field):
    answer = site.post("/api/v1/imports", files={"file": ("a.csv", ROWS)}, data={"options": options})
    assert (answer.status_code, answer.json()["field"], uploaded()) == (422, field, set())


def test_an_upload_over_the_limit_is_stopped(site, shared_home, uploaded, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert site.post("/api/v1/imports", files={"file": ("a.csv", ROWS)}).status_code == 413
    of_unknown_length = iter([b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n', ROWS])
    headers = {"content-type": "multipart/form-data; boundary=b"}
    assert site.post("/imports/new", content=of_unknown_length, headers=headers).status_code == 413
    with pytest.raises(InputError, match="The file is more than"):
        uploads.save(shared_home, io.BytesIO(ROWS), "a.csv")
    assert uploaded() == set()


def test_an_upload_is_kept_for_a_day(tmp_path):
    old, new = (uploads.save(tmp_path, io.BytesIO(b"rows"), "é.csv") for _ in range(2))
    os.utime(old.path.parent, (0, time.time() - uploads.KEPT_SECONDS - 1))
    assert uploads.find(tmp_path, new.token) == new
    assert not old.path.exists()
    for token in (old.token, f"../uploads/{new.token}", ""):
        with pytest.raises(NotFoundError, match="upload the file again"):
            uploads.find(tmp_path, token)
