"""The Mitigations page: whether another system prompt shrank the gaps, and at what cost."""

from dataclasses import replace

from samework.frontend.exhibits import Page
from samework.frontend.pages.changes import Changes
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.change_sentences import mitigation_statements


def mitigations(ctx: PageContext) -> Page:
    if not ctx.plan.mitigations:
        return Page("mitigations.html", {"statements": []})
    statements = mitigation_statements(ctx.report, ctx.names)
    model = ctx.filters.pick("model", "Mitigation", {each.model: each.lead for each in statements})
    changes = Changes(
        rows=ctx.report.rows,
        names=ctx.names,
        links=ctx.links,
        earlier=lambda row: replace(row, model=row.baseline),
        earlier_links=ctx.links,
        sides=("Without", "With"),
    )
    charts, context = changes.exhibits(ctx.filters, model, [task.name for task in ctx.plan.tasks])
    return Page("mitigations.html", {"statements": statements, "tried": ctx.plan.mitigations[model], **context}, charts)
