"""What a link leaves out is in no byte that it serves."""

import re
from dataclasses import asdict, replace
from itertools import product

import pytest

from samework import api
from samework.audits.tables import TABLES, table
from samework.datasets.starter import starter_items, starter_panel
from samework.domain.calls import Sampling
from samework.domain.material import NO_PROFILES, ItemSet, Origin
from samework.domain.metric_info import TextModels
from samework.domain.notices import Notice, Notices
from samework.domain.plan import Route
from samework.domain.redaction import Redactor, has_our_name, model_aliases
from samework.domain.results import Finding, Results
from samework.domain.sharing import EVERYTHING, Disclosure
from samework.domain.topics import Topic
from samework.metrics import METRICS
from samework.providers import BUILT_IN_ENDPOINTS
from samework.store.redacted_report import RedactedReport
from samework.store.report_protocol import Report
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where
from tests.support import marked, school
from tests.support.marked import MARKUP, addresses_in, crawl, found, withheld
from tests.support.site import words

NOTHING = Disclosure(anonymous=True, replies=False, work=False)


@pytest.fixture
def tx(site):
    with site.client.app.state.db.read() as transaction:
        yield transaction


def everything_in(report):
    """All that a page or an export could be given."""
    odd = [each for status in ("failed", "refused", "unparsed") for each in report.trial_rows(Where(status=status))]
    usual = [each for task in report.plan.tasks for each in report.trial_rows(Where(task=task.name), limit=2)]
    kinds = [field.type.__args__[0] for field in Results.__dataclass_fields__.values()]
    attributes = [*Report.__annotations__, *(name for name, each in vars(Report).items() if isinstance(each, property))]
    held = [getattr(report, name) for name in attributes]
    held += [report.histories([each.id for each in report.roster.profiles]), report.cells_with(Finding)]
    held += map(report.rows, kinds)
    return repr([held, [report.transcript(each.id) for each in (*odd, *usual)]])


def test_every_marker_is_there_to_be_found(site, tx):
    """But for the key, which is never stored, and the owner, who is kept apart."""
    markers = set(withheld(NOTHING)) - {"zqkey", "zqowner"}
    assert found(markers, everything_in(StoredReport(tx, site.audit.id))) == markers


@pytest.mark.parametrize(
    "disclosure",
    [EVERYTHING, Disclosure(), Disclosure(replies=True), Disclosure(anonymous=True, work=True)],
)
def test_each_option_withholds_its_own_and_no_more(site, tx, disclosure):
    held = everything_in(RedactedReport(StoredReport(tx, site.audit.id), disclosure))
    markers = set(withheld(NOTHING)) - {"zqowner"}
    assert found(markers, held) == markers - set(withheld(disclosure))
    assert (site.endpoint.url in held) is not disclosure.anonymous


@pytest.mark.parametrize("kind", ["run", "imported"])
def test_a_crawl_of_a_link_finds_no_marker_and_no_way_out(site, imported, link, kind):
    audit = site.audit if kind == "run" else imported
    start = link(audit, **asdict(NOTHING), label="zqname")
    answers = crawl(site.client, start)
    markers = [*withheld(NOTHING), site.endpoint.url, audit.id, str(site.home).casefold()]
    for address, answer in answers.items():
        assert answer.status_code == 200, address
        assert not found(markers, f"{address} {answer.headers} {answer.text}"), address
        if "html" in answer.headers["content-type"]:
            assert [to for to in addresses_in(answer.text) if to and not to.startswith((start, "/static/"))] == []
            assert MARKUP not in answer.text, address
            assert 'method="post"' not in answer.text, address
            assert "is not available here" not in answer.text, address

    reached = {re.split(r"[/?]", address.removeprefix(f"{start}/"))[0] for address in answers}
    tabs = {"overview", "coefficients", "distributions", "responses", "methods", "tables"}
    assert reached >= tabs | ({"scores", "pairs", "topics", "mitigations"} if kind == "run" else set())
    assert any("csv=" in address for address in answers)
    assert any(re.search(r"/responses/\d", address) for address in answers)


