"""The New audit page: showing the form, previewing it as it is typed, and launching it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response

from samework.audits.estimate import Estimate, estimate
from samework.audits.launch import launch
from samework.audits.sources import UPLOADED, Draft, load_panel, prepare
from samework.audits.starter import STARTER_MODEL
from samework.domain.errors import InputError
from samework.domain.material import Attribute
from samework.domain.plan import TaskPlan
from samework.domain.spec import Spec
from samework.domain.spec_io import as_yaml, parse, spec_data
from samework.domain.words import Condition
from samework.frontend.form import Form, field_of
from samework.frontend.names import VIEWS
from samework.frontend.pages.transcript import Part, turns
from samework.frontend.render import render
from samework.store import audits, datasets, endpoints
from samework.store.database import Database
from samework.web.context import Db
from samework.web.pages import to_audit

router = APIRouter(include_in_schema=False)

MOST_OFFERED_MODELS = 8
UNWRITTEN = "(The history writer’s reply goes here.)"


@dataclass(frozen=True)
class Preview:
    estimate: Estimate
    task: TaskPlan
    essays: int
    prompts: dict[Condition, list[tuple[str, list[Part]]]]
    notes: list[str]
    spec: str


async def _submitted(request: Request) -> Form:
    fields = await request.form()
    return Form.submitted((name, value) for name, value in fields.multi_items() if isinstance(value, str))


@router.get("/audits/new")
def show_form(db: Db) -> Response:
    return _respond(db, Form(models=[STARTER_MODEL]), launching=False)


@router.post("/audits/new")
def submit_form(db: Db, form: Annotated[Form, Depends(_submitted)], preview: bool = False) -> Response:
    return _respond(db, form, launching=not preview)


def _respond(db: Database, form: Form, *, launching: bool) -> Response:
    attributes: tuple[Attribute, ...] = ()
    with suppress(InputError):  # It comes up again below, with its field.
        attributes = load_panel(db, form.profiles, folder=None).attributes
    form.offer_attributes([attribute.name for attribute in attributes])

    draft = error = None
    try:
        draft = prepare(db, parse(Spec, form.spec_data()), folder=None)
        if launching:
            return to_audit(launch(db, draft))
    except InputError as problem:
        error = problem
    html = render(
        "new.html",
        form=form,
        attributes=attributes,
        views={"": "Automatic"} | {view.value: term.label for view, term in VIEWS.items()},
        preview=draft and _preview(db, draft),
        error=error,
        error_field=error and field_of(error),
        **_offers(db, form),
    )
    return HTMLResponse(html, status_code=422 if launching else 200)


def _offers(db: Database, form: Form) -> dict[str, object]:
    with db.read() as tx:
        names = ["local", "openai", *endpoints.saved(tx)]
        used = [model for audit in audits.newest_first(tx) for model in audit.plan.models]
        uploads = datasets.uploads(tx)
    usable = [model for model in dict.fromkeys(used) if model.partition("/")[0] in names and "//" not in model]
    models = dict.fromkeys([STARTER_MODEL, *usable[:MOST_OFFERED_MODELS], *form.models], "")
    models[STARTER_MODEL] = "Runs on this machine. It shows the method and is no grader."
    sets = {
        "items": {"starter:essays": "Starter essays (model-written)"},
        "profiles": {"starter:profiles": "Starter profiles (model-written)"},
    }
    for upload in uploads:
        sets[upload.kind][UPLOADED + upload.id] = f"{upload.name} ({upload.size:,})"
    return {"endpoints": names, "known_models": models, "sets": sets}


def _preview(db: Database, draft: Draft) -> Preview:
    design, task = draft.design, draft.design.tasks[0]
    prompts = {}
    for condition in design.conditions:
        context = next(context for context in design.contexts if context.condition is condition)
        while context.unwritten:
            context = context.with_reply(UNWRITTEN)
        prompts[condition] = turns(context.opening(design.system_prompt), next(iter(task.messages.values())))
    notes = [*task.items.origin.notes, *design.panel.origin.notes]
    return Preview(estimate(db, draft), task.plan, len(task.messages), prompts, notes, as_yaml(spec_data(design.spec)))
