"""The one-file report as a download."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from samework.audits.sharing import disclosure_for
from samework.domain.sharing import ShareRequest
from samework.store.stored_report import StoredReport
from samework.web.context import Db
from samework.web.one_file import one_file

router = APIRouter(include_in_schema=False)


@router.get("/audits/{id}/report.html")
def download_report(
    db: Db, id: str, anonymous: bool = False, replies: bool | None = None, work: bool | None = None
) -> HTMLResponse:
    return _download(db, id, ShareRequest(anonymous=anonymous, replies=replies, work=work), None)


@router.get("/audits/{id}/analyses/{number:int}/report.html")
def download_exploratory_report(
    db: Db, id: str, number: int, anonymous: bool = False, replies: bool | None = None, work: bool | None = None
) -> HTMLResponse:
    return _download(db, id, ShareRequest(anonymous=anonymous, replies=replies, work=work), number)


def _download(db: Db, id: str, asked: ShareRequest, analysis: int | None) -> HTMLResponse:
    with db.read() as tx:
        content = one_file(tx, id, disclosure_for(StoredReport(tx, id), asked), analysis=analysis)
    # The name goes wherever the file does, so it says nothing of the audit.
    return HTMLResponse(content, headers={"Content-Disposition": 'attachment; filename="report.html"'})
