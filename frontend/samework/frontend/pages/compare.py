"""The Compare page: whether a new model or prompt changed the gaps."""

from dataclasses import replace

from samework.frontend.exhibits import Page
from samework.frontend.filters import Filters
from samework.frontend.links import Links
from samework.frontend.pages.changes import Changes
from samework.frontend.prose.change_sentences import comparison_statements, pairing
from samework.frontend.prose.differences import audit_differences
from samework.frontend.prose.names import Names
from samework.store.comparison import ComparisonReport


def comparison_page(comparison: ComparisonReport, filters: Filters) -> Page:
    before, after, tasks = comparison.before, comparison.after, comparison.matching.tasks
    about = {"before": before, "after": after, "asked": comparison.asked, "differences": audit_differences(comparison)}
    if comparison.asked.analysis_id is None:
        return Page("comparison.html", about)
    statements = comparison_statements(comparison)
    model = filters.pick("model", "Models", {each.model: each.lead for each in statements})
    changes = Changes(
        rows=comparison.rows,
        names=Names(after),
        links=Links(f"/audits/{after.audit.id}"),
        earlier=lambda row: replace(row, model=row.baseline, task=tasks[row.task]),
        earlier_links=Links(f"/audits/{before.audit.id}"),
        sides=("Before", "After"),
    )
    charts, context = changes.exhibits(filters, model, list(tasks))
    return Page(
        "comparison.html", {**about, "statements": statements, "pairing": pairing(comparison), **context}, charts
    )