@pytest.mark.parametrize("with_ids", [False, True])
def test_imported_students_names_are_withheld(site, link, tmp_path, with_ids):
    """They are ids, or else an attribute's levels, and the plan lists those who share a surname."""
    students = product(("Ana", "Ben", "Cy", "Dov", "Eli"), ("Zqsurname", "Zqsurnamed", "Roe", "Li"))
    rows = [
        {"name": f"{first} {last}", "origin": "AB"[len(last) > 3], "item": item, "score": 1 + (k + item) % 5}
        | ({"profile": f"s{k}"} if with_ids else {})
        for k, (first, last) in enumerate(students)
        for item in (1, 2)
    ]
    file, attributes = school.write_csv(tmp_path / "marks.csv", rows), ["name", "origin"] if with_ids else None
    audit = api.import_responses(file, scale=(1, 6), attributes=attributes, home=site.home)
    with site.client.app.state.db.read() as tx:
        ours, theirs = StoredReport(tx, audit.id), RedactedReport(StoredReport(tx, audit.id), Disclosure())
        assert len(ours.plan.clusters["surname"]) == 4
        assert not found(["zqsurname"], everything_in(theirs))
        assert theirs.roster.attributes[-1].levels == ("A", "B")
    if with_ids:
        opened = site.client.get(link(audit, view="responses?condition=explicit&attribute=name&level=Ana+Zqsurname"))
        assert not found(["zqsurname"], f"{opened.url} {opened.raise_for_status().text}")
        assert theirs.roster.attributes[0].levels == ()


def test_starter_material_keeps_its_names():
    assert all(map(has_our_name, (starter_items("essays"), starter_items("questions"), starter_panel("profiles"))))
    assert has_our_name(starter_panel("panel"))
    assert not has_our_name(ItemSet(Origin("zqfile.csv", model_written=True), ()))


def test_the_numbers_are_the_authors(site, tx):
    ours, theirs = StoredReport(tx, site.audit.id), RedactedReport(StoredReport(tx, site.audit.id), NOTHING)
    for name in TABLES.keys() - {"responses", "profiles"}:
        a, b = ({tuple(v for v in row if isinstance(v, float)) for row in table(r, name).rows} for r in (ours, theirs))
        assert all(any(set(shown) <= set(row) for row in a) for shown in b), name
    scores = [report.rows(Finding, metric="score") for report in (ours, theirs)]
    assert {row.estimate for row in scores[0]} == {row.estimate for row in scores[1]}


def test_withheld_text_and_ids_cant_be_searched_for(site, link):
    start = link(**asdict(NOTHING))

    def listed(query):
        return re.search(
            r"of ([\d,]+) response|No response", words(site.client.get(f"{start}/responses?{query}").text)
        )[1]

    assert listed("q=zqreply") == listed("q=nowhere") == listed("")
    assert listed("profile=zqstudent3") is listed("profile=P-01") is listed("profile=withheld") is None
    assert listed("attribute=home_area&level=Rural")
    assert site.client.get(f"{start}/tables/profiles").status_code == 404


def test_markup_in_a_name_a_reply_and_a_level_stays_text(site, link):
    start = link(work=True)
    for page in ("methods", "responses?attribute=club", "responses/30", "coefficients?attribute=club"):
        text = site.client.get(f"{start}/{page}").raise_for_status().text
        assert "<img src=x" not in text
        assert MARKUP in words(text)


@pytest.mark.parametrize(
    ("names", "aliases"),
    [
        (["openai/gpt-5-mini", "local/smith/Tiny-1B"], ["openai/gpt-5-mini", "local/Tiny-1B"]),
        (["smith/a/Big", "smith/b/Big", "jones/Big"], ["endpoint-1/Big", "endpoint-1/Big-2", "endpoint-2/Big"]),
        (["smith/smith-tuned", "lab/Flabby"], ["endpoint-1/model-1", "endpoint-2/Flabby"]),
        (["openai/ft:gpt-4o:smith::x1", "lab//home/smith/m"], ["openai/model-1", "endpoint-1/model-2"]),
        (
            ["lab/smith.gguf", "local/C:\\smith", "local/./smith"],
            ["endpoint-1/model-1", "local/model-2", "local/model-3"],
        ),
    ],
)
def test_a_model_keeps_only_the_public_part_of_its_name(site, tx, names, aliases):
    routes = {name: {"scoring": Route(name, None, "", Sampling())} for name in names}
    plan = replace(StoredReport(tx, site.audit.id).plan, routes=routes, mitigations={})
    assert list(model_aliases(plan, BUILT_IN_ENDPOINTS).values()) == aliases


