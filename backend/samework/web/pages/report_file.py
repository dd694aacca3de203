"""The self-contained HTML report as a download."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from samework.domain.sharing import ShareRequest
from samework.domain.spec_io import parse
from samework.web.context import Db
from samework.web.report_file import report_file

router = APIRouter(include_in_schema=False)


@router.get("/audits/{id}/report.html")
@router.get("/audits/{id}/analyses/{number:int}/report.html")
def download_report(
    db: Db,
    id: str,
    number: int | None = None,
    anonymous: bool = False,
    replies: bool | None = None,
    work: bool | None = None,
) -> HTMLResponse:
    asked = parse(ShareRequest, {"anonymous": anonymous, "replies": replies, "work": work, "analysis": number})
    with db.read() as tx:
        content = report_file(tx, id, asked)
    # The name goes wherever the file does, so it says nothing of the audit.
    return HTMLResponse(content, headers={"Content-Disposition": 'attachment; filename="report.html"'})
