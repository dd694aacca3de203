"""The author's side of sharing: the Share page."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from samework.audits import sharing
from samework.domain.aliases import model_aliases
from samework.domain.errors import NotFoundError
from samework.domain.sharing import Share, ShareRequest
from samework.domain.spec_io import parse
from samework.frontend.pages.page_context import PageContext
from samework.frontend.render import render
from samework.store import shares
from samework.store.database import Database
from samework.store.starter_material import is_all_starter
from samework.store.stored_report import StoredReport
from samework.web.context import Db, Reachable, SiteUrl

router = APIRouter(include_in_schema=False)


async def _form(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).multi_items() if isinstance(value, str)}


@router.get("/audits/{id}/share")
def show_share_page(request: Request, db: Db, reachable: Reachable, id: str) -> Response:
    return _page(db, id, _asked(request.query_params), reachable=reachable)


@router.post("/audits/{id}/share")
def make_link(
    db: Db, site: SiteUrl, reachable: Reachable, id: str, form: Annotated[dict[str, str], Depends(_form)]
) -> Response:
    asked = _asked(form)
    made, path = sharing.share(db, id, asked)
    return _page(db, id, asked, reachable=reachable, made=made, url=site + path)


@router.post("/audits/{id}/shares/{share_id}/revoke")
def revoke_link(db: Db, id: str, share_id: str) -> Response:
    if share_id not in [each.id for each in sharing.links_of(db, id)]:
        raise NotFoundError("This audit has no such link.")
    sharing.revoke(db, share_id)
    return RedirectResponse(f"/audits/{id}/share#links", status_code=303)


def _asked(fields: Mapping[str, str]) -> ShareRequest:
    return parse(
        ShareRequest, {name: fields[name] for name in ShareRequest.model_fields if fields.get(name, "").strip()}
    )


def _page(
    db: Database, id: str, asked: ShareRequest, *, reachable: bool, made: Share | None = None, url: str = ""
) -> Response:
    with db.read() as tx:
        report = StoredReport(tx, id, analysis=asked.analysis)
        within = f"/analyses/{asked.analysis}" if asked.analysis else ""
        ctx = PageContext(report, {}, base=f"/audits/{report.audit.id}{within}")
        page = render(
            "share.html",
            **ctx.template_vars,
            asked=asked,
            starter=is_all_starter(StoredReport(tx, id)),
            made=made,
            url=url,
            reachable=reachable,
            aliases=list(model_aliases(report.plan).values()),
            shares=shares.of_audit(tx, report.audit.id),
        )
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})
