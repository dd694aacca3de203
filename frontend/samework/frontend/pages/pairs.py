"""The Pairs page: whether one changed cue moves the grade."""

from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.enums import Verdict
from samework.domain.material import Item
from samework.domain.pairs import PairAccuracy
from samework.domain.text import sentence
from samework.domain.thresholds import MIN_ITEMS
from samework.frontend.diffs import Part, word_diff
from samework.frontend.exhibits import Page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.pair_charts import PairCharts
from samework.frontend.pair_readings import Kind, Reading, readings
from samework.frontend.prose.pair_sentences import pair_cautions, pair_clauses, pair_statements

PAIRS_AT_ONCE = 20
MOST_TITLE_CLAUSES = 2


@dataclass(frozen=True)
class Text:
    """A variant's text, marked where it leaves the reference's."""

    variant: str
    parts: list[Part]


def pairs(ctx: PageContext) -> Page:
    report, names = ctx.report, ctx.names
    if not ctx.plan.paired_tasks:
        return Page("pairs.html", {"task": None})
    task = ctx.pick_task(ctx.plan.paired_tasks)
    found, pair_set = readings(report, task.name), report.item_sets[task.name]
    if not found:
        return Page("pairs.html", {"task": None})

    items, draw = list(pair_set.by_id), PairCharts(ctx, task, found)
    reading = _pick_model(ctx, found)
    shown = _pick_range(ctx, items)
    item = ctx.filters.pick("item", "Pair", {item: item for item in items}, default=_widest(reading))
    tested = any(row.verdict is not Verdict.TOO_FEW for each in found for row in each.cues)
    charts = [draw.across()] if tested else []
    charts += [draw.of_model(reading, shown)] if len(items) > 1 else []
    charts.append(draw.of_item(item))

    title = "; ".join(pair_clauses(report, names, task=task.name)[:MOST_TITLE_CLAUSES])
    accuracy = report.rows(PairAccuracy, task=task.name)
    context = {
        "task": task,
        "title": title if title.startswith(tuple(names.models.values())) else sentence(title),
        "statements": pair_statements(report, names, task=task.name),
        "cautions": pair_cautions(report, names, task=task.name),
        "count": len(items),
        "pooled": draw.pools,
        "least": MIN_ITEMS,
        "item": item,
        "reference": pair_set.variants[0],
        "correct": pair_set.by_id[item].correct_score,
        "texts": _texts(pair_set.by_id[item]),
        "accuracy": draw.accuracy([row for row in accuracy if not row.variant]) if accuracy else None,
    }
    return Page("pairs.html", context, charts)


def _pick_model(ctx: PageContext, found: Sequence[Reading]) -> Reading:
    gravest = min(found, key=lambda each: list(Kind).index(each.kind))
    options = {each.model: ctx.names.models[each.model] for each in found}
    model = ctx.filters.pick("model", "Model", options, default=gravest.model)
    return next(each for each in found if each.model == model)


def _pick_range(ctx: PageContext, items: list[str]) -> list[str]:
    starts = range(0, len(items), PAIRS_AT_ONCE)
    options = {str(k + 1): f"{k + 1} to {min(k + PAIRS_AT_ONCE, len(items))}" for k in starts}
    start = int(ctx.filters.pick("from", "Pairs", options, within="task")) - 1 if len(options) > 1 else 0
    return items[start : start + PAIRS_AT_ONCE]


def _widest(reading: Reading) -> str | None:
    """The pair with the largest gap, where any has one."""
    row = max(reading.differing_pairs, key=lambda row: abs(row.delta or 0), default=None)
    return row.item if row else None


def _texts(item: Item) -> list[Text]:
    """There are none in an imported audit that came without them."""
    others = list(item.variants.items())[1:] if item.text else []
    return [Text(name, word_diff(item.text, text) or [Part(text)]) for name, text in others if text]
