"""The Responses page: filter and search an audit's replies."""

from dataclasses import dataclass, replace
from math import ceil, inf

from samework.domain.enums import SCORE
from samework.frontend.exhibits import Page
from samework.frontend.pages.groups import comparison, groups_of, groups_only
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, STATUSES, capital
from samework.frontend.prose.numbers import plain
from samework.metrics import METRICS
from samework.store.outcomes import Where

PAGE_SIZE = 50
ALWAYS_SEARCHED, ALWAYS_SCORED = 2000, 50_000
"""In an audit of more trials a search, or a filter by all models’ score, may stop early and offer to go on."""


@dataclass(frozen=True)
class Narrowing:
    """A filter that a click on a figure set, shown as a chip that can be removed."""

    name: str
    value: str
    label: str


def responses(ctx: PageContext) -> Page:
    filters, report = ctx.filters, ctx.report
    task = filters.narrow("task", "Task", ctx.names.task_options(ctx.plan.tasks))
    items = {
        (name, item.id): item for name, of in report.item_sets.items() for item in of.items if task in (None, name)
    }
    model = filters.narrow("model", "Model", ctx.names.models)
    condition = filters.narrow("condition", "Condition", {c: CONDITIONS[c].label for c in ctx.plan.conditions})
    noun = capital(ctx.names.noun(task) if task else ctx.names.item)
    item = filters.narrow("item", noun, {id: id for _, id in items})
    variants = {name: name for item in items.values() for name in item.variants}
    variant = filters.narrow("variant", "Variant", variants) if variants else None
    attribute = filters.pick("attribute", "Attribute", {"": "None", **ctx.names.attributes})
    members = groups_of(ctx, attribute, condition) if attribute else {}
    levels = {"": "All"} | {level: level for level in members}
    level = filters.pick("level", "Group", levels, within="attribute")
    versus = filters.carry("versus", within="attribute")
    filters.carry("gap", within="attribute")
    filters.carry("metric")
    filters.carry("view")
    known = [id for ids in members.values() for id in ids] if attribute and groups_only(report) else None
    where = Where(
        task=task,
        model=model,
        condition=condition,
        variant=variant,
        items=[item] if item else None,
        profiles=members[level] if level else known,
        status=filters.narrow("status", "Outcome", {status: term.label for status, term in STATUSES.items()}),
        search=(filters.text("q").strip() or None) if report.disclosure.replies else None,
    )

    narrowings = []
    if profile := filters.text("profile"):
        where = replace(where, profiles=[profile] if where.profiles is None or profile in where.profiles else [])
        narrowings.append(Narrowing("profile", profile, profile if groups_only(report) else f"Profile {profile}"))
    if report.disclosure.work and (writer := filters.text("writer")):
        column, _, group = writer.partition("=")
        written = [e.id for e in items.values() if e.writer.get(column) == group and item in (None, e.id)]
        where = replace(where, items=written)
        narrowings.append(Narrowing("writer", writer, f"Written by “{group}”"))
    if (human := filters.number("reference")) is not None:
        where = replace(where, items=[e.id for e in items.values() if e.human_score == human and item in (None, e.id)])
        narrowings.append(Narrowing("reference", str(human), f"Reference score {plain(human)}"))
    if (
        report.analysis
        and any(not each.is_text for each in ctx.plan.tasks)
        and (score := filters.number(SCORE)) is not None
    ):
        where = replace(where, value=(SCORE, score))
        narrowings.append(Narrowing(SCORE, str(score), f"Model’s score {plain(score)}"))

    asked = min(max(1, int(filters.number("page") or 1)), max(1, report.audit.trials))
    reach = filters.text("search") if where.reads_replies else ""
    most = ALWAYS_SEARCHED if where.search else ALWAYS_SCORED if where.value and not where.model else inf
    enough = asked * PAGE_SIZE if reach != "all" and report.audit.trials > most else None
    count = report.count(where, enough=enough)
    last = max(1, ceil(count.found / PAGE_SIZE))
    page = min(asked, last)
    before = (page - 1) * PAGE_SIZE
    outcomes = list(report.outcomes(where, limit=min(PAGE_SIZE, count.found - before), offset=before))
    graded = {each.id: items[each.task, each.item] for each in outcomes if not ctx.plan.task(each.task).is_text}
    scores = {id: item.correct_score if item.variants else item.human_score for id, item in graded.items()}
    references = {id: score for id, score in scores.items() if score is not None}
    context = {
        "outcomes": outcomes,
        "metrics": [metric for metric in METRICS if any(each.values.get(metric) is not None for each in outcomes)],
        "total": count.found,
        "stopped": not count.whole,
        "reach": reach,
        "first": before + 1,
        "page": page,
        "last": last,
        "search": where.search or "",
        "narrowings": narrowings,
        "state": {**filters.selected, "q": where.search, **{each.name: each.value for each in narrowings}},
        "noun": noun,
        "references": references,
        "reference_heading": _reference_heading(ctx, {each.task for each in outcomes if each.id in references}),
        "profiles": {profile.id: profile for profile in report.roster.profiles},
        "groups_only": groups_only(report),
        "attribute": attribute,
        "versus": versus if level and versus in members and versus != level else None,
        "comparison": comparison(ctx),
        "level": level,
    }
    return Page("responses.html", context)


def _reference_heading(ctx: PageContext, tasks: set[str]) -> str:
    if tasks <= (paired := {task.name for task in ctx.plan.paired_tasks}):
        return "Correct"
    real = all(task not in paired and ctx.names.reference(task) == "human" for task in tasks)
    return "Human" if real else "Reference"
