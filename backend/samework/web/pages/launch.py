"""The New audit page: what it offers, previewing it as it is typed, trying it, and launching it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response

from samework.audits.accounts.spending import launch_as, try_as
from samework.audits.launching.estimate import design_notices, estimate
from samework.audits.launching.metrics import metric_obstacle
from samework.audits.launching.planning import panel_survey
from samework.audits.launching.planning_text import outlook_lines
from samework.audits.launching.presets import STARTER_MODEL, cloned_spec
from samework.audits.launching.sizing import Sizes, size_audit
from samework.audits.launching.sources import Draft, load_pairs, prepare
from samework.audits.library.loading import STARTER, load_set
from samework.datasets.starter import PANELS, starter_pairs
from samework.domain.enums import Condition, State
from samework.domain.errors import InputError
from samework.domain.formats.bundle import arrival_of
from samework.domain.library import UPLOADED
from samework.domain.material import ItemSet, PairSet, Panel
from samework.domain.metric_info import TextModels
from samework.domain.money import UnbookedCost
from samework.domain.notices import Notices
from samework.domain.plan import AuditRecord
from samework.domain.services import Service, spec_without_secrets
from samework.domain.spec import Endpoint, Spec
from samework.domain.spec_io import as_yaml, parse, spec_data
from samework.domain.spec_tasks import PairsTask
from samework.domain.task_types import TaskKind
from samework.domain.text import storable
from samework.frontend.forms.launch.fields import WORKSHEETS, Form, cost_fields, unbooked_cost
from samework.frontend.forms.launch.from_spec import form_of
from samework.frontend.forms.launch.offers import PROFILES, Offers, SetSummary, as_meant, as_shown, check_metrics
from samework.frontend.forms.launch.page import PairsShown, design_preview, form_page, pairs_shown
from samework.frontend.forms.launch.problems import Problems, SpecBuilder, problems_in, with_the_rest
from samework.frontend.forms.launch.questions import with_preset
from samework.frontend.forms.launch.to_spec import spec_of, task_of
from samework.frontend.render import viewer
from samework.metrics import TEXT_METRICS
from samework.providers import BUILT_IN_ENDPOINTS, describe
from samework.store import accounts, audits, datasets, endpoints
from samework.store.database import Database, Tx
from samework.web.dependencies import Db, redirect, text_fields

router = APIRouter(include_in_schema=False)

MOST_FIELDS = 20_000
MOST_FIELD_BYTES = 16 * 2**20
MOST_OFFERED_MODELS = 8

# Each choice of a set: its field, the kind of set, and the starter sets that it offers.
_CHOICES = {
    TaskKind.SCORING: ("scoring.items", "items", ["essays"]),
    TaskKind.FEEDBACK: ("feedback.items", "items", ["essays"]),
    TaskKind.QA: ("qa.items", "items", ["questions"]),
    TaskKind.PAIRS: ("pairs.items", "pairs", ["worksheets"]),
    PROFILES: ("profiles.source", "profiles", list(PANELS)),
}

Action = Literal["launch", "preview", "try", "rewrite", "size", "yaml", "fields"]


async def _submitted(request: Request) -> Form:
    return Form.submitted(await text_fields(request, max_fields=MOST_FIELDS, max_part_size=MOST_FIELD_BYTES))


@router.get("/audits/new")
def show_form(
    db: Db,
    model: str = STARTER_MODEL,
    clone: str = "",
    preset: str = "",
    items: str = "",
    questions: str = "",
    profiles: str = "",
    pairs: str = "",
) -> Response:
    form = Form.usual().having({"models": storable(model)})
    if clone:
        with db.read() as tx:
            audit = audits.get(tx, clone)
        if not audit.plan.imported:
            return _respond(db, _cloned(db, audit), "preview", posted=False)
        notice = f"“{audit.name}” was imported, so it has no prompts or models to run again. This is a new audit."
        return _respond(db, form, "preview", notice=notice, posted=False)
    with db.read() as tx:
        host = endpoints.saved(tx).get(model.partition("/")[0])
    if isinstance(host, Service) and "messages" not in host.slots:
        form = form.having({"conditions": [Condition.EXPLICIT]})
    if items == form.line("qa.items"):
        items, questions = "", items
    sets = {TaskKind.SCORING: items, TaskKind.QA: questions, TaskKind.PAIRS: pairs}
    named = {f"{kind}.items": source for kind, source in sets.items()}
    named |= {"feedback.items": items, "profiles.source": profiles}
    form = form.having({field: storable(source) for field, source in named.items() if source})
    if preset or (pairs and not (items or questions)):
        form = with_preset(form, preset or "pairs")
    elif any(sets.values()):
        form = form.having({"tasks": [kind for kind, source in sets.items() if source]})
    return _respond(db, form, "preview", posted=False)


@router.post("/audits/new")
def submit_form(
    db: Db, form: Annotated[Form, Depends(_submitted)], do: Action = "launch", preview: bool = False, preset: str = ""
) -> Response:
    if preset:
        return _respond(db, with_preset(form, preset), "preview")
    return _respond(db, form, "preview" if preview else do)


def _cloned(db: Database, audit: AuditRecord) -> Form:
    with db.read() as tx:
        saved = endpoints.saved(tx)
    data = cloned_spec(audit)
    # An address from a spec file can't be used here, but one that has since been saved under its name can.
    for name, fields in list(data.get("endpoints", {}).items()):
        if name in saved and _is_saved(fields, saved[name]):
            del data["endpoints"][name]
    data = {name: value for name, value in spec_without_secrets(data).items() if value != {}}
    try:
        form = form_of(parse(Spec, data))
    except InputError:  # The YAML comes back, with the error under it.
        form = None
    if form and audit.plan.compared:
        return form.having({"conditions": audit.plan.compared})
    return form or Form({}).having({"yaml": as_yaml(data)})


def _is_saved(fields: dict[str, object], saved: Endpoint | Service) -> bool:
    if isinstance(saved, Service):
        return all(
            (fields.get(name) or None) == (getattr(saved, name) or None) for name in ("url", "headers", "body", "reply")
        )
    return saved.base_url == fields.get("base_url")


def _respond(
    db: Database, form: Form, action: Action, *, notice: str = "", posted: bool = True, sized: Sequence[str] = ()
) -> Response:
    offers, written = offers_for(db, form), SpecBuilder()
    form = as_shown(form, offers)
    meant = as_meant(form, offers)
    draft = preview = tried = None
    problems: Problems = {}

    def check(fields: Form, section: SpecBuilder) -> Draft:
        spec = spec_of(fields, section)
        check_metrics(fields, offers)
        prepared = prepare(db, spec, folder=None)
        return replace(prepared, unbooked=unbooked_cost(form, prepared.design.spec))

    try:
        if action in ("yaml", "fields"):
            spec = spec_of(meant, written)
            return _respond(db, _converted(spec, action).having(cost_fields(unbooked_cost(form, spec))), "preview")
        if action == "size":
            sizing = size_audit(db, spec_of(meant, written))
            return _respond(db, _resized(form, sizing.sizes), "preview", sized=sizing.lines)
        draft = check(meant, written)
        if action == "launch":
            return redirect(f"/audits/{launch_as(db, viewer(), draft)}")
        if action == "rewrite" and draft.rewriting:
            _launch_rewriting(db, draft)
            form = form.having(cost_fields(UnbookedCost()))  # The run has booked it.
            draft = check(meant, written)
        if action == "try":
            tried = try_as(db, viewer(), draft)
    except InputError as error:
        problems = problems_in(error, form, written)
        problems = problems if draft else with_the_rest(problems, meant, check)
    try:
        preview = draft and preview_of(db, draft, in_fields=not form.is_yaml)
    except InputError as error:
        problems = problems_in(error, form, written) | problems
    html = form_page(
        form.having(cost_fields(draft.unbooked)) if draft and draft.unbooked else form,
        offers_for(db, form) if action == "try" else offers,
        problems=problems,
        refused=action != "preview",
        preview=preview,
        pairs=pairs_of(db, meant),
        tried=tried,
        draft=draft,
        notice=notice,
        posted=posted,
        sized=sized,
    )
    return HTMLResponse(html, status_code=422 if action == "launch" else 200)


def _resized(form: Form, sizes: Sizes | None) -> Form:
    if sizes is None:
        return form
    samples = {f"{task}.sample": str(count) for task, count in sizes.items.items()}
    field = "profiles.build.size" if form.builds else "profiles.sample"
    return form.having(samples | ({field: str(sizes.profiles)} if sizes.profiles else {}))


def _launch_rewriting(db: Database, draft: Draft) -> None:
    try:
        launch_as(db, viewer(), draft.next_run())
    except InputError as error:
        raise InputError(error.message, field="budget" if error.field == "budget" else draft.unwritten) from error


def _converted(spec: Spec, action: Action) -> Form:
    if action == "yaml":
        return Form({}).having({"yaml": as_yaml(spec_data(spec))})
    if form := form_of(spec):
        return form
    raise InputError("This spec says something that the fields can’t, so it has to stay as YAML.")


def offers_for(db: Database, form: Form) -> Offers:
    with db.read() as tx:
        built_in = (name for name in BUILT_IN_ENDPOINTS if not describe(name, None).runs_code)
        names = list(dict.fromkeys([*built_in, *endpoints.saved(tx)]))
        earlier, sets = audits.newest_first(tx), _sets(tx, form)
        allowance, priced = _allowance(tx), sorted(endpoints.saved_prices(tx))
    run_here = (audit.plan for audit in earlier if not (audit.plan.imported or arrival_of(audit)))
    used = (route.name for plan in run_here for route in plan.all_routes)
    known = dict.fromkeys([*used, *priced])
    usable = [model for model in known if model.partition("/")[0] in names and "//" not in model]
    models = dict.fromkeys([STARTER_MODEL, *usable[:MOST_OFFERED_MODELS], *form.all("models")], "")
    models[STARTER_MODEL] = "Runs on this machine. It shows the method and is no grader."
    obstacles = {
        metric: reason
        for metric in TEXT_METRICS
        if (
            reason := metric_obstacle(
                db, metric, TextModels(), has_norms=bool(sets["norms"]), online=False, language=form.language
            )
        )
    }
    return Offers(
        endpoints=names,
        models=models,
        sets=sets,
        chosen={name: _chosen(db, kind, form.line(field)) for name, (field, kind, _) in _CHOICES.items()},
        pilots={audit.id: audit.name for audit in earlier if audit.state is State.DONE},
        obstacles=obstacles,
        allowance=allowance,
    )


def _allowance(tx: Tx) -> float | None:
    person = viewer().person
    if person is None or person.spending_limit is None:
        return None
    return accounts.spending(tx, person.id).left_of(person.spending_limit)


def _sets(tx: Tx, form: Form) -> dict[str, dict[str, str]]:
    uploads = datasets.listed(tx)

    def options(field: str, kind: str, starters: Sequence[str] = ()) -> dict[str, str]:
        found = {STARTER + name: f"Starter {name} (model-written)" for name in starters}
        found |= {UPLOADED + each.id: f"{each.origin.name} ({each.size:,})" for each in uploads if each.kind == kind}
        if (source := form.line(field)) and source not in found:
            frozen = datasets.kind_of(tx, source.removeprefix(UPLOADED)) == kind
            found[source] = "Those of the cloned audit" if frozen else source
        return found

    return {name: options(*choice) for name, choice in _CHOICES.items()} | {"norms": options("norms", "norms")}


def _chosen(db: Database, kind: str, source: str) -> SetSummary:
    try:
        return _summarise(db, kind, source)
    except InputError:  # It comes up again when the spec is prepared, with its field.
        return SetSummary()


@lru_cache(maxsize=32)
def _summarise(db: Database, kind: str, source: str) -> SetSummary:
    """A set never changes under its name, and the form asks about it at every keystroke."""
    if kind == "items":
        return SetSummary.of(load_set(db, ItemSet, source, folder=None))
    if kind == "profiles":
        return SetSummary.of(load_set(db, Panel, source, folder=None))
    if source == WORKSHEETS:
        return SetSummary.of(starter_pairs(source.partition(":")[2]))
    return SetSummary.of(load_set(db, PairSet, source, folder=None))


def preview_of(db: Database, draft: Draft, *, in_fields: bool) -> dict[str, object]:
    """`outlook` says in full what the power summaries say in short. `warnings` lacks what the page says elsewhere."""
    design, size = draft.design, estimate(db, draft)
    untestable = not any(each.comparisons for each in size.conditions)
    codes = [Notices.WITHOUT_METRIC.name] * in_fields + [Notices.UNTESTABLE.name] * untestable
    shown_elsewhere = {str(each) for each in design_notices(design) if each.code in codes}
    slots = {name: draft.models[name].slots for name in design.spec.models}
    return design_preview(design, slots, size.outlook, size.time) | {
        "estimate": size,
        "outlook": outlook_lines(size.outlook),
        "survey": panel_survey(design.panel) if design.panel.profiles else None,
        "warnings": [each for each in size.warnings if each not in shown_elsewhere],
    }


def pairs_of(db: Database, form: Form) -> PairsShown | None:
    """Apart from the rest, so that the editor shows its diff whatever is wrong elsewhere."""
    if TaskKind.PAIRS not in form.tasks:
        return None
    try:
        task = parse(PairsTask, task_of(form, TaskKind.PAIRS, SpecBuilder()).data)
        return pairs_shown(load_pairs(db, task, field="", folder=None))
    except InputError:  # It comes up again when the spec is prepared, with its field.
        return None
