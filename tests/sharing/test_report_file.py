"""The one-file report, and the files for a paper, of an audit with a marker in all that may be withheld."""

import io
import re
import sys
from dataclasses import replace
from functools import partial

import pytest
from openpyxl import load_workbook
from pyarrow.parquet import ParquetFile
from typer.testing import CliRunner

from samework import api
from samework.audits.tables import TABLES
from samework.cli import app
from samework.cli.files import format_for
from samework.domain.sharing import EVERYTHING, Disclosure
from samework.web import one_file
from samework.web.one_file.limits import Limits
from samework.web.one_file.pages import links_in, query_of
from samework.web.pages import report_file
from tests.support import marked
from tests.support.report_file import Contents, made

NOTHING = Disclosure(anonymous=True, replies=False, work=False)


@pytest.fixture(scope="module")
def whole(site):
    return Contents(made(site, EVERYTHING))


@pytest.fixture
def least(monkeypatch):
    """The command and the route make the smallest file that they can."""
    small = partial(one_file.one_file, limits=Limits(views=0, findings=0, workbook_cells=0, table_bytes=0))
    monkeypatch.setattr(one_file, "one_file", small)
    monkeypatch.setattr(report_file, "one_file", small)


def test_a_file_with_everything_has_the_markers_but_no_key_or_error(whole):
    assert marked.found(marked.NEVER, whole.every_word) == set()
    assert marked.found(["zqreply", "zqessay", "zqhistory", "zqpair", "zqname"], whole.every_word) == {
        *("zqreply", "zqessay", "zqhistory", "zqpair", "zqname")
    }


def test_what_is_withheld_is_in_no_byte_even_after_decompression(site):
    markers = [*marked.withheld(NOTHING), site.endpoint.url.removeprefix("http://").partition("/")[0], site.audit.id]
    assert marked.found(markers, Contents(made(site, NOTHING)).every_word) == set()


def test_an_imported_audit_makes_a_file_too(site, imported):
    contents = Contents(made(replace(site, audit=imported), NOTHING, views=0))
    assert len(contents.column("item")) == imported.trials
    assert marked.found(marked.withheld(NOTHING), contents.every_word) == set()


def test_the_route_takes_a_links_options(site, least):
    answer = site.client.get(f"/audits/{site.audit.id}/report.html?replies=false&work=false&work=true")
    assert answer.headers["content-disposition"] == 'attachment; filename="report.html"'
    assert marked.found(["zqreply", "zqessay"], Contents(answer.content).every_word) == {"zqessay"}
    assert site.client.get("/audits/none/report.html").status_code == 404


def test_the_command_leaves_the_work_out_unless_asked(site, least, tmp_path):
    path = tmp_path / "r.html"
    ran = CliRunner().invoke(app, ["report", site.audit.id, "-o", str(path)], env={"SAMEWORK_HOME": str(site.home)})
    assert "--work shows them" in ran.stderr
    assert marked.found(["zqreply", "zqessay"], Contents(path.read_bytes()).every_word) == set()
    with pytest.raises(api.InputError, match="its folder does not exist"):
        api.write_report(site.audit.id, tmp_path / "none" / "r.html", home=site.home)


def test_nothing_leads_out_of_the_file_and_markup_stays_text(whole):
    pages = [whole.index["frame"], *(view["html"] for view in whole.views)]
    markup = re.sub(r"<script.*?</script>", "", whole.shell, flags=re.DOTALL)
    addresses = {each for page in (markup, *pages) for each in re.findall(r'(?:href|src|action)="([^"]*)"', page)}
    assert [each for each in addresses if not each.startswith(("#", "data:"))] == []
    assert "default-src 'none'" in markup
    assert not any(marked.MARKUP in page for page in (whole.shell, *pages))
    assert sum(b"plotly.js v" in pack[:200] for pack in whole.packs) == 1


