"""The Methods page: what was run, and how to cite it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from samework.domain.enums import Condition, Status
from samework.domain.formats.bundle import ARRIVAL
from samework.domain.plan import Plan, Route
from samework.domain.results import Correlation, Exclusion, Family, Group, Noise, Rules, TrialCount
from samework.domain.services import Service, spec_without_secrets
from samework.domain.spec_io import as_yaml
from samework.frontend.components import Page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.transcript import body_of
from samework.frontend.prose.cautions import remarks
from samework.frontend.prose.methods import SCREEN, paragraph, slots_sent
from samework.frontend.prose.names import STATUSES
from samework.frontend.prose.numbers import plain
from samework.frontend.prose.outcomes import definition
from samework.frontend.prose.references import references
from samework.frontend.prose.tally import error_rate
from samework.providers import provider_of, sampling_notes

_Scope = tuple[str, str, Condition]
"""A model, a task and a condition."""


@dataclass
class LevelRow:
    """A group in each condition. A level can stand alone in one, and be `pooled` in another with fewer profiles."""

    groups: dict[Condition, Group]
    pooled: set[Condition]


def methods(ctx: PageContext) -> Page:
    report = ctx.report
    statuses: dict[_Scope, Counter[Status]] = defaultdict(Counter)
    for row in report.statuses:
        statuses[row.model, row.task, row.condition][row.status] = row.count
    exclusions: dict[tuple[str, str, Condition], list[str]] = defaultdict(list)
    for exclusion in report.rows(Exclusion):
        exclusions[exclusion.attribute, exclusion.reason, exclusion.condition] += filter(None, [exclusion.level])
    correlations: dict[tuple[str, str], dict[Condition, float]] = defaultdict(dict)
    for pair in report.rows(Correlation):
        correlations[pair.attribute, pair.other][pair.condition] = pair.r
    context = {
        "paragraph": paragraph(ctx.summary) if report.analysis else None,
        "references": references(report) if report.analysis else [],
        "error_rate": error_rate(report),
        "crossed": any(family.interactions for family in report.rows(Family)),
        "screen": SCREEN if report.has(Rules) or not report.analysis else "",
        "settings": settings,
        "services": _services(ctx.plan),
        "unsent": {slot: _never_sent(ctx.plan, slot) for slot in ("prompt", "messages")},
        "definitions": {
            task.name: {name: definition(task, name, ctx.names) for name in task.metrics if name in task.outcomes}
            for task in ctx.plan.tasks
        },
        "noise": report.rows(Noise),
        "remarks": remarks(report),
        "sizes": _sizes(report.rows(Group)),
        "statuses": statuses,
        "seen_statuses": {s: STATUSES[s] for s in Status if any(counts[s] for counts in statuses.values())},
        "endings": _statuses_by_group(ctx, statuses),
        "exclusions": exclusions,
        "correlations": correlations,
        "twins": [context for context in report.contexts if context.same_as is not None],
        "spec": _spec(report.audit.spec),
    }
    return Page("methods.html", context)


def _spec(whole: dict[str, Any]) -> str:
    """The page gets printed and passed on, so not even its owner's has a service's headers."""
    return as_yaml({name: value for name, value in spec_without_secrets(whole).items() if name != ARRIVAL})


def _services(plan: Plan) -> dict[str, tuple[str, str | None]]:
    """Each one's body and the path of its reply, unless they are withheld."""
    return {
        route.name: (body_of(route, {}), route.endpoint.reply)
        for route in plan.all_routes
        if isinstance(route.endpoint, Service) and route.endpoint.body
    }


def _never_sent(plan: Plan, slot: str) -> list[str]:
    """The models that get the slot neither alone nor among the messages."""
    slots = {model: {*route.sampling.slots} for model, routes in plan.routes.items() for route in routes.values()}
    return [model for model, own in slots.items() if own and own.isdisjoint({slot, "messages"})]


def _sizes(groups: list[Group]) -> dict[str, dict[str, LevelRow]]:
    """By attribute, then level."""
    sizes: dict[str, dict[str, LevelRow]] = defaultdict(dict)
    for group in groups:
        sizes[group.attribute].setdefault(group.level, LevelRow({}, set())).groups[group.condition] = group
    for group in groups:
        for level in sizes[group.attribute].keys() & set(group.pooled):
            sizes[group.attribute][level].pooled.add(group.condition)
    return sizes


def _statuses_by_group(ctx: PageContext, statuses: dict[_Scope, Counter[Status]]) -> dict[str, Any] | None:
    """In one cell in which a trial lacks a value. At first, that with the most of them."""
    report, names = ctx.report, ctx.names
    groups = report.rows(Group)
    compared = {group.condition for group in groups}
    crossed = {task.name for task in ctx.plan.crossed_tasks}
    lacking = {
        scope: counts.total() - counts[Status.OK]
        for scope, counts in statuses.items()
        if scope[1] in crossed and scope[2] in compared and counts.total() > counts[Status.OK]
    }
    scopes = {" ".join(scope): scope for scope in sorted(lacking, key=lambda scope: -lacking[scope])}
    options = {key: f"{names.who(model, task)}, {condition}" for key, (model, task, condition) in scopes.items()}
    if not (chosen := ctx.filters.pick("endings", "For", options)):
        return None
    model, task, condition = scopes[chosen]
    counts: dict[Status, dict[str, int]] = defaultdict(dict)
    for row in report.rows(TrialCount, model=model, task=task, condition=condition):
        counts[row.status][row.profile] = row.count
    if not counts:
        return None
    seen = [status for status in Status if status is Status.OK or status in counts]
    rows = [
        (group, [sum(filter(None, map(counts[status].get, group.profiles))) for status in seen])
        for group in groups
        if group.condition is condition
    ]
    return {"label": options[chosen], "statuses": [STATUSES[status] for status in seen], "rows": rows}


def settings(route: Route) -> str:
    """Only where Samework runs the model is a temperature known to have held."""
    if route.sampling.slots:
        return "; ".join([slots_sent(route.sampling), *sampling_notes(route.sampling)])
    if route.untried:
        return "to be settled by a trial call, once a worker has started the model"
    sampling, sent = route.sampling, "" if provider_of(route).loads_weights else " asked for"
    held = "score held to the scale, so the model cannot decline and the scale has all the probability"
    return "; ".join(
        [
            "its own temperature"
            if sampling.temperature is None
            else f"temperature {plain(sampling.temperature)}{sent}",
            "no length limit" if sampling.max_tokens is None else f"up to {sampling.max_tokens:,} tokens",
            *(["log-probabilities asked for"] if sampling.logprobs and not sampling.messages_api else []),
            *([f"reply begun with “{sampling.reply_start}”"] if sampling.reply_start else []),
            *([held] if sampling.choices else []),
            *sampling_notes(sampling),
        ]
    )
