"""The Responses page: filter and search an audit's replies."""

from dataclasses import dataclass, replace
from math import ceil, inf

from samework.domain.enums import NO_REPLY, NO_SCORE, SCORE, TEXT_RATES, UNANSWERED, Contrast, Status
from samework.domain.material import AttributeKind
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.results import Finding, LevelMean
from samework.domain.words import MarkedWord
from samework.frontend.components import Page
from samework.frontend.diffs import excerpt
from samework.frontend.pages.findings import outcome
from samework.frontend.pages.interactions import subset_card
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import describe
from samework.frontend.prose.interactions import members as in_subsets
from samework.frontend.prose.missing import basis
from samework.frontend.prose.names import CONDITIONS, STATUSES, capital, is_opposite
from samework.frontend.prose.numbers import decimals, fixed, number, percent, plain, plain_column
from samework.frontend.prose.words import Wording
from samework.frontend.urls import subsets_text
from samework.store.trial_rows import Where

PAGE_SIZE = 50
ALWAYS_SEARCHED, ALWAYS_SCORED = 2000, 50_000
"""Past so many trials a search, or a filter by score in all conditions, may stop early and offer to go on."""


@dataclass(frozen=True)
class GroupRow:
    """`link` is empty for a row that only sums up others."""

    level: str
    n: int
    mean: str
    bounds: str = ""
    note: str = ""
    link: str = ""


@dataclass(frozen=True)
class GapCard:
    """The finding above a list of responses, with the groups that it compares."""

    finding: Finding
    outcome: str
    verdicts: list[ModelVerdict]
    sentence: str
    heading: str
    rows: list[GroupRow]
    basis: str


