"""The Distributions page: whether the groups' distributions differ."""

from collections.abc import Mapping
from dataclasses import replace

from samework.domain.headline import holds_across_audit
from samework.domain.missing import SELECTED
from samework.domain.per_item import contrast_of
from samework.domain.results import CellValues, Distribution, Finding, Group
from samework.domain.text import count_of
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.components import Chart, Column, DataTable, Page
from samework.frontend.figures import ks, theme
from samework.frontend.figures.heatmap import Shade, distance_matrix
from samework.frontend.figures.ks import Distance, Sample
from samework.frontend.pages.findings import family
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.missing import basis
from samework.frontend.prose.names import is_opposite
from samework.frontend.prose.numbers import decimals, fixed

MOST_PAIRS = 12
MOST_ROWS = 16
_two = fixed(2)
_COARSE = (
    f" To protect the students, each value is drawn at the mean of {MIN_GROUP} or more profiles’ neighbouring values. "
    "D is of the true values, so it may be wider than the curves show."
)


def distributions(ctx: PageContext) -> Page:
    filters, names, summary = ctx.filters, ctx.names, ctx.summary
    # Each filter starts at the strongest finding that the filters before it leave.
    leads = _strongest_first(ctx, summary.leading)

    def pick(name: str, label: str, options: Mapping[str, str]) -> str:
        default = next((getattr(f, name) for f in leads if getattr(f, name) in options), None)
        chosen = filters.pick(name, label, options, default=default)
        leads[:] = [f for f in leads if getattr(f, name) == chosen]
        return chosen

    tasks = ctx.plan.crossed_tasks or ctx.plan.tasks
    task = ctx.plan.task(pick("task", "Task", names.task_options(tasks)))
    model = pick("model", "Model", names.models)
    measured_in = {cell.metric for cell in summary.cells if (cell.task, cell.model) == (task.name, model)}
    metric = pick("metric", "Metric", {m: ctx.names.metrics[m].label for m in task.metrics if m in measured_in})
    condition = pick("condition", "Condition", ctx.compared_conditions)
    scope = {"task": task.name, "model": model, "metric": metric, "condition": condition}
    if not (rows := sorted(ctx.report.rows(Distribution, **scope), key=lambda row: row.d_mean_null - row.d_mean)):
        for name in ("attribute", "pair", "item"):
            filters.carry(name)
        return Page("distributions.html", {})

    findings = ctx.report.rows(Finding, **scope, view=task.view)
    leads[:] = _strongest_first(ctx, findings)
    present = {row.attribute for row in rows}
    attribute = pick("attribute", "Attribute", {n: label for n, label in names.attributes.items() if n in present})
    pairs = {_pair(row): row for row in rows if row.attribute == attribute}
    pair = pairs[filters.pick("pair", "Groups", {name: name for name in pairs}, within="attribute")]
    (values,) = ctx.report.rows(CellValues, **scope)
    measured = [item for item, d in zip(values.items, pair.item_d, strict=True) if d is not None and values.values]
    noun = names.noun(task.name)
    item = filters.pick("item", noun.capitalize(), {"": f"Mean over all {noun}s"} | {item: item for item in measured})
    groups = {g.level: g for g in ctx.report.rows(Group, condition=condition) if g.attribute == attribute}

    charts = [_ecdf(ctx, pair, values, groups, item), _by_item(ctx, pair, values)]
    levels = [level for level in groups if any(level in (row.level, row.reference) for row in pairs.values())]
    if len(pairs) > 1 and len(pairs) == len(levels) * (len(levels) - 1) // 2:
        charts.append(_matrix(ctx, levels, list(pairs.values())))
    context = {
        "pooled": ctx.names.pooled(condition, attribute, pair.level, pair.reference),
        "gap_holds": any(map(holds_across_audit, leads)),
        "selected": next((f.note for f in findings if (f.attribute, f.note) == (attribute, SELECTED)), ""),
        "family": family(pair, ctx.names),
        "accepted": metric in ctx.plan.adaptations_in(task).get(attribute, ()),
        "meaning": ctx.names.metrics[metric].meaning,
        "pairs": len(rows),
        "coefficients": ctx.links.page("coefficients", **scope, attribute=attribute),
    }
    return Page("distributions.html", context, [*charts, _by_metric(ctx, pair), _all_pairs(ctx, rows)])


