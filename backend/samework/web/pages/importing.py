"""Importing responses: the page on which a file's reading is checked."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Depends, Request, UploadFile
from fastapi.responses import Response

from samework.audits.accounts.spending import claim
from samework.audits.bundles import import_bundle
from samework.audits.bundles.file import is_bundle
from samework.audits.importing import drafted, import_file, preview_of
from samework.audits.library import uploads
from samework.audits.library.uploads import Upload
from samework.datasets.imported import preview_columns
from samework.datasets.imported.questions import UnclearColumnsError
from samework.domain.errors import InputError
from samework.domain.text import sentence
from samework.frontend.forms.importing import FIELDS, LISTS, NO_COLUMN, ImportForm
from samework.frontend.render import viewer
from samework.store.database import Database
from samework.web.dependencies import Db, Me, UploadRoute, html_page, panel_in, redirect, temporary_upload, text_fields
from samework.web.rest.data import claimed

router = APIRouter(route_class=UploadRoute, include_in_schema=False)


async def _submitted(request: Request) -> ImportForm:
    return ImportForm.submitted(await text_fields(request))


Submitted = Annotated[ImportForm, Depends(_submitted)]


@router.get("/imports/new")
def show_reading(db: Db, form: Submitted) -> Response:
    return _respond(db, form, importing=False) if form.upload else _ask_for_file()


@router.post("/imports/new")
def upload_file(db: Db, me: Me, file: UploadFile | str = "", profiles: UploadFile | str = "") -> Response:
    """A browser sends a file field that was left alone as an empty text, or as a file with no name."""
    if isinstance(file, str) or not file.filename:
        return _ask_for_file("Choose a file of responses.")
    with ExitStack() as stack:
        upload = temporary_upload(db, stack, file)
        if is_bundle(upload.path, upload.name):
            try:
                return redirect(f"/audits/{claimed(db, me, import_bundle(db, upload.path, name=upload.name))}")
            except InputError as error:
                return _ask_for_file(error.message)
        address = f"/imports/new?upload={upload.token}"
        if not isinstance(profiles, str) and profiles.filename:
            address += f"&profiles={temporary_upload(db, stack, profiles).token}"
        stack.pop_all()
    return redirect(address)


@router.post("/imports")
def submit_import(db: Db, form: Submitted) -> Response:
    return _respond(db, form, importing=True)


def _ask_for_file(problem: str = "") -> Response:
    return html_page("import.html", 422 if problem else 200, problem=problem)


def _respond(db: Database, form: ImportForm, *, importing: bool) -> Response:
    files: list[Upload] = []
    try:
        files += (uploads.find(db.settings.home, token) for token in (form.upload, form.profiles) if token)
        if not form.upload:
            return _ask_for_file("Choose a file of responses.")
        file, panel = files[0], panel_in(files[1] if form.profiles else None, form.opening_options())
        usual = preview_columns(file.path, name=file.name, options=form.opening_options())
    except InputError as error:
        if error.field == "encoding":
            kept = {"upload": form.upload, "profiles": form.profiles, "sheet": form.sheet}
            here = "/imports/new"
            return html_page("encoding.html", problem=error, form=form, kept=kept, action=here, back=here)
        if not form.sheet:  # No choice on the page could fix it.
            for each in files:
                uploads.discard(each)
        return _ask_for_file(error.message)

    form.keep_to(usual.columns, attributes=[a.name for a in panel.attributes] if panel else None)
    layout, preview, problem, undecoded = usual, None, "", False
    unclear: UnclearColumnsError | None = None
    try:
        layout = preview_columns(file.path, name=file.name, options=form.column_options(has_panel=bool(panel)))
        options = form.options()
        if importing:
            id = claim(db, viewer(), import_file(db, file.path, options, name=file.name, panel=panel))
            for each in files:
                uploads.discard(each)
            return redirect(f"/audits/{id}")
        with drafted(db, file.path, options, name=file.name, panel=panel) as draft:
            layout, preview = draft.reading.records.layout, preview_of(draft)
    except UnclearColumnsError as error:
        problem, unclear = f"{error.opening} Answer each question.", error
    except InputError as error:
        problem, undecoded = sentence(str(error)), error.field == "encoding"

    offered = {a.name: a.label for a in panel.attributes} if panel else {c: layout.heading(c) for c in layout.spare}
    if not form.has_chosen:
        # A problem elsewhere, such as a scale that is half typed, leaves the ticks as they are.
        read = preview or unclear
        form.found = form.attributes = list(offered if panel else read.attributes if read else form.attributes)
    offered |= {column: layout.heading(column) for column in form.attributes if column not in offered}
    context = {"file": file.name, "layout": layout, "usual": usual, "preview": preview, "problem": problem}
    context |= {"undecoded": undecoded, "offered": offered, "FIELDS": FIELDS, "NO_COLUMN": NO_COLUMN}
    context |= {"LISTS": LISTS, "questions": unclear.questions if unclear else ()}
    return html_page("import_reading.html", 422 if importing else 200, form=form, **context)
