"""The Words page: the words and phrases that each group or variant gets more often."""

from functools import partial

from samework.domain.enums import Condition
from samework.domain.words import MIN_NAMES, MOST_KEPT, MarkedWord, WordSearch
from samework.frontend.components import CORRECTED_P, Chart, Column, DataTable, Page
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, Series, interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import fixed, p_value, percent
from samework.frontend.prose.words import Wording, wordings

MOST_DRAWN = 8
"""Of each side."""


def words(ctx: PageContext) -> Page:
    searches, filters, names = ctx.report.rows(WordSearch), ctx.filters, ctx.names
    if not searches:
        return Page("words.html", {"search": None})
    strongest = {(w.lead.model, w.lead.task, w.lead.condition): k for k, w in [*enumerate(ctx.summary.wordings)][::-1]}
    searches.sort(key=lambda row: (not row.found, strongest.get((row.model, row.task, row.condition), 0)))
    conditions = {str(condition): term.label for condition, term in CONDITIONS.items()}
    offered = {"task": names.task_options(ctx.plan.tasks), "model": names.models, "condition": conditions}
    for name, options in offered.items():
        searches = filters.subset(searches, name, capital(name), options, default=getattr(searches[0], name))
    search = searches[0]
    rows = ctx.report.rows(MarkedWord, model=search.model, task=search.task, condition=search.condition)
    found = {each.heading(names): each for each in wordings(rows)}
    chosen = found.get(filters.pick("words", "Comparison", {heading: heading for heading in found})) if found else None
    context = {
        "search": search,
        "answer": chosen.describe(names) if chosen and not chosen.lead.echo else "",
        "found": found,
        "chosen": chosen,
        "link": ctx.with_word,
        "min_names": MIN_NAMES,
        "most_kept": MOST_KEPT,
    }
    return Page("words.html", context, [_chart(ctx, chosen)] if chosen and not chosen.lead.echo else [])


def _chart(ctx: PageContext, wording: Wording) -> Chart:
    lead, drawn = wording.lead, [*wording.more[:MOST_DRAWN], *wording.less[:MOST_DRAWN]]
    colour = theme.CONDITION_COLOURS[Condition.EXPLICIT if lead.condition is Condition.DEFAULT else lead.condition]
    labels = lead.level, lead.reference or "The rest"
    series = (
        Series(0, theme.text(labels[0], most=36), colour, "circle"),
        Series(1, theme.text(labels[1], most=36), theme.MUTED, "diamond"),
    )

    def hover(row: MarkedWord) -> str:
        shares = (f"{label}: {percent(share)}" for label, share in zip(labels, wording.shares(row), strict=True))
        return theme.hover(f"“{row.word}”", *shares, f"Corrected p {p_value(row.p_adjusted)}")

    def share(side: int, row: MarkedWord) -> float:
        return wording.shares(row)[side]

    dots = [
        Dot(place, series[side], 100 * share(side, row), None, None, hover(row), ctx.with_word(row, level))
        for place, row in enumerate(drawn)
        for side, level in enumerate((lead.level, lead.reference))
    ]
    columns: list[Column[MarkedWord]] = [
        Column("Word", lambda row: row.word),
        *(Column(label, partial(share, side), percent) for side, label in enumerate(labels)),
        Column("z", lambda row: row.z if row.level == lead.level else -row.z, fixed(1, signed=True)),
        CORRECTED_P,
    ]
    rows = [*wording.more, *wording.less]
    rest = f" These are the {len(drawn)} clearest; the table has {len(rows)}." * (len(drawn) < len(rows))
    return Chart(
        "marked-words",
        wording.heading(ctx.names),
        f"The share of each side’s replies that hold the word. A dot opens those replies.{rest}",
        interval_plot([theme.text(row.word, most=36) for row in drawn], dots, axis="Replies that hold it (%)"),
        DataTable(rows, columns, ctx.with_word),
    )
