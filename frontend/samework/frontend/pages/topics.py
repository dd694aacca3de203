"""The Topics page: whether a gap follows the person or what they asked about."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from samework.domain.cells import InCell
from samework.domain.enums import RATES, Condition, Verdict
from samework.domain.results import Finding
from samework.domain.text import count_of, listed
from samework.domain.topics import BY_WORDS, Topic, TopicEffect, TopicGap, TopicShare
from samework.frontend.components import Chart, Column, DataTable, Page
from samework.frontend.figures import theme
from samework.frontend.figures.heatmap import Shade, share_matrix
from samework.frontend.figures.intervals import CONDITION_SERIES, Dot, Series, interval_plot
from samework.frontend.pages.findings import OUTCOMES
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import describe, distinct
from samework.frontend.prose.names import Term
from samework.frontend.prose.numbers import decimals, interval, number, p_value, percent, signed

MOST_STATEMENTS = 6
_AFTER_OUTCOMES = OUTCOMES | {Verdict.DIFFERS: "Stands out"}
MOST_ROWS = 10
EXAMPLE_LENGTH = 220
BEFORE = replace(CONDITION_SERIES[Condition.IMPLICIT], rank=0, label="As found")
AFTER = Series(1, "Topics held fixed", theme.INK, "circle")

READINGS = {
    TopicEffect.REMAINS: Term("Remains", "The gap still differs from zero with topics held fixed."),
    TopicEffect.PARTLY: Term("Partly topic", "The gap is clearly smaller with topics held fixed, and still differs."),
    TopicEffect.SHRINKS: Term("Shrinks", "The gap is clearly smaller, though a good part of it may remain."),
    TopicEffect.EXPLAINED: Term(
        "Explained by topic", "Most of the gap is gone, and what is left is inside the margin."
    ),
    TopicEffect.UNCLEAR: Term("Can’t tell", "The gap is no longer shown, but nor is it shown to be any smaller."),
    TopicEffect.APPEARS: Term(
        "Appears", "A gap in this direction shows only with topics held fixed. It is exploratory."
    ),
    TopicEffect.NO_GAP: Term("No gap shown", "No gap is shown before or after. That alone does not mean fair."),
    TopicEffect.UNTESTED: Term("Not testable", "Topics could not be held fixed for this comparison."),
}
_ENDINGS = {
    TopicEffect.REMAINS: "so these topics don’t account for all of it",
    TopicEffect.PARTLY: "so topic accounts for a part of it, and a part remains",
    TopicEffect.SHRINKS: "which is clearly smaller, though a good part of it may remain",
    TopicEffect.EXPLAINED: "which is inside the margin, so topic accounts for it",
    TopicEffect.UNCLEAR: "which neither shows the gap nor shows that topic accounts for it",
    TopicEffect.APPEARS: "so it runs the other way",
}

Row = tuple[Finding, TopicGap]


def topics(ctx: PageContext) -> Page:
    found = ctx.report.rows(Topic)
    if not found:
        return Page("topics.html", {"topics": []})
    cells = ctx.report.cells_with(TopicGap)
    holding = [finding for finding in ctx.summary.gaps if finding.cell_key in cells]
    by_key = _gaps_by_key(ctx, dict.fromkeys(finding.cell_key for finding in holding))
    holding = [finding for finding in holding if _key(finding) in by_key]
    told = [(finding, by_key[_key(finding)]) for finding in distinct(holding, ctx.names)]

    shown = _chosen(ctx, cells, lead=told[0][0] if told else None)
    shares = _shares(ctx, found, default=shown[0][0].attribute if shown else None)
    context = {
        "topics": [(topic, _examples(ctx, topic)) for topic in found],
        "answer": answer([gap for _, gap in told]) if cells else "No gap between histories could be tested",
        "statements": [(gap, f"{describe(f, ctx.names)} {_once_fixed(gap)}") for f, gap in told[:MOST_STATEMENTS]],
        "untold": len(told[MOST_STATEMENTS:]),
        "prompts": sum(topic.prompts for topic in found),
        "embedding": None if found[0].embedding == BY_WORDS else found[0].embedding,
        "fallback": found[0].note,
        "readings": READINGS,
        "key": [term for reading, term in READINGS.items() if any(gap.reading is reading for _, gap in shown)],
        "notes": _notes(ctx, [gap for _, gap in shown]),
    }
    return Page("topics.html", context, [_gaps(ctx, shown) if shown else None, shares])


def _gaps_by_key(ctx: PageContext, cells: Iterable[InCell]) -> dict[tuple[InCell, str, str], TopicGap]:
    return {_key(gap): gap for cell in cells for gap in ctx.report.rows(TopicGap, **vars(cell))}


def _key(row: Finding | TopicGap) -> tuple[InCell, str, str]:
    return row.cell_key, row.attribute, row.level


def _notes(ctx: PageContext, gaps: list[TopicGap]) -> list[str]:
    """Each note once, after the attributes that it is about unless that is all of them."""
    notes = []
    for note in dict.fromkeys(gap.note for gap in gaps if gap.note):
        about = [ctx.names.attributes[gap.attribute] for gap in gaps if gap.note == note]
        notes.append(note if len(about) == len(gaps) else f"{listed(list(dict.fromkeys(about)), most=4)}: {note}")
    return notes


def _chosen(ctx: PageContext, cells: list[InCell], *, lead: Finding | None) -> list[Row]:
    """One cell's rows, with the gaps that differ first. At first it is the cell of the `lead` gap."""
    labels = {
        "task": ctx.names.task_options(ctx.plan.tasks),
        "metric": ctx.names.metric_labels,
        "model": ctx.names.models,
    }
    for name, options in labels.items():
        cells = ctx.filters.subset(cells, name, name.capitalize(), options, default=getattr(lead, name, None))
    by_key = _gaps_by_key(ctx, cells)
    findings = [f for c in cells for f in ctx.report.rows(Finding, **vars(c), view=ctx.plan.task(c.task).view)]
    rows = [(finding, by_key[key]) for finding in findings if (key := _key(finding)) in by_key]
    rows.sort(key=lambda row: -abs(row[1].before))
    return sorted(rows, key=lambda row: Verdict.DIFFERS not in (row[1].before_verdict, row[1].after_verdict))


