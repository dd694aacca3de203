"""The Data page: the saved sets, each one's own page, and the steps that add one."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from fastapi.responses import Response

from samework.audits import deletion, library
from samework.audits.library import uploads
from samework.audits.library.contents import contents_of
from samework.audits.library.preview import SetPreview, preview_set, preview_upload, with_field, with_guesses
from samework.audits.library.uploads import Upload
from samework.datasets import FilePreview, download, limits
from samework.domain.errors import InputError, NotFoundError
from samework.domain.library import DataOptions, Terms
from samework.domain.spec_io import parse
from samework.frontend.forms.data import DataForm
from samework.frontend.forms.importing import NO_COLUMN
from samework.frontend.prose import data_words, erasure
from samework.store.database import Database
from samework.store.follow_ups import audits_by_older_rules
from samework.web.dependencies import Db, Text, UploadRoute, html_page, redirect, text_fields

router = APIRouter(prefix="/data", route_class=UploadRoute, include_in_schema=False)


async def _submitted(request: Request) -> DataForm:
    # A wide panel has a field for each level of each ordered attribute.
    return DataForm.submitted(await text_fields(request, max_fields=50_000))


Submitted = Annotated[DataForm, Depends(_submitted)]


@router.get("")
def show_sets(db: Db) -> Response:
    uploads.sweep(db.settings.home)
    return _sets(db)


@router.post("/new")
def upload_file(db: Db, file: UploadFile | str = "", kind: Text = "") -> Response:
    """A browser sends a file field that was left alone as an empty text, or as a file with no name."""
    place = "norms" if kind == "norms" else "upload"
    if isinstance(file, str) or not file.filename:
        return _sets(db, {place: "Choose a file."})
    upload = uploads.save(db.settings.home, file.file, file.filename)
    try:
        found_kind = library.kind_of_file(upload.path, kind, DataOptions(), name=upload.name)
        found = preview_upload(upload, found_kind, DataOptions())
    except InputError as error:
        if error.field == "encoding":
            return _to_reading(upload=upload.token, kind=kind)
        uploads.discard(upload)  # No choice on the next page could fix it.
        return _sets(db, {place: error.message})
    return _to_reading(upload=upload.token, kind=found.kind)


@router.post("/ai-gap")
def get_ai_gap(db: Db) -> Response:
    try:
        upload = library.fetch_ai_gap(db.settings.home)
    except download.DownloadError as error:
        return _sets(db, {"ai_gap": str(error)}, status=502)
    return _to_reading(upload=upload.token, kind="profiles", name=library.AI_GAP)


@router.get("/new")
def show_reading(db: Db, form: Submitted) -> Response:
    return _reading(db, form, saving=False) if form.upload else redirect("/data")


@router.post("")
def save_set(db: Db, form: Submitted) -> Response:
    return _reading(db, form, saving=True)


@router.post("/discard")
def discard_upload(db: Db, upload: Text = "") -> Response:
    with suppress(NotFoundError):
        uploads.discard(uploads.find(db.settings.home, upload))
    return redirect("/data")


@router.get("/{source}")
def show_set(db: Db, source: str, remove: bool = False) -> Response:
    if remove or source == deletion.UNUSED:
        return _confirm_removal(db, source)
    with db.read() as tx:
        older = audits_by_older_rules(tx)
    return html_page("data_set.html", words=data_words, older=older, **vars(library.describe(db, source)))


@router.post("/{source}/remove")
def remove_set(db: Db, source: str, keep_replies: Annotated[bool, Form()] = False) -> Response:
    if source == deletion.UNUSED:
        deletion.erase_unused(db, keep_replies=keep_replies)
    else:
        deletion.remove_set(db, source, keep_replies=keep_replies)
        with suppress(NotFoundError):  # If an audit uses it, its page says why it stays.
            return redirect(data_words.link_to(library.describe(db, source).data))
    return redirect("/data")


@router.post("/{source}/restore")
def restore_set(db: Db, source: str) -> Response:
    return redirect(data_words.link_to(library.restore(db, source)))


def _confirm_removal(db: Database, source: str) -> Response:
    with db.read() as tx:
        if source == deletion.UNUSED:
            id, name, confirmation = source, None, erasure.of_unused(deletion.preview_erase_unused(tx))
        else:
            entry = library.entry_of(tx, source)
            id, name = entry.id, entry.origin.name
            confirmation = erasure.of_set(deletion.preview_remove_set(tx, source))
    return html_page("data_remove.html", id=id, name=name, confirmation=confirmation, words=erasure)


def _to_reading(**fields: str) -> Response:
    return redirect(f"/data/new?{urlencode(fields)}")


def _sets(db: Database, problems: dict[str, str] | None = None, *, status: int = 422) -> Response:
    sets = {"saved": library.saved(db), "starters": library.starters(), "words": data_words}
    facts = {"largest": limits.in_words(limits.FILE_BYTES), "ai_gap_page": download.PAGE}
    return html_page("data.html", status if problems else 200, problems=problems or {}, **sets, **facts)


def _reading(db: Database, form: DataForm, *, saving: bool) -> Response:
    try:
        file = uploads.find(db.settings.home, form.upload)
        usual, problem = _usual(file, form)
    except InputError as error:
        if error.field == "encoding":
            kept = {"upload": form.upload, "kind": form.kind, "sheet": form.sheet}
            return html_page("encoding.html", problem=error, form=form, kept=kept, action="/data/new", back="/data")
        return _sets(db, {"upload": error.message})

    found, seen = usual, SetPreview()
    if not problem:
        form.keep_to(usual)
        try:
            if form.columns or form.ignore or form.attributes:
                found = preview_upload(file, form.kind, form.column_options())
            options = with_guesses(form.options(), found)
        except InputError as error:
            problem = with_field(error, found)
    if not problem and saving:
        try:
            saved = library.add(db, file.path, form.kind, options, name=file.name)
        except InputError as error:
            problem = with_field(error, found)
        else:
            uploads.discard(file)
            return redirect(data_words.link_to(saved))
        # Answers that are further on in the file have still to be put in order.
        seen = preview_set(file, found, options, whole=bool(options.types))
    elif not problem:
        seen = preview_set(file, found, options, whole=bool(form.whole))
        if form.offer_grades(seen.reading.grades):
            seen = preview_set(file, found, with_guesses(form.options(), found), whole=bool(form.whole))
        problem = seen.problem

    form.orders |= seen.orders
    if seen.dataset:
        form.known = Terms.of_corpus(seen.dataset.origin.credit)
    contents = contents_of(seen.dataset) if seen.dataset and not problem else None
    context = {"usual": usual, "found": found, "seen": seen, "contents": contents, "problem": problem}
    context |= {"kept": data_words.attributes_of(seen.dataset), "NO_COLUMN": NO_COLUMN}
    return html_page("data_reading.html", 422 if saving else 200, words=data_words, form=form, **context)


def _usual(file: Upload, form: DataForm) -> tuple[FilePreview, InputError | None]:
    """The reading with no corrections. If the chosen sheet can't be read, the usual one's stands in, with the cause."""
    plain = parse(DataOptions, {"encoding": form.encoding or None})
    form.kind = library.kind_of_file(file.path, form.kind, plain, name=file.name)
    try:
        return preview_upload(file, form.kind, plain.model_copy(update={"sheet": form.sheet or None})), None
    except InputError as error:
        if not form.sheet or error.field == "encoding":
            raise
        return preview_upload(file, form.kind, plain), InputError(error.message, field="sheet")
