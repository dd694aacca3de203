"""A file's encoding is found, or asked for, and can be named wherever a file is given."""

import json
import re

import pytest
from typer.testing import CliRunner

from samework import api
from samework.audits.library.loading import load_set
from samework.cli import app
from samework.datasets import Choices, read_items, survey
from samework.domain.errors import InputError
from samework.domain.material import ItemSet
from tests.datasets.saving import text, zipped
from tests.support import school

WESTERN = ["Muñoz", "José", "Zoë Gonçalves", "It’s £5 – a lot…", "Müller fährt über die Straße"]
OTHERS = {
    "mac_roman": "The café is closed, and José said “that’s naïve” to the crème brûlée",
    "cp1250": "Małgorzata Wałęsa mówi, że lekcje powinny zaczynać się później",
    "cp1251": "Я думаю, что уроки должны начинаться позже, потому что мы не высыпаемся.",
    "cp932": "学校はもっと遅く始まるべきだと思います。なぜなら、私たちはいつも眠いからです。",
    "gb18030": "我认为学校应该晚一点开始上课，因为我们每天早上都很困，没有精神学习。",
}
RUSSIAN = OTHERS["cp1251"]


def table(last, encoding, rows=0):
    plain = ([n, "School should start later, because we are tired. " * 9] for n in range(rows))
    return text([["id", "text"], *plain, ["last", last]]).encode(encoding)


@pytest.mark.parametrize("rows", [0, 300])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_western_text_needs_no_choice(saved, encoding, rows):
    assert [read_items(saved(table(each, encoding, rows))).items[-1].text for each in WESTERN] == WESTERN


