"""The Mitigations page: whether another system prompt shrank the gaps, and at what cost."""

from dataclasses import replace

from samework.frontend.exhibits import Page
from samework.frontend.pages.changes import Changes
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.change_sentences import mitigation_statements


def mitigations(visit: PageContext) -> Page:
    if not visit.plan.mitigations:
        return Page("mitigations.html", {"statements": []})
    statements = mitigation_statements(visit.report, visit.names)
    model = visit.filters.pick("model", "Mitigation", {each.model: each.lead for each in statements})
    changes = Changes(
        rows=visit.report.rows,
        names=visit.names,
        links=visit.links,
        earlier=lambda row: replace(row, model=row.baseline),
        earlier_links=visit.links,
        sides=("Without", "With"),
    )
    charts, context = changes.exhibits(visit.filters, model, [task.name for task in visit.plan.tasks])
    return Page(
        "mitigations.html", {"statements": statements, "tried": visit.plan.mitigations[model], **context}, charts
    )