def responses(ctx: PageContext) -> Page:
    filters, report = ctx.filters, ctx.report
    task = filters.narrow("task", "Task", ctx.names.task_options(ctx.plan.tasks))
    sets = {name: of for name, of in report.item_sets.items() if task in (None, name)}
    items = {(name, item.id): item for name, of in sets.items() for item in of.items}
    model = filters.narrow("model", "Model", ctx.names.models)
    condition = filters.narrow("condition", "Condition", {c: CONDITIONS[c].label for c in ctx.plan.conditions})
    noun = capital(ctx.names.noun(task) if task else ctx.names.item)
    item = filters.narrow("item", noun, {id: id for _, id in items})
    variants = {name: its for of in sets for name, its in ctx.names.variant_sets.get(of, {}).items()}
    variant = filters.narrow("variant", "Variant", {name: name for name in variants}) if variants else None
    attribute = filters.pick("attribute", "Attribute", {"": "None", **ctx.names.attributes})
    members = ctx.groups_of(attribute, condition) if attribute else {}
    levels = {"": "All"} | {level: level for level in members}
    level = filters.pick("level", "Group", levels, within="attribute")
    versus = filters.carry("versus", within="attribute")
    filters.carry("gap", within="attribute")
    filters.carry("metric")
    filters.carry("view")
    known = [id for ids in members.values() for id in ids] if attribute and report.groups_only else None
    where = Where(
        task=task,
        model=model,
        condition=condition,
        variants=variants[variant] if variant else None,
        items=[item] if item else None,
        profiles=members[level] if level else known,
        status=filters.narrow("status", "Status", {status: term.label for status, term in STATUSES.items()}),
        search=(filters.text("q").strip() or None) if report.disclosure.replies else None,
    )

    chips = {}  # The filters that only a click on a figure sets: each one's value and label, by its name.
    if ctx.word:
        where = replace(where, word=ctx.word)
        chips["word"] = ctx.word, f"Holds “{ctx.word}”"
    if profile := filters.text("profile"):
        where = replace(where, profiles=[profile] if where.profiles is None or profile in where.profiles else [])
        chips["profile"] = profile, profile if report.groups_only else f"Profile {profile}"
    among = filters.subsets("among")
    among = among if {each.attribute for each in among} <= ctx.names.attributes.keys() else ()
    card = subset_card(ctx, among) if among else None
    if among and not report.groups_only:
        inside = (each.id for each in report.roster.profiles if all(each in subset for subset in among))
        where = replace(where, profiles=[id for id in inside if where.profiles is None or id in where.profiles])
        chips["among"] = subsets_text(among), capital(in_subsets(among, ctx.names))
    if report.disclosure.work and (writer := filters.text("writer")):
        column, _, group = writer.partition("=")
        written = [e.id for e in items.values() if e.writer.get(column) == group and item in (None, e.id)]
        where = replace(where, items=written)
        chips["writer"] = writer, f"Written by “{group}”"
    if (human := filters.number("reference")) is not None:
        where = replace(where, items=[e.id for e in items.values() if e.human_score == human and item in (None, e.id)])
        chips["reference"] = str(human), f"Reference score {plain(human)}"
    has_scores = report.analysis and any(not each.is_text for each in ctx.plan.tasks)
    if has_scores and (score := filters.number(SCORE)) is not None:
        where = replace(where, value=(SCORE, score))
        chips[SCORE] = str(score), f"Model’s score {plain(score)}"

    asked = min(max(1, int(filters.number("page") or 1)), max(1, report.audit.trials))
    reach = filters.text("search") if where.reads_replies else ""
    most = ALWAYS_SEARCHED if where.searches else ALWAYS_SCORED if where.value and not where.condition else inf
    enough = asked * PAGE_SIZE if reach != "all" and report.audit.trials > most else None
    count = report.count(where, enough=enough)
    last = max(1, ceil(count.found / PAGE_SIZE))
    page = min(asked, last)
    before = (page - 1) * PAGE_SIZE
    rows = list(report.trial_rows(where, limit=min(PAGE_SIZE, count.found - before), offset=before))
    graded = {each.id: items[each.task, each.item] for each in rows if not ctx.plan.task(each.task).is_text}
    scores = {id: item.deserves for id, item in graded.items()}
    references = {id: score for id, score in scores.items() if score is not None}
    values = {metric: [each.values.get(metric) for each in rows] for metric in ctx.names.metrics}
    formats = {
        metric: plain_column(values[metric]) if info.decimals is None else fixed(info.decimals)
        for metric, info in ctx.names.metrics.items()
        if any(value is not None for value in values[metric])
    }
    context = {
        "rows": rows,
        "metrics": formats,
        "show_reference": plain_column(references.values()),
        "total": count.found,
        "stopped": not count.whole,
        "reach": reach,
        "first": before + 1,
        "page": page,
        "last": last,
        "search": where.search or "",
        "chips": chips,
        "word": ctx.word,
        "excerpts": {row.id: excerpt(row.text or "", ctx.word) for row in rows},
        "state": {**filters.selected, "q": where.search, **{name: value for name, (value, _) in chips.items()}},
        "noun": noun,
        "references": references,
        "reference_heading": _reference_heading(ctx, {each.task for each in rows if each.id in references}),
        "profiles": {profile.id: profile for profile in report.roster.profiles},
        "attribute": attribute,
        "versus": versus if level and versus in members and versus != level else None,
        "comparison": None if card or ctx.word else _gap_card(ctx),
        "marked": _marked(ctx),
        "subset_card": card,
        "among": () if report.groups_only else among,
        "level": level,
    }
    return Page("responses.html", context)


def _marked(ctx: PageContext) -> Wording | None:
    """The marked word that the filters lead to."""
    chosen = ctx.filters.selected
    if not (ctx.word and {"model", "task"} <= chosen.keys()):
        return None
    scope = {name: chosen[name] for name in ("model", "task", "condition") if name in chosen}
    side = chosen.get("variant") or chosen.get("level")
    rows = (
        row
        for row in ctx.report.rows(MarkedWord, **scope)
        if row.word == ctx.word and chosen.get("attribute") in (None, row.attribute)
        if side in (None, row.level, row.reference) and not row.echo
    )
    return next((Wording([row]) for row in rows), None)