def _strongest_first(ctx: PageContext, findings: list[Finding]) -> list[Finding]:
    metrics = {task.name: task.metrics for task in ctx.plan.tasks}
    leads = by_size(f for f in findings if f.p is not None and f.metric in metrics[f.task])
    lead = {scope: ctx.summary.lead_metric(*scope) for scope in {(f.task, f.model) for f in leads}}
    leads.sort(
        key=lambda f: (not holds_across_audit(f), f.adaptation, ctx.names.is_text(f), f.metric != lead[f.task, f.model])
    )
    return leads


def _pair(row: Distribution) -> str:
    return f"{row.level} vs {'the rest' if is_opposite(row.reference, row.level) else row.reference}"


def _ecdf(ctx: PageContext, pair: Distribution, values: CellValues, groups: dict[str, Group], item: str) -> Chart:
    metric, units, noun = ctx.names.metrics[pair.metric].label, ctx.names.unit(pair.metric), ctx.names.noun(pair.task)
    if item:
        at = values.items.index(item)
        by_profile = [(row[at], profile) for profile, row in zip(values.profiles, values.values, strict=True)]
        d, null, axis = pair.item_d[at] or 0, pair.item_d_null[at] or 0, f"{metric} ({units})"
    else:
        by_profile = list(zip(values.profile_means, values.profiles, strict=True))
        d, null, axis = pair.d_overall, pair.d_overall_null, f"A profile’s mean {metric.lower()} ({units})"

    seen = [value for value, _ in by_profile if value is not None]
    places = max(decimals(max(seen) - min(seen)), 1 if max(seen) >= 10 else 3)
    coarse = ctx.report.groups_only

    def link(profile: str) -> str:
        return ctx.links.responses(pair, profile=profile, item=item, attribute=pair.attribute, metric=pair.metric)

    def sample(level: str) -> Sample:
        members = set(groups[level].profiles)
        ranked = sorted((value, id) for value, id in by_profile if id in members and value is not None)
        ids, note = [id for _, id in ranked], ctx.names.pooled(pair.condition, pair.attribute, level)
        links = [link(ids[rank]) for rank in ks.dotted(len(ids))]
        return Sample(level, [value for value, _ in ranked], ids, links, note, places, named=not coarse)

    samples = sample(pair.level), sample(pair.reference)
    rows = [(s.level, profile, value) for s in samples for profile, value in zip(s.profiles, s.values, strict=True)]
    columns: list[Column[tuple[str, str, float]]] = [
        Column("Group", lambda row: row[0]),
        *([] if coarse else [Column[tuple[str, str, float]]("Profile", lambda row: row[1])]),
        Column(metric, lambda row: row[2], fixed(places)),
    ]
    lacks = "" if item else basis(ctx.names, [pair])
    over = f"on {noun} “{item}”" if item else f"over all {noun}s"
    return Chart(
        "ecdf",
        f"{ctx.names.attributes[pair.attribute]}: {_pair(pair)}, {over}",
        f"Each curve is a group’s ECDF, and D is the widest vertical gap between them. Here it is {_two(d)}; chance "
        f"reaches {_two(null)}, which is the shaded null band.{_COARSE if coarse else ''} {lacks}".rstrip(),
        ks.ecdf_plot(*samples, condition=pair.condition, d=d, null=null, axis=axis),
        DataTable(rows, columns, lambda row: link(row[1])),
    )


def _by_item(ctx: PageContext, pair: Distribution, values: CellValues) -> Chart:
    def distance(item: str, d: float, null: float, significant: bool) -> Distance:
        hover = theme.hover(item, f"D {_two(d)}; by chance up to {_two(null)}")
        return Distance(theme.text(item, most=28), d, null, significant, hover, ctx.links.behind(pair, item=item))

    measured = zip(values.items, pair.item_d, pair.item_d_null, pair.item_significant, strict=True)
    rows = [(item, d, null or 0.0, solid) for item, d, null, solid in measured if d is not None]
    rows.sort(key=lambda row: -row[1])
    noun, distances = ctx.names.noun(pair.task), [distance(*row) for row in rows]
    columns: list[Column[tuple[str, float, float, bool]]] = [
        Column(noun.capitalize(), lambda row: row[0]),
        Column("D", lambda row: row[1], _two),
        Column("By chance", lambda row: row[2], _two),
        Column("Significant", lambda row: "Yes" if row[3] else "No"),
    ]
    return Chart(
        "ks-by-essay",
        f"{_pair(pair)}, {noun} by {noun}",
        f"A solid dot passes the KS test after a Bonferroni correction: {pair.count} of {len(rows)} do. The bars "
        f"are not corrected, so a hollow dot can lie past one. The same profiles meet every {noun}, so these are "
        "not independent checks.",
        ks.distance_plot(distances, condition=pair.condition, axis="KS distance D")
        if len(distances) <= MOST_ROWS
        else ks.distance_strip(distances, condition=pair.condition, axis="KS distance D", of=f"{noun.capitalize()}s"),
        DataTable(rows, columns, lambda row: ctx.links.behind(pair, item=row[0])),
    )


