"""The HTML report, and the files for a paper, of an audit with a marker in all that may be withheld."""

import html
import io
import json
import re
import sys
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import pytest
from openpyxl import load_workbook
from pyarrow.parquet import ParquetFile
from typer.testing import CliRunner

from samework import api
from samework.audits.tables import TABLES
from samework.cli import app
from samework.cli.publishing import format_for
from samework.domain.sharing import EVERYTHING, Disclosure
from tests.support import marked
from tests.support.report_file import Contents, limited, made
from tests.support.site import words

NOTHING = Disclosure(anonymous=True, replies=False, work=False)


@pytest.fixture(scope="module")
def whole(site):
    return Contents(made(site, EVERYTHING, findings=6))


@pytest.fixture
def least():
    with limited(views=0, findings=1, table_rows=0):
        yield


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
    assert len(contents.table["rows"]) == imported.trials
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


def hrefs(markup):
    return [html.unescape(each) for each in re.findall(r'(?:href|src|action)="([^"]*)"', markup)]


def key(address):
    path, _, query = address[1:].partition("#")[0].partition("?")
    return path, frozenset(parse_qsl(query))


def test_every_link_leads_to_something_in_the_file_and_markup_stays_text(whole):
    pages = [whole.table["html"], *(page["html"] for page in whole.pages.values())]
    shell = re.sub(r"<script.*?</script>", "", whole.shell, flags=re.DOTALL)
    addresses = {each for page in (shell, *pages) for each in hrefs(page)}
    addresses |= {to for page in whole.pages.values() for options in page["options"].values() for _, to in options}
    assert [each for each in addresses if not each.startswith(("#", "data:"))] == []
    held = {key(each) for each in (*whole.pages, *whole.files)}
    elsewhere = {key(each) for each in addresses if each.startswith("#/")} - held
    assert {path for path, _ in elsewhere} == {"/audit/responses"}
    assert any("<a data-absent>" in page for page in pages)
    assert "default-src 'none'" in shell
    assert not any(marked.MARKUP in page for page in (whole.shell, *pages))


def test_the_same_audit_gives_the_same_contents(site, whole):
    assert Contents(made(site, EVERYTHING, findings=6)).parts == whole.parts


def test_the_tabs_and_the_overviews_links_come_first(site):
    overview = Contents(made(site, Disclosure(), views=30, findings=0, table_rows=0)).pages["#/audit"]["html"]
    assert not re.search(r"<a data-absent(?![^>]* download)", overview)
    assert any("coefficients?" in each for each in hrefs(overview))


def test_a_findings_transcripts_are_the_pages_that_a_link_serves(site, whole, link):
    shared = link(work=True)
    finding = next(
        each for each in hrefs(whole.pages["#/audit"]["html"]) if re.search("/responses.*task=scoring", each)
    )
    (listed,) = (page for address, page in whole.pages.items() if key(address) == key(finding))
    transcripts = {each for each in hrefs(listed["html"]) if "/responses/" in each}
    assert len(transcripts) == 3
    for each in transcripts:
        page = next(page for address, page in whole.pages.items() if key(address) == key(each))
        assert words(page["html"]) in words(site.client.get(each.replace("#/audit", shared)).text)


@pytest.mark.parametrize("work", [True, False])
def test_the_table_has_as_many_rows_behind_a_link_as_the_responses_page(site, link, work):
    file, shared = Contents(made(site, Disclosure(replies=work, work=work), findings=0)), link(work=work)
    filters = [each.split() for each in re.findall(r'data-parameters="([^"]*)"', file.table["html"])]
    markup = "".join(page["html"] for page in file.pages.values())
    queries = [
        dict(parse_qsl(json.loads(f'"{each}"'))) for each in re.findall(r'[\[,]"#/audit/responses\?([^"]*)', markup)
    ]
    queries += [dict(key(each)[1]) for each in hrefs(markup) if "/responses?" in each]
    one_of_each_kind = {frozenset(query): query for query in queries}
    assert len(one_of_each_kind) >= 5
    for query in one_of_each_kind.values():
        rows = set(range(len(file.table["rows"])))
        for names in (each for each in filters if set(each) <= query.keys()):
            rows &= set(file.table["matches"].get(urlencode({name: query[name] for name in names}), ()))
        served = re.search(r"of ([\d,]+) responses?\.", site.client.get(f"{shared}/responses", params=query).text)
        assert len(rows) == (int(served[1].replace(",", "")) if served else 0), query


def test_past_the_limits_the_responses_are_a_sample_and_no_table_is_cut(site, whole):
    tight = Contents(made(site, EVERYTHING, views=0, findings=0, responses=40, table_rows=30))
    assert len(tight.table["rows"]) == 40
    assert all(row in whole.table["rows"] for row in tight.table["rows"])
    assert len(set(tight.column("Model"))) > 4
    assert f"sample of 40 of the {site.audit.trials:,}" in tight.table["html"]
    assert 'id="sampled"' not in whole.table["html"]
    tables = {address: text for address, text in tight.files.items() if "/tables/" in address}
    assert tables.items() < whole.files.items()
    assert {"profiles", "responses", "findings"} & {key(each)[0].rpartition("/")[2] for each in tables} == {"profiles"}


def test_a_long_reply_is_cut_and_says_so(site, whole, monkeypatch):
    monkeypatch.setattr("samework.frontend.report_file.LONGEST_REPLY", 20)
    cut = Contents(made(site, EVERYTHING, views=0, findings=0, table_rows=0)).column("Reply")
    long = [(ours, full) for ours, full in zip(cut, whole.column("Reply"), strict=True) if full.startswith("Score")]
    assert long
    assert all(ours.startswith(f"{full[:20]}… (cut short") for ours, full in long)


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
        *("bell2002", "cohen1968", "holm1979", "lee2009", "monroe2008", "rooein2026signals"),
        *("warr-dollar-general", "welch1947"),
    ]
    assert all(work in page for work in ("Welch (1947)", "Holm (1979)"))