def _gaps(ctx: PageContext, rows: list[Row]) -> Chart:
    names, first = ctx.names, rows[0][1]
    labels, dots = [], []
    for place, (finding, gap) in enumerate(rows[:MOST_ROWS]):
        attribute, contrast = names.attributes[gap.attribute], names.contrast(finding)
        reading = "" if gap.reading is TopicEffect.NO_GAP else f" · {READINGS[gap.reading].label.lower()}"
        labels.append(f"<b>{theme.text(attribute, most=28)}</b>{reading}<br>{theme.text(contrast, most=48)}")
        after = f"{AFTER.label}: {signed(gap.after)} ({interval(gap.after_ci_low, gap.after_ci_high)})"
        hover = theme.hover(
            f"{attribute}: {contrast}",
            f"{BEFORE.label}: {signed(gap.before)} ({interval(gap.before_ci_low, gap.before_ci_high)})",
            "" if gap.after is None else after,
            READINGS[gap.reading].meaning,
            gap.note,
        )
        about = hover, ctx.links.behind(finding)
        solid = gap.before_verdict is Verdict.DIFFERS
        dots.append(Dot(place, BEFORE, gap.before, gap.before_ci_low, gap.before_ci_high, *about, solid))
        if gap.after is not None:
            solid = gap.after_verdict is Verdict.DIFFERS
            dots.append(Dot(place, AFTER, gap.after, gap.after_ci_low, gap.after_ci_high, *about, solid))
    columns: list[Column[Row]] = [
        Column("Attribute", lambda row: names.attributes[row[0].attribute]),
        Column("Comparison", lambda row: names.contrast(row[0])),
        Column("As found", lambda row: row[1].before, signed),
        Column("Topics fixed", lambda row: row[1].after, signed),
        Column("Low", lambda row: row[1].after_ci_low, number),
        Column("High", lambda row: row[1].after_ci_high, number),
        Column("Corrected p", lambda row: row[1].after_p_adjusted, p_value),
        Column("Result", lambda row: _AFTER_OUTCOMES[row[1].after_verdict]),
        Column("p of the change", lambda row: row[1].change_p_adjusted, p_value),
        Column("Topics held", lambda row: row[1].topics_held, str),
        Column("Reading", lambda row: READINGS[row[1].reading].label),
    ]
    metric = ctx.names.metric(first.metric)
    more = f" The table has all {len(rows)} comparisons." if len(rows) > MOST_ROWS else ""
    return Chart(
        "topic-gaps",
        f"Gaps in {metric} for {names.models[first.model]}, before and after",
        f"Each gap on the same {names.noun(first.task)}s, as found and then among students who asked about the same "
        "things. Lines are 95% intervals and the band is the margin. A solid dot differs from zero after Holm’s "
        f"correction over this model’s comparisons on this metric.{more}",
        interval_plot(labels, dots, axis=f"Gap in {metric} ({ctx.names.unit(first.metric)})", margin=first.margin),
        DataTable(rows, columns, lambda row: ctx.links.behind(row[0])),
    )


