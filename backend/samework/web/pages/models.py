"""The Models page: endpoints, their keys and their models, and prices."""

from urllib.parse import quote

from fastapi import APIRouter
from fastapi.responses import Response

from samework.audits.installation import endpoints, keys
from samework.audits.installation.endpoints import Entry, Probe, find_entry
from samework.domain.endpoints import PRESETS
from samework.domain.enums import Queue
from samework.domain.errors import InputError, collected
from samework.domain.money import FREE
from samework.domain.spec import Endpoint
from samework.domain.text import storable
from samework.frontend.forms.models import NEW_SERVICE, EndpointForm, PriceForm, problems_of, rate
from samework.providers import PROVIDERS
from samework.store import jobs
from samework.store.database import Database
from samework.web.dependencies import Db, Fields, html_page, redirect

router = APIRouter(prefix="/models", include_in_schema=False)


@router.get("")
def show_models(db: Db, price: str = "") -> Response:
    model = storable(price)
    return _page(db, PriceForm.of(model, endpoints.price_list(db).get(model)))


@router.get("/new")
def show_new_endpoint(preset: str = "", kind: str = "") -> Response:
    return _endpoint_page(NEW_SERVICE if kind == NEW_SERVICE.kind else EndpointForm.from_preset(preset), None)


@router.post("/new")
def add_endpoint(db: Db, fields: Fields) -> Response:
    return _save(db, dict(fields), None)


@router.get("/endpoints/{name}")
def show_endpoint(db: Db, name: str) -> Response:
    entry = find_entry(db, name)
    return _endpoint_page(EndpointForm.of(name, entry.endpoint, stored_key=entry.stored_key), entry)


@router.post("/endpoints/{name}")
def edit_endpoint(db: Db, name: str, fields: Fields) -> Response:
    return _save(db, dict(fields) | {"name": name}, find_entry(db, name))


@router.post("/endpoints/{name}/test")
def test_endpoint(db: Db, name: str, fields: Fields) -> Response:
    """A POST, because it sends the key: a link on another site must not set that off."""
    result = endpoints.probe(db, find_entry(db, name), storable(dict(fields).get("tested_model", "")))
    return _page(db, PriceForm(), tested=(name, result))


@router.post("/endpoints/{name}/remove")
def drop_endpoint(db: Db, name: str) -> Response:
    endpoints.remove_endpoint(db, name)
    return _back("endpoints")


@router.post("/prices")
def save_price(db: Db, fields: Fields) -> Response:
    form = PriceForm.submitted(dict(fields))
    try:
        endpoints.set_price(db, form.data())
    except InputError as error:
        return _page(db, form, error=error)
    return _back("prices")


@router.post("/prices/remove")
def drop_price(db: Db, fields: Fields) -> Response:
    endpoints.remove_price(db, dict(fields).get("model", ""))
    return _back("prices")


def _save(db: Database, typed: dict[str, str], before: Entry | None) -> Response:
    form, key = EndpointForm.submitted(typed), ""
    data, faults = form.data()
    if before is None and form.name in endpoints.saved_entries(db):
        taken = f"there is already an endpoint “{form.name}”; edit it, or choose another name."
        faults.append(InputError(taken, field="name"))
    if form.key_from == "stored":
        key = typed.get("key", "").strip() or keys.uncarried(db.settings, typed.get("typed_key", ""))
        with collected(faults):
            if not key:
                _require_stored_key(form, None if typed.get("typed_key") else before)
    try:
        entry = endpoints.save_endpoint(db, data, key=key or None, over_http=True, faults=faults)
    except InputError as error:
        is_kept = key and all(each.field != "key" for each in (error, *error.others))
        typed_key = keys.carried(db.settings, key) if is_kept else ""
        return _endpoint_page(form.without_strays(), before, error=error, typed_key=typed_key)
    return _back(f"endpoint-{entry.name}")


def _require_stored_key(form: EndpointForm, before: Entry | None) -> None:
    if not (before and before.stored_key):
        raise InputError("paste the key, or choose another way to give it.", field="key")
    if (form.url if form.is_service else form.base_url.rstrip("/")) != before.endpoint.address:
        raise InputError("a stored key goes only to the address that it was stored for; paste it again.", field="key")


def _endpoint_page(
    form: EndpointForm, entry: Entry | None, *, error: InputError | None = None, typed_key: str = ""
) -> Response:
    preset = PRESETS.get(form.preset)
    usual = {name: field.default for name, field in Endpoint.model_fields.items()}
    usual |= {"concurrency": preset.concurrency} if preset else {}
    context = {"form": form, "entry": entry, "preset": preset, "usual": usual, "typed_key": typed_key}
    return html_page("endpoint.html", 422 if error else 200, problems=problems_of(error), **context)


def _page(
    db: Database, form: PriceForm, *, tested: tuple[str, Probe] | None = None, error: InputError | None = None
) -> Response:
    entries, openai_fault = endpoints.saved_entries(db), None
    try:
        entries["openai"] = find_entry(db, "openai")
    except InputError as fault:
        openai_fault = str(fault)
    name, result = tested or ("", None)
    with db.read() as tx:
        gpu_workers = sum(Queue.GPU in worker.queues for worker in jobs.live_workers(tx))
    return html_page(
        "models.html",
        422 if error else 200,
        entries=entries,
        openai_fault=openai_fault,
        providers=PROVIDERS,
        gpu_workers=gpu_workers if db.settings.broker_url else None,
        tested=name,
        probe=result,
        listed=endpoints.prices_of(db, (f"{name}/{model}" for model in result.models)) if result else {},
        prices=endpoints.price_list(db),
        form=form,
        problems=problems_of(error),
        USUAL_MODEL=endpoints.USUAL_MODEL,
        rate=rate,
        FREE=FREE,
        PRESETS=PRESETS,
    )


def _back(anchor: str) -> Response:
    return redirect(f"/models#{quote(anchor)}")
