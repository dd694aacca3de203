"""Files in the JSON API: saved sets, and responses to import. Its routes and fields are public."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from samework.audits import deletion, library
from samework.audits.accounts.spending import claim
from samework.audits.importing import import_file
from samework.domain.imports import ImportOptions
from samework.domain.library import DataOptions, SavedData
from samework.domain.spec_io import parse
from samework.frontend.viewing import viewer
from samework.web.context import Db
from samework.web.rest.audits import AuditDetail, get_audit
from samework.web.uploading import UploadRoute, hold, options_in, panel_in

router = APIRouter(prefix="/api/v1", route_class=UploadRoute)


@router.post("/datasets", status_code=201)
def upload_dataset(
    db: Db,
    kind: Annotated[str, Form()],
    file: UploadFile,
    options: Annotated[str, Form(description="The name, credit, licence and corrections, as a JSON object.")] = "{}",
) -> SavedData:
    chosen = parse(DataOptions, options_in(options, example='{"columns": {"text": "Essay"}}'))
    with ExitStack() as stack:
        held = hold(db, stack, file)
        return library.add(db, held.path, kind, chosen, name=held.name)


@router.get("/datasets")
def list_datasets(db: Db) -> list[SavedData]:
    return library.saved(db)


@router.delete("/datasets/{source}", status_code=204)
def remove_dataset(db: Db, source: str, keep_replies: bool = False) -> None:
    """With `unused` for the source, it erases all that no audit uses, kept replies included."""
    if source == deletion.UNUSED:
        deletion.erase_unused(db, keep_replies=keep_replies)
    else:
        deletion.remove_set(db, source, keep_replies=keep_replies)


@router.post("/imports", status_code=201)
def import_responses(
    db: Db,
    file: UploadFile,
    profiles: UploadFile | None = None,
    options: Annotated[str, Form(description="The options, as a JSON object.")] = "{}",
) -> AuditDetail:
    chosen = parse(ImportOptions, options_in(options, example='{"scale": [1, 6]}'))
    with ExitStack() as stack:
        responses = hold(db, stack, file)
        panel = panel_in(hold(db, stack, profiles) if profiles else None, chosen)
        id = import_file(db, responses.path, chosen, name=responses.name, panel=panel)
    return get_audit(db, claim(db, viewer(), id))