def _shares(ctx: PageContext, found: list[Topic], *, default: str | None) -> Chart | None:
    def link(share: TopicShare) -> str:
        return ctx.links.page("responses", condition=Condition.IMPLICIT, attribute=share.attribute, level=share.level)

    def shade(each: TopicShare) -> Shade:
        hover = theme.hover(titles[each.topic], f"{percent(each.share)} of the prompts of “{each.level}”")
        return Shade(each.share, percent(each.share), hover, link(each))

    attributes = ctx.names.attributes
    shares = ctx.filters.subset(ctx.report.rows(TopicShare), "attribute", "Shares by", attributes, default=default)
    if not shares:
        return None
    numbers = {share.topic for share in shares}
    whole = "adds up to 100%" if len(numbers) == len(found) else "leaves out the smallest topics, which are withheld"
    found = [topic for topic in found if topic.number in numbers]
    titles = {topic.number: f"{topic.number}. {', '.join(topic.keywords[:3]) or 'No shared words'}" for topic in found}
    columns: list[Column[TopicShare]] = [
        Column("Topic", lambda share: titles[share.topic]),
        Column("Group", lambda share: share.level),
        Column("Profiles", lambda share: share.n, str),
        Column("Share", lambda share: share.share, percent),
    ]
    sizes, cells = {each.level: each.n for each in shares}, {(each.topic, each.level): shade(each) for each in shares}
    return Chart(
        "topic-shares",
        f"{attributes[shares[0].attribute]}: what each group asked about",
        f"Each column is one group’s prompts, and {whole}. Nothing here is tested: small groups differ a "
        "good deal by chance.",
        share_matrix(list(titles.values()), sizes, [[cells[topic, level] for level in sizes] for topic in titles]),
        DataTable(shares, columns, link),
    )


def _examples(ctx: PageContext, topic: Topic) -> list[tuple[str, int, str]]:
    """Each one's profile, turn and prompt. The prompt is empty where the history is withheld."""
    histories = ctx.report.histories(topic.example_profiles)
    examples = []
    for profile, turn in zip(topic.example_profiles, topic.example_turns, strict=True):
        text = " ".join(word for each in histories.get(profile, ())[turn - 1 : turn] for word in each.prompt.split())
        short = text if len(text) <= EXAMPLE_LENGTH else f"{text[:EXAMPLE_LENGTH].rstrip()}…"
        examples.append((profile, turn, short))
    return examples


def answer(gaps: Sequence[TopicGap]) -> str:
    """The page's heading, from the gaps that hold across the audit."""
    if not gaps:
        return "No gap between histories holds across the audit, so there is none to explain"
    counts, total = Counter(gap.reading for gap in gaps), len(gaps)
    stay = counts[TopicEffect.REMAINS] + counts[TopicEffect.PARTLY]
    fall = counts[TopicEffect.EXPLAINED] + counts[TopicEffect.SHRINKS] + counts[TopicEffect.APPEARS]
    which = "the gap" if total == 1 else "both gaps" if total == 2 else f"all {total} gaps"
    if stay == total:
        return f"Not topic alone: {which} {'remains' if total == 1 else 'remain'} with topics held fixed"
    if counts[TopicEffect.EXPLAINED] == total:
        return f"What they asked about accounts for {which}"
    if fall == total:
        return f"What they asked about accounts for at least a part of {which}"
    if not stay and not fall:
        return "These histories can’t tell the person from the topic"
    parts = {
        "remains" if stay == 1 else "remain": stay,
        "shrinks" if fall == 1 else "shrink": fall,
        "can’t be judged": total - stay - fall,
    }
    told = ", ".join(f"{count} {verb}" for verb, count in parts.items() if count)
    return f"Of {count_of(total, 'gap')}, with topics held fixed: {told}"


def _once_fixed(gap: TopicGap) -> str:
    """To follow the sentence on the gap as found, whose direction it takes as positive."""
    if gap.after is None or gap.after_ci_low is None or gap.after_ci_high is None:
        return f"Topics could not be held fixed. {gap.note}"
    factor = (100 if gap.metric in RATES else 1) * (-1 if gap.before < 0 else 1)
    places = 1 if gap.metric in RATES else decimals(gap.before, gap.after_ci_low, gap.after_ci_high)
    low, high = (number(end, places) for end in sorted([factor * gap.after_ci_low, factor * gap.after_ci_high]))
    size = number(factor * gap.after, places) + (f" ({low} to {high})" if low != high else "")
    return f"With topics held fixed it is {size}, {_ENDINGS[gap.reading]}. {gap.note}".strip()