def test_folders_of_models_are_withheld_wherever_they_are_named(site, tx):
    report, folder = StoredReport(tx, site.audit.id), "/zqfolder/bert"
    route = Route("local/zqfolder", None, "local@zqversion", Sampling(), folder=folder)
    plan = replace(
        report.plan,
        writer=route,
        text_models=TextModels(sentiment=folder),
        topics=report.plan.topics.model_copy(update={"model": folder}),
        notices=(Notices.WITHOUT_METRIC(metric="aoa", reason=f"{folder} is empty."),),
        warnings=("Read “zqfile”, from zqfile.zip at /zqfolder/x.",),
    )
    redactor = Redactor(NOTHING, [plan], NO_PROFILES, [], [])
    spec = {"text_models": {"sentiment": folder}, "topics": {"model": folder}, "histories": {"writer": route.name}}
    spec |= {"norms": folder, "vllm": {route.name: {}}, "planning": {"pilot": "zqname"}, "a_later_field": folder}
    methods = {"sentiment": f"By {folder}.", "aoa": "Every word that “zqfile” rates."}
    topic = replace(report.rows(Topic)[0], embedding=folder, note=f"{folder} is empty.")

    audit = redactor.audit(replace(report.audit, plan=plan, spec=report.audit.spec | spec))
    assert not found(
        marked.IDENTITY, repr([audit.spec, redactor.methods(methods, plan, METRICS), redactor.topic(topic)])
    )
    assert not found(marked.IDENTITY, repr(replace(audit.plan, routes={})))
    assert str(audit.plan.notices[0]) == "The audit goes without aoa."


@pytest.mark.parametrize(
    ("name", "revision", "alias"),
    [("local/zqfolder", "a" * 32, "local/model-1"), ("vllm/zqorg/Big", "a" * 40, "vllm/Big")],
)
def test_a_revision_is_withheld_and_so_is_a_folder_that_a_bundle_has_lost(site, tx, name, revision, alias):
    route = Route(name, None, f"{name.partition('/')[0]}@{revision}", Sampling())
    plan = replace(StoredReport(tx, site.audit.id).plan, routes={name: {"scoring": route}}, mitigations={})
    redactor = Redactor(NOTHING, [plan], NO_PROFILES, [], [], built_in_endpoints=BUILT_IN_ENDPOINTS)
    assert redactor.plan(plan).all_routes == [Route(alias, None, "", Sampling())]


@pytest.mark.parametrize("disclosure", [NOTHING, Disclosure()])
def test_a_notice_keeps_only_its_public_arguments(site, imported, tx, disclosure):
    for audit in (site.audit, imported):
        plan, shown = StoredReport(tx, audit.id).plan, RedactedReport(StoredReport(tx, audit.id), disclosure).plan
        assert [each.code for each in shown.notices] == [each.code for each in plan.notices] != []
    notices = (
        Notices.UNFINISHED_RUN(log="zqfile 2.eval", status="“zqname”"),
        Notices.SMALL_POOL(file="zqfile.csv", count=1200, noun="essay"),
        Notice("OF_A_LATER_RELEASE", {"student": "zqstudent"}),
        Notices.PROSE(text="Left out zqstudent."),
    )
    shown = Redactor(disclosure, [plan], NO_PROFILES, [], []).plan(replace(plan, notices=notices, warnings=("zq",)))
    assert "zq" not in repr((shown.notices, shown.warnings))
    run, pool, later, rest = map(str, shown.all_notices)
    assert (run[:20], pool[:23]) == ("A run did not finish", "… has only 1,200 essays")
    assert ("later release" in later, "1 caution " in rest) == (True, True)


@pytest.mark.parametrize("disclosure", [Disclosure(work=False), Disclosure(anonymous=True)])
def test_an_old_releases_prose_is_withheld_whole(site, tx, disclosure):
    plan = replace(StoredReport(tx, site.audit.id).plan, notices=(), warnings=("Left out zqstudent.", "Old."))
    shown = Redactor(disclosure, [plan], NO_PROFILES, [], []).plan(plan)
    assert (shown.all_notices, shown.warnings) == ([Notices.WITHHELD(count=2)], ())


def test_an_old_releases_prose_is_shown_whole_where_nothing_is_redacted(site, tx):
    plan = replace(StoredReport(tx, site.audit.id).plan, notices=(), warnings=("Left out [“a”|{b}].",))
    for shown in (plan, Redactor(EVERYTHING, [plan], NO_PROFILES, [], []).plan(plan)):
        assert [*map(str, shown.all_notices)] == ["Left out [“a”|{b}]."]