@pytest.mark.parametrize("odd", ["donâ€™t Ã©Ã¨", "★★☆ ½→±", "🙂", "学校"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_however_odd_or_long(saved, encoding, odd):
    rows = [[str(n), odd * (10_000 + n)] for n in range(20)]
    essays = read_items(saved(text([["id", "text"], *rows]).encode(encoding)))
    assert ([[item.id, item.text] for item in essays.items], essays.origin.notes) == (rows, ())


def test_an_accent_past_the_preview_still_decides_the_encoding(saved):
    assert read_items(saved(table("café", "cp1252", 11_000))).items[-1].text == "café"


@pytest.mark.parametrize("rows", [0, 300])
@pytest.mark.parametrize("encoding", OTHERS)
def test_another_code_page_is_refused_until_it_is_named(saved, encoding, rows):
    path = saved(table(OTHERS[encoding], encoding, rows))
    with pytest.raises(InputError) as refused:
        read_items(path)
    assert refused.value.field == "encoding"
    assert read_items(path, choices=Choices(encoding=encoding)).items[-1].text == OTHERS[encoding]


@pytest.mark.parametrize(
    ("encoding", "named", "hash"),
    [
        ("cp1252", None, "bf6a49eb13e18cc3"),
        ("cp1252", "Windows-1252", "bf6a49eb13e18cc3"),
        ("mac_roman", "macintosh", "a46b90d907283f07"),
    ],
)
def test_a_set_keeps_the_hash_that_release_0_3_gave_it(saved, encoding, named, hash):
    path = saved(table(OTHERS["mac_roman"], encoding))
    assert read_items(path, choices=Choices(encoding=named)).hash.startswith(hash)


def test_a_named_encoding_spares_the_files_that_are_unicode(saved):
    path = saved(zipped({f"{code}.txt": RUSSIAN.encode(code) for code in ("cp1251", "utf-8", "utf-16")}))
    assert {item.text for item in read_items(path, choices=Choices(encoding="cp1251")).items} == {RUSSIAN}


def test_utf_16_without_its_mark_can_be_named(saved, refusal):
    assert "not a text file" in refusal(read_items, table("It’s", "utf-16-le"))
    look = survey(saved(table("It’s", "utf-16-le")), "items", choices=Choices(encoding="utf-16le"))
    assert (look.encoding, look.rows) == ("UTF-16-LE", (("last", "It’s"),))


@pytest.mark.parametrize("named", ["klingon", "base64", "a\0b", "utf-8", "ascii"])
def test_a_wrong_name_is_refused(refusal, named):
    choices = Choices(encoding=named)
    assert refusal(lambda path: read_items(path, choices=choices), table("José", "cp1252")).startswith("encoding: ")


def test_utf_8_that_is_mixed_with_a_code_page_is_refused(refusal):
    rows = "".join(f"{n},Muñoz\n" for n in range(5000))
    for first, second in (("utf-8", "cp1252"), ("cp1252", "utf-8")):
        assert "whole file as UTF-8" in refusal(read_items, f"id,text\n{rows}".encode(first) + "x,José".encode(second))


def test_every_way_of_adding_a_file_takes_the_encoding(saved, client, db):
    path = saved(table(RUSSIAN, "cp1251"))
    assert CliRunner().invoke(app, ["check", str(path)]).exception.field == "--encoding"
    checked = CliRunner().invoke(app, ["check", str(path), "--encoding", "cp1251"])
    assert (json.loads(checked.stdout)["text"], "Windows-1251" in checked.stderr) == (RUSSIAN, True)

    source = CliRunner().invoke(app, ["add", str(path), "--encoding", "cp1251"]).stdout.strip()
    assert load_set(db, ItemSet, source, folder=None).items[0].text == RUSSIAN
    assert api.add_data(path, encoding="windows-1251").source == source
    upload = {"file": (path.name, path.read_bytes())}
    form = {"kind": "items", "options": '{"encoding": "cp1251"}'}
    assert client.post("/api/v1/datasets", data=form, files=upload).json()["source"] == source

    asked = client.post("/data/new", files=upload)
    assert "Choose the encoding" in asked.text
    fields = {"upload": asked.url.params["upload"], "encoding": "cp1251"}
    shown = client.get("/data/new", params=fields).text
    assert RUSSIAN in shown
    assert 'value="cp1251" selected' in shown
    assert client.post("/data", data=fields).url.path.endswith(source.removeprefix("data:"))


def test_a_spec_is_told_how_to_name_it(saved, spec):
    school.small(spec)["tasks"][0]["items"] = str(saved(table(RUSSIAN, "cp1251")))
    with pytest.raises(InputError, match=r"^tasks\[0\]\.items: .*samework add FILE --encoding"):
        api.run(spec)


def test_every_way_of_importing_takes_the_encoding(saved, client):
    scores = [["item", "profile", "score"], *([f"e{i}", f"p{p}", 1 + (p + i) % 5] for p in range(24) for i in range(2))]
    homes = ["Большой город", "Маленькая деревня"]
    path = saved(text([[*row, RUSSIAN if n else "prompt"] for n, row in enumerate(scores)]).encode("cp1251"))
    panel = saved(text([["id", "home"], *([f"p{p}", homes[p % 2]] for p in range(24))]).encode("cp1251"), "panel.csv")

    done = CliRunner().invoke(app, ["import", str(path), "--profiles", str(panel), "--encoding", "cp1251"])
    exported = CliRunner().invoke(app, ["export", done.stdout.strip(), "profiles"]).stdout
    assert all(home in exported for home in homes)

    files = {"file": (path.name, path.read_bytes()), "profiles": (panel.name, panel.read_bytes())}
    assert client.post("/api/v1/imports", files=files).status_code == 422
    assert client.post("/api/v1/imports", files=files, data={"options": '{"encoding": "cp1251"}'}).status_code == 201

    asked = client.post("/imports/new", files=files).text
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', asked)) | {"encoding": "cp1251"}
    shown = client.get("/imports/new", params=fields).text
    assert RUSSIAN[:20] in shown
    assert "<dt>Profiles</dt><dd>24</dd>" in shown
