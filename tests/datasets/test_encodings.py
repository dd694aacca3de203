"""A file's encoding is found, or asked for, and can be named wherever a file is given."""

import io
import json
import re

import pytest
from typer.testing import CliRunner

from samework import api
from samework.audits.library.loading import load_set
from samework.cli import app
from samework.datasets import Choices, preview_file, read_items
from samework.datasets.formats.decoding import decoded
from samework.domain.errors import InputError
from samework.domain.material import ItemSet
from tests.datasets.saving import text, zipped
from tests.support import school

WESTERN = [
    *("Muñoz", "José", "Zoë", "Gonçalves", "Conceição", "Søren", "Núñez", "Ángel", "Élodie", "O’Brien", "Åsa"),
    *("Weiß", "Þóra", "Šárka", "Väänänen"),
    *("It’s £5 – a lot…", "“Stop……” she said.", "Müller fährt über die Straße", "¿Qué pasó?", "20° ± 3 × ½", "€5"),
    "Write <meta charset=latin_1> in the café’s page",
]
BEYOND_WESTERN = ["−3", "x−y", "√2", "π≈3", "🙂", "★★☆ ½→±", "donâ€™t Ã©Ã¨", "学校", "Ж", "Nguyễn", "Wałęsa", "\u200b"]
PLAIN = "School should start later, because we are tired. " * 9
OTHERS = {
    "mac_roman": "The café is closed, and José said “that’s naïve” to the crème brûlée",
    "cp1250": "Małgorzata Wałęsa mówi, że lekcje powinny zaczynać się później",
    "cp1251": "Я думаю, что уроки должны начинаться позже, потому что мы не высыпаемся.",
    "cp932": "学校はもっと遅く始まるべきだと思います。なぜなら、私たちはいつも眠いからです。",
    "gb18030": "我认为学校应该晚一点开始上课，因为我们每天早上都很困，没有精神学习。",
}
RUSSIAN = OTHERS["cp1251"]


def table(last, encoding, rows=0):
    return text([["id", "text"], *([n, PLAIN] for n in range(rows)), ["last", last]]).encode(encoding)


def shapes(sample):
    """Alone, in one cell, in every row, in every essay, and at the end of a long file."""
    return [sample, f"id,text\n1,{sample}\n", f"1,{sample}\n" * 300, (PLAIN + sample) * 30, PLAIN * 1500 + sample]


def read(data):
    return decoded(io.BytesIO(data), "data.csv", None)[0].read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_unicode_and_western_text_need_no_choice(encoding):
    for sample in WESTERN + ([] if encoding == "cp1252" else [*BEYOND_WESTERN, *OTHERS.values()]):
        assert all(read(each.encode(encoding)) == each for each in shapes(sample)), sample


@pytest.mark.parametrize(
    ("encoding", "sample"),
    [*OTHERS.items(), ("mac_roman", "José"), ("mac_roman", "Müller"), ("cp1250", "Wałęsa"), ("cp1251", "Иванов")],
)
def test_text_that_windows_1252_would_garble_is_refused(encoding, sample):
    for each in shapes(sample):
        with pytest.raises(InputError, match="name its encoding"):
            read(each.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_character_at_the_end_of_the_detected_block_is_not_cut(encoding, shift):
    whole = "a" * shift + ("🙂" * 99 + "abcdefgh") * 1500
    assert read(whole.encode(encoding)) == whole


def test_essay_files_show_the_code_page_that_one_was_read_in(saved, db):
    path = saved(zipped({"1.txt": "Muñoz".encode(), "2.txt": "Muñoz".encode("cp1252")}))
    assert preview_file(path, "items").encoding == "Windows-1252"
    assert "Windows-1252" in CliRunner().invoke(app, ["add", str(path)]).stderr


def test_a_late_accent_decides_the_encoding_of_a_preview_too(saved):
    path = saved(table("café", "cp1252", 11_000))
    assert (preview_file(path, "items").encoding, read_items(path).items[-1].text) == ("Windows-1252", "café")


@pytest.mark.parametrize("encoding", OTHERS)
def test_another_code_page_is_refused_until_it_is_named(saved, encoding):
    path = saved(table(OTHERS[encoding], encoding))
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
    found = preview_file(saved(table("It’s", "utf-16-le")), "items", choices=Choices(encoding="utf-16le"))
    assert (found.encoding, found.rows) == ("UTF-16-LE", (("last", "It’s"),))


@pytest.mark.parametrize("named", ["klingon", "base64", "a\0b", "utf-8", "ascii"])
def test_a_wrong_name_is_refused(refusal, named):
    choices = Choices(encoding=named)
    assert refusal(lambda path: read_items(path, choices=choices), table("José", "cp1252")).startswith("encoding: ")


@pytest.mark.parametrize("last", ["José", "£5", "Petrović", "Łukasz", "3–4"])
def test_utf_8_that_is_mixed_with_a_code_page_is_refused(refusal, last):
    rows = "id,text\n" + "".join(f"{n},Muñoz\n" for n in range(5000))
    for data in (rows.encode() + "x,José".encode("cp1252"), rows.encode("cp1252") + f"x,{last}".encode()):
        assert "whole file as UTF-8" in refusal(read_items, data)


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


@pytest.mark.parametrize("field", ["items", "profiles"])
def test_a_spec_is_warned_of_each_file_that_was_read_as_windows_1252(saved, spec, field):
    school.small(spec)
    if field == "items":
        spec["tasks"][0]["items"] = str(saved(zipped({"1.txt": "Muñoz, of quality 3.".encode("cp1252")}), "old.zip"))
    else:
        rows = [["id", "home"], *([n, ["Bogotá", "Lima"][n % 2]] for n in range(24))]
        spec |= {"profiles": {"source": str(saved(text(rows).encode("cp1252"), "old.csv"))}, "conditions": ["explicit"]}
    [warning] = [each for each in api.run(spec).warnings() if "Windows-1252" in each]
    assert warning.startswith("old.")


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