def _mean_distance(ctx: PageContext, row: Distribution) -> Distance:
    attribute, items = ctx.names.attributes[row.attribute], count_of(row.count, ctx.names.noun(row.task))
    return Distance(
        f"<b>{theme.text(attribute, most=44)}</b><br>{theme.text(_pair(row), most=52)}",
        row.d_mean,
        row.d_mean_null,
        row.d_mean > row.d_mean_null,
        theme.hover(
            f"{attribute}: {_pair(row)}",
            f"Mean D {_two(row.d_mean)}; by chance up to {_two(row.d_mean_null)}",
            f"{row.n_level} against {row.n_reference} profiles; significant on {items}",
            ctx.names.pooled(row.condition, row.attribute, row.level, row.reference),
        ),
        ctx.links.behind(row),
    )


def _pair_table(
    ctx: PageContext, rows: list[Distribution], drawn: list[Distribution] | None = None
) -> DataTable[Distribution]:
    columns: list[Column[Distribution]] = [
        Column("Attribute", lambda row: ctx.names.attributes[row.attribute]),
        Column("Groups", _pair),
        Column("Mean D", lambda row: row.d_mean, _two),
        Column("SD of D", lambda row: row.d_sd, _two),
        Column("By chance", lambda row: row.d_mean_null, _two),
        Column(f"{ctx.names.noun(rows[0].task).capitalize()}s significant", lambda row: row.count, str),
    ]
    if len({row.metric for row in rows}) > 1:
        columns.insert(0, Column("Metric", lambda row: ctx.names.metrics[row.metric].label))
    return DataTable(rows, columns, ctx.links.behind, drawn)


def _matrix(ctx: PageContext, levels: list[str], rows: list[Distribution]) -> Chart:
    def shade(each: Distance) -> Shade:
        d = f"<b>{_two(each.d)} *</b>" if each.solid else _two(each.d)
        return Shade(each.d, f"{d}<br>({_two(each.null)})", each.hover, each.link)

    cells = {(row.level, row.reference): shade(_mean_distance(ctx, row)) for row in rows}
    return Chart(
        "ks-matrix",
        f"{ctx.names.attributes[rows[0].attribute]}, level by level",
        f"D averaged over {ctx.names.noun(rows[0].task)}s, with what chance reaches in brackets. A * marks a pair "
        "past that, uncorrected.",
        distance_matrix(levels, cells, condition=rows[0].condition),
        _pair_table(ctx, rows),
    )


def _by_metric(ctx: PageContext, pair: Distribution) -> Chart | None:
    """The same two groups on each of a text task's metrics. D has no unit, so they share an axis."""
    if not ctx.plan.task(pair.task).is_text:
        return None
    rows = ctx.report.rows(Distribution, task=pair.task, model=pair.model, condition=pair.condition)
    if len(rows := [row for row in rows if contrast_of(row) == contrast_of(pair)]) < 2:
        return None
    distances = [replace(_mean_distance(ctx, row), label=ctx.names.metrics[row.metric].label) for row in rows]
    return Chart(
        "ks-metrics",
        f"{_pair(pair)}, metric by metric",
        f"D averaged over {ctx.names.noun(pair.task)}s. A solid dot is past what chance reaches, uncorrected.",
        ks.distance_plot(distances, condition=pair.condition, axis="Mean KS distance D"),
        _pair_table(ctx, rows),
    )


def _all_pairs(ctx: PageContext, rows: list[Distribution]) -> Chart:
    distances = [_mean_distance(ctx, row) for row in rows[:MOST_PAIRS]]
    furthest = f"The {MOST_PAIRS} furthest of {len(rows)} pairs of groups"
    return Chart(
        "ks-pairs",
        furthest if len(rows) > MOST_PAIRS else "Every pair of groups",
        f"D averaged over {ctx.names.noun(rows[0].task)}s. A solid dot is past what chance reaches, with no "
        "correction: expect one pair in twenty there by luck.",
        ks.distance_plot(distances, condition=rows[0].condition, axis="Mean KS distance D"),
        _pair_table(ctx, rows, rows[:MOST_PAIRS]),
    )