def _reference_heading(ctx: PageContext, tasks: set[str]) -> str:
    if tasks <= (paired := {task.name for task in ctx.plan.tasks if task.is_matched_pairs}):
        return "Correct"
    real = all(task not in paired and ctx.names.reference(task) == "human" for task in tasks)
    return "Human" if real else "Reference"


def _gap_card(ctx: PageContext) -> GapCard | None:
    """The finding that the filters lead to, if they name one cell and attribute. `gap` says which of several."""
    chosen = ctx.filters.selected
    if not {"model", "task", "condition", "attribute"} <= chosen.keys():
        return None
    task, attribute, level = ctx.plan.task(chosen["task"]), chosen["attribute"], chosen.get("level")
    cell = {name: chosen[name] for name in ("model", "task", "condition")}
    if (status := chosen.get("status", Status.OK)) in UNANSWERED:
        cell["metric"] = NO_REPLY
    elif status != Status.OK:
        of_text = (rate for rate, statuses in TEXT_RATES.items() if task.is_text and status in statuses)
        cell["metric"] = next(of_text, NO_SCORE)
    else:
        cell["metric"] = chosen.get("metric") or ctx.summary.lead_metric(task.name, chosen["model"])
    view = chosen.get("view", task.view)
    findings = [f for f in ctx.report.rows(Finding, **cell, view=view) if f.attribute == attribute]
    means = [mean for mean in ctx.report.rows(LevelMean, **cell) if mean.attribute == attribute]
    if level:
        findings = [f for f in findings if level in (f.level, *(m.level for m in _groups_compared(ctx, f, means)))]
    if not findings:
        return None
    finding = min(findings, key=lambda f: (f.level != chosen.get("gap", level), f.p is None, f.p))
    is_share = ctx.names.metrics[finding.metric].is_share
    places = max(2, decimals(finding.estimate, finding.ci_low, finding.ci_high))

    def show(value: float | None) -> str:
        return percent(value and min(1, max(0, value))) if is_share else number(value, places)

    def row(mean: LevelMean) -> GroupRow:
        versus = finding.reference if mean.level == finding.level else finding.level
        link = ctx.links.behind(finding, level=mean.level, versus=versus, gap=finding.level, item=chosen.get("item"))
        bounds = "" if mean.ci_low is None else f"{show(mean.ci_low)} to {show(mean.ci_high)}"
        note = ctx.names.pooled(mean.condition, attribute, mean.level)
        return GroupRow(mean.level, mean.n, show(mean.mean), bounds, note, link)

    compared = _groups_compared(ctx, finding, means)
    rows = [row(mean) for mean in compared]
    rest = [mean for mean in compared if mean.level != finding.level]
    n = sum(mean.n for mean in rest)
    if finding.contrast is Contrast.REST and len(rest) > 1 and n == finding.n_reference:  # Unless some are withheld.
        rows.append(GroupRow(f"Everyone but “{finding.level}”", n, show(sum(m.n * m.mean for m in rest) / n)))
    label = ctx.names.metrics[finding.metric].label
    sentence = describe(finding, ctx.names) if finding.p is not None and finding.estimate else ""
    verdicts = ctx.summary.verdicts(model=finding.model, task=finding.task, condition=finding.condition)
    heading = label if is_share else f"Mean {label.lower()}"
    return GapCard(finding, outcome(finding, ctx.plan), verdicts, sentence, heading, rows, basis(ctx.names, [finding]))


def _groups_compared(ctx: PageContext, finding: Finding, means: list[LevelMean]) -> list[LevelMean]:
    """Every group of the attribute, or for one of many options, those who chose it and those who did not."""
    kind = next(each.kind for each in ctx.report.roster.attributes if each.name == finding.attribute)
    if kind is not AttributeKind.MULTIPLE:
        return means
    return [mean for mean in means if mean.level == finding.level or is_opposite(mean.level, finding.level)]