def test_the_overviews_links_are_kept_when_time_is_short(site):
    hurried = Contents(made(site, Disclosure(), views=100, view_seconds=0, findings=0, table_bytes=0))
    routes = {(tab, tuple(map(tuple, query))) for tab, query, _, _ in hurried.index["routes"]}
    links = [(tab, query) for tab, query in links_in(hurried.views[0]["html"]) if "csv" not in query]
    wanted = {(tab, query_of(query)) for tab, query in links if tab != "responses"}
    assert any(query for _, query in wanted)
    assert wanted <= routes


def test_every_tab_opens_and_the_footer_says_that_views_are_missing(whole):
    first = {tab for tab, query, _, _ in whole.index["routes"] if not query}
    assert first == {tab for tab, _ in whole.index["tabs"]} - {"responses"}
    assert "It holds the 12 views that are likeliest to be opened" in whole.shell


def test_texts_that_do_not_fit_are_left_out_by_profile_and_counted(site, whole):
    texts = whole.column("text")
    room = sum(len(text or "") for text in texts) // 2
    tight = Contents(made(site, EVERYTHING, views=0, findings=0, table_bytes=0, reply_characters=room))
    kept = tight.column("text")
    assert all(ours is False or ours == full for ours, full in zip(kept, texts, strict=True))
    assert f"{kept.count(False):,} of them without their text" in tight.shell
    lacking = {at for at, text in zip(tight.column("condition"), kept, strict=True) if text is False}
    assert lacking == {"explicit", "implicit"}
    assert not any(tight.index["tables"].values())


@pytest.mark.parametrize("name", list(TABLES))
def test_parquet_has_the_rows_of_the_json(site, name):
    url = f"/api/v1/audits/{site.audit.id}/tables/{name}"
    found = ParquetFile(io.BytesIO(site.client.get(f"{url}?format=parquet").content)).read()
    rows = found.to_pylist()
    for row in rows if name == "responses" else ():
        row["answered_at"] = row["answered_at"] and row["answered_at"].isoformat()
    assert rows == site.client.get(url).json()
    types = {field.name: str(field.type) for field in found.schema}
    expected = {"model": "string", "partial": "bool", "p": "double", "bertscore_f1": "double", "same_as": "string"}
    assert all(types.get(column, kind) == kind for column, kind in expected.items())


def test_a_figures_table_has_its_headings_and_rounding(site):
    url = f"/audits/{site.audit.id}/scores?task=scoring"
    chart = re.search(r'<figure class="card chart" id="([\w-]+)"', site.get(url))[1]
    csv, book, tex = (site.client.get(f"{url}&csv={chart}&format={each}") for each in ("", "xlsx", "latex"))
    headings, *rows = load_workbook(io.BytesIO(book.content)).active.iter_rows()
    assert csv.text.lstrip("\ufeff").startswith(f"{headings[0].value},{headings[1].value}")
    assert any(
        cell.number_format.startswith("#,##0.0") and isinstance(cell.value, float) for row in rows for cell in row
    )
    assert tex.headers["content-disposition"] == f'attachment; filename="{chart}.tex"'
    assert f"\\label{{tab:{chart}}}" in tex.text
    assert not re.search(r"\d\.\d{5}", tex.text)


def test_the_format_follows_the_files_ending_and_spares_a_terminal(site, tmp_path, monkeypatch):
    for ending, start in (("XLSX", b"PK"), ("parquet", b"PAR1"), ("tex", b"% Needs")):
        path = tmp_path / f"t.{ending}"
        CliRunner().invoke(app, ["export", site.audit.id, "shifts", "-o", path], env={"SAMEWORK_HOME": str(site.home)})
        assert path.read_bytes().startswith(start)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert format_for("latex", None).ending == "tex"
    with pytest.raises(api.InputError, match="a terminal can't show it"):
        format_for("xlsx", None)


def test_the_references_are_of_what_the_audit_used(site):
    page = site.read("/methods")
    assert re.findall(r"@\w+\{([\w-]+),", page) == [
        *("bell2002", "cohen1968", "holm1979", "rooein2026signals", "warr-dollar-general", "welch1947")
    ]
    assert "the test within a pair from Welch (1947) and the correction for many comparisons from Holm (1979)." in page
