"""The whole report as one HTML file that needs no network."""

from samework.domain.sharing import Disclosure
from samework.frontend.assets import assets
from samework.frontend.report_file import report_html, response_terms
from samework.store.database import Tx
from samework.store.outcomes import Where
from samework.web.one_file.downloads import table_files
from samework.web.one_file.findings import DECIDING, NEEDED, finding_cards
from samework.web.one_file.limits import Limits
from samework.web.one_file.packs import Packs
from samework.web.one_file.pages import RememberedReport, RowlessReport, around_main
from samework.web.one_file.rows import Rows
from samework.web.one_file.views import Views
from samework.web.rendering import framed, page_at

USUAL_LIMITS = Limits()


def one_file(
    tx: Tx, audit_id: str, disclosure: Disclosure, *, analysis: int | None = None, limits: Limits = USUAL_LIMITS
) -> bytes:
    """It is made from what a share link would show, so it can hold nothing that the link would withhold."""
    report = RememberedReport.now(tx, audit_id, disclosure, analysis=analysis)
    rowless = RowlessReport.now(tx, audit_id, disclosure, analysis=analysis)
    packs = Packs()
    views = Views(report, packs, limits)
    every_view = views.render()
    cards = finding_cards(rowless, views.drill_downs, limits)
    rows = Rows(report, limits)
    ctx = rowless.page_context()
    before, frame, after = around_main(framed(ctx, page_at(ctx, "responses"), "responses"))
    index = {
        "routes": [[tab, query, view, notice] for (tab, query), (view, notice) in views.routes.items()],
        "labels": views.labels,
        "tabs": list(ctx.tabs.items()),
        "frame": frame,
        "tables": table_files(report, packs, limits),
        "rows": packs.add_json(rows.as_columns()),
        "terms": packs.add_json(response_terms(ctx)),
        "findings": packs.add_json({"needed": NEEDED, "deciding": DECIDING, "cards": list(cards.items())}),
        "prompts": packs.add_json(rows.prompts()),
        "rowsLeftOut": report.count(Where()).found - rows.count if rows.count == limits.rows else 0,
        "textsLeftOut": rows.texts_left_out,
        "plotly": packs.add_compressed(assets()["plotly.min.js"].compressed),
    }
    packs.add_json(index)
    return report_html(
        title=report.audit.name,
        around=(before, after),
        stylesheets=list(views.stylesheets),
        packs=packs.encoded,
        views=len(views.labels),
        every_view=every_view,
        rows=rows.count,
        rows_left_out=index["rowsLeftOut"],
        texts_left_out=rows.texts_left_out,
    ).encode()
