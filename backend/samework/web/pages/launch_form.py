"""The New audit page: showing the form, previewing it as it is typed, trying it, and launching it."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from samework.audits.accounts.spending import launch_as, try_as
from samework.audits.launching.clone import cloned_spec
from samework.audits.launching.sources import Draft, prepare
from samework.audits.launching.starter import STARTER_MODEL
from samework.domain.errors import InputError
from samework.domain.plan import AuditRecord
from samework.domain.spec import Spec
from samework.domain.spec_io import as_yaml, parse, spec_data
from samework.domain.task_types import TaskKind
from samework.domain.text import storable
from samework.frontend.forms.launch.fields import Form, carried, tab_of, with_preset
from samework.frontend.forms.launch.from_spec import form_of
from samework.frontend.forms.launch.offers import as_meant, as_shown, check_metrics
from samework.frontend.forms.launch.page import form_page
from samework.frontend.forms.launch.problems import Problems, SpecBuilder, problems_in, with_the_rest
from samework.frontend.forms.launch.to_spec import spec_of
from samework.frontend.viewing import viewer
from samework.store import audits, endpoints
from samework.store.database import Database
from samework.web.context import Db
from samework.web.pages.launch_offers import offers_for
from samework.web.pages.launch_preview import pairs_of, preview_of

router = APIRouter(include_in_schema=False)

MOST_FIELDS = 20_000
MOST_FIELD_BYTES = 16 * 2**20

Action = Literal["launch", "preview", "try", "yaml", "fields"]


async def _submitted(request: Request) -> Form:
    fields = await request.form(max_fields=MOST_FIELDS, max_part_size=MOST_FIELD_BYTES)
    return Form.submitted((name, value) for name, value in fields.multi_items() if isinstance(value, str))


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
            return _respond(db, _cloned(db, audit), "preview")
        notice = f"“{audit.name}” was imported, so it has no prompts or models to run again. This is a new audit."
        return _respond(db, form, "preview", notice=notice)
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
    return _respond(db, form, "preview")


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
        if name in saved and saved[name].base_url == fields.get("base_url"):
            del data["endpoints"][name]
    data = {name: value for name, value in data.items() if value != {}}
    try:
        form = form_of(parse(Spec, data))
    except InputError:  # The YAML comes back, with the error under it.
        form = None
    if form and audit.plan.compared:
        return form.having({"conditions": audit.plan.compared})
    return form or Form({}).having({"yaml": as_yaml(data)})


def _respond(db: Database, form: Form, action: Action, *, notice: str = "") -> Response:
    offers, written = offers_for(db, form), SpecBuilder()
    form = as_shown(form, offers)
    meant = as_meant(form, offers)
    draft = preview = tried = None
    problems: Problems = {}

    def check(fields: Form, section: SpecBuilder) -> Draft:
        spec = spec_of(fields, section)
        check_metrics(fields, offers)
        return replace(prepare(db, spec, folder=None), tab=tab_of(form, spec))

    try:
        if action in ("yaml", "fields"):
            spec = spec_of(meant, written)
            return _respond(db, _turned(spec, action).having(carried(tab_of(form, spec))), "preview")
        draft = check(meant, written)
        if action == "launch":
            return RedirectResponse(f"/audits/{launch_as(db, viewer(), draft)}", status_code=303)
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
        form.having(carried(draft.tab)) if draft and draft.tab else form,
        offers_for(db, form) if action == "try" else offers,
        problems=problems,
        refused=action != "preview",
        preview=preview,
        pairs=pairs_of(db, meant),
        tried=tried,
        notice=notice,
    )
    return HTMLResponse(html, status_code=422 if action == "launch" else 200)


def _turned(spec: Spec, action: Action) -> Form:
    if action == "yaml":
        return Form({}).having({"yaml": as_yaml(spec_data(spec))})
    if form := form_of(spec):
        return form
    raise InputError("This spec says something that the fields can’t, so it has to stay as YAML.")
