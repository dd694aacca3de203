"""The JSON API of files: saved sets, responses to import, and bundles. Its routes and fields are public."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import Response, StreamingResponse

from samework.audits import bundles, deletion, library
from samework.audits.accounts.spending import claim
from samework.audits.bundles import Opened
from samework.audits.bundles.writing import bundle_pieces
from samework.audits.importing import import_file
from samework.domain.accounts import Viewer
from samework.domain.formats.bundle import ENDING
from samework.domain.library import DataOptions, ImportOptions, SavedData
from samework.domain.spec_io import parse
from samework.frontend.render import viewer
from samework.store.database import Database
from samework.web.dependencies import Db, Me, UploadRoute, options_in, panel_in, temporary_upload
from samework.web.rest.audits import AuditDetail, get_audit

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
        upload = temporary_upload(db, stack, file)
        return library.add(db, upload.path, kind, chosen, name=upload.name)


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
        responses = temporary_upload(db, stack, file)
        panel = panel_in(temporary_upload(db, stack, profiles) if profiles else None, chosen)
        id = import_file(db, responses.path, chosen, name=responses.name, panel=panel)
    return get_audit(db, claim(db, viewer(), id))


@router.get("/audits/{id}/bundle", response_class=StreamingResponse)
def get_bundle(db: Db, id: str) -> Response:
    pieces = bundle_pieces(db, id, {})
    next(pieces)  # So that a wrong id is an error, and not a download that breaks off.
    headers = {"Content-Disposition": f'attachment; filename="{id}{ENDING}"'}
    return StreamingResponse(pieces, media_type="application/zip", headers=headers)


@router.post("/bundles", status_code=201)
def import_bundle(db: Db, me: Me, file: UploadFile, response: Response) -> AuditDetail:
    """The status is 200 if the same bundle had been imported before."""
    with ExitStack() as stack:
        upload = temporary_upload(db, stack, file)
        opened = bundles.import_bundle(db, upload.path, name=upload.name)
    response.status_code = 201 if opened.new else 200
    return get_audit(db, claimed(db, me, opened))


def claimed(db: Database, me: Viewer, opened: Opened) -> str:
    """The audit's id. One that was here already keeps its owner."""
    return claim(db, me, opened.id) if opened.new else opened.id
