"""The finding that stands above the responses behind a dot or a cell, rendered ahead."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain, product
from time import monotonic

from samework.frontend.pages.groups import groups_of
from samework.web.one_file.limits import Limits
from samework.web.one_file.pages import Query, RowlessReport, links_in, query_of
from samework.web.rendering import framed, page_at

NEEDED = ("model", "task", "condition", "attribute")
DECIDING = (*NEEDED, "level", "gap", "metric", "view", "status")
_CARD = re.compile(r'<section class="card comparison">.*?</section>', re.DOTALL)


def finding_cards(report: RowlessReport, drill_downs: list[dict[str, str]], limits: Limits) -> dict[Query, str]:
    """For the views' links, then for the cards' own, then for the plain filters. A card is empty if none is shown."""
    cards: dict[Query, str] = {}
    further: deque[dict[str, str]] = deque()
    deadline = monotonic() + limits.finding_seconds

    def from_cards() -> Iterator[dict[str, str]]:
        while further:
            yield further.popleft()

    for filters in chain(drill_downs, from_cards(), _plain_filters(report), from_cards()):
        query = query_of({name: filters.get(name, "") for name in DECIDING})
        if query in cards or not all(map(filters.get, NEEDED)):
            continue
        if len(cards) >= limits.findings or monotonic() > deadline:
            break
        ctx = report.page_context(query)
        page = page_at(ctx, "responses")
        found = _CARD.search(framed(ctx, page, "responses")) if page.context["comparison"] else None
        cards[query] = found[0] if found else ""
        further.extend(filters for _, filters in links_in(cards[query]))
    return cards


def _plain_filters(report: RowlessReport) -> Iterator[Mapping[str, str]]:
    ctx, plan = report.page_context(), report.plan
    for cell in product(plan.models, [task.name for task in plan.crossed_tasks], plan.compared, ctx.names.attributes):
        for level in ("", *groups_of(ctx, cell[3], cell[2])):
            yield dict(zip(NEEDED, cell, strict=True)) | {"level": level}
