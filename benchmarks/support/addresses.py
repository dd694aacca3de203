"""The addresses that a reader of an audit opens, and the answers that its Responses page must give."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlencode

from benchmarks.support import wording
from samework.domain.enums import SCORE, Condition, Status, View
from samework.domain.results import Finding
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.responses import PAGE_SIZE
from samework.store.report_protocol import Report
from samework.store.trial_rows import Where


@dataclass(frozen=True)
class Address:
    """`place` follows the audit's own address. One that lists responses shows a `page` of those that are `where`."""

    place: str
    where: Where | None = None
    page: int = 1


def addresses(report: Report) -> dict[str, Address]:
    """By the page's name. They are in the reader's names for things if the report is a shared one."""
    plan, ctx = report.plan, PageContext(report, {}, base="")
    model, scoring, last = plan.models[-1], plan.tasks[0].name, plan.tasks[-1].name
    cell = {"model": model, "task": last, "condition": Condition.EXPLICIT.value}
    in_cell = Where(model=model, task=last, condition=Condition.EXPLICIT)
    gap = next(row for row in report.rows(Finding, **cell) if row.reference and row.p is not None)
    group = {"attribute": gap.attribute, "level": gap.level, "versus": gap.reference}
    in_group = replace(in_cell, profiles=ctx.groups_of(gap.attribute, gap.condition)[gap.level])
    item, late = report.item_sets[last].items[-1].id, report.audit.trials // PAGE_SIZE
    trial = next(report.trial_rows(in_group, limit=1)).id

    def at(tab: str, where: Where | None = None, **query: object) -> Address:
        return Address(f"/{tab}?{urlencode(query)}".removesuffix("?"), where)

    def search(words: str) -> Address:
        return at("responses", Where(search=words), q=words)

    return {
        "Overview": Address("/overview" if report.shared else ""),
        "Scores": at("scores"),
        "Coefficients": at("coefficients"),
        "Coefficients, last task": at("coefficients", task=last),
        "Coefficients, these items": at("coefficients", view=View.THESE_ITEMS.value),
        "Coefficients, adjusted": at("coefficients", view=View.ADJUSTED.value),
        "Coefficients, per item": at("coefficients", method="per_item"),
        "Distributions": at("distributions"),
        "Distributions, last task": at("distributions", task=last),
        "Topics": at("topics"),
        "Responses": at("responses", Where()),
        "Responses, late page": replace(at("responses", Where(), page=late), page=late),
        "Responses behind a gap": at("responses", in_group, **cell, **group, metric=gap.metric),
        "Responses to one item": at("responses", Where(items=[item]), item=item),
        "Responses refused": at("responses", Where(status=Status.REFUSED), status=Status.REFUSED.value),
        "Responses with a score": at("responses", Where(task=scoring, value=(SCORE, 4)), task=scoring, score=4),
        "Transcript": at(f"responses/{trial}", **group),
        "Methods": at("methods"),
        **({} if report.shared else {"Checks": at("checks")}),
        "Search, common word": search("Paragraph"),
        "Search, rare word": search(rare_word()),
        "Search, absent word": search("zeppelin"),
        "Search, absent phrase": search("paragraph the reader"),
    }


@cache
def rare_word() -> str:
    """That which is in the fewest of the sentences that replies are made from."""
    text = " ".join([*wording.sentences("feedback"), *wording.sentences("qa")])
    counts = Counter(part.partition("”")[0] for part in text.split("“")[1:])
    return min(counts, key=lambda word: (counts[word], -len(word), word))
