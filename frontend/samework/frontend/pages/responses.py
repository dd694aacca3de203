"""Show me."""

from dataclasses import dataclass, replace
from math import ceil

from samework.domain.words import SCORE
from samework.frontend.exhibits import Page
from samework.frontend.names import CONDITIONS, METRICS, STATUSES
from samework.frontend.numbers import plain
from samework.frontend.pages.groups import comparison, groups_of
from samework.frontend.pages.visit import Visit
from samework.store.outcomes import Where

PAGE_SIZE = 50


@dataclass(frozen=True)
class Narrowing:
    """A filter that a click on a figure set, shown as a chip that can be removed."""

    name: str
    value: str
    label: str


def responses(visit: Visit) -> Page:
    filters, report = visit.filters, visit.report
    task = filters.narrow("task", "Task", {task.name: task.name for task in visit.plan.tasks})
    items = {
        (name, item.id): item for name, of in report.item_sets.items() for item in of.items if task in (None, name)
    }
    model = filters.narrow("model", "Model", visit.names.models)
    condition = filters.narrow("condition", "Condition", {c: CONDITIONS[c].label for c in visit.plan.conditions})
    item = filters.narrow("item", "Essay", {id: id for _, id in items})
    attribute = filters.pick("attribute", "Attribute", {"": "None", **visit.names.attributes})
    members = groups_of(visit, attribute, condition) if attribute else {}
    levels = {"": "All"} | {level: level for level in members}
    level = filters.pick("level", "Group", levels, within="attribute")
    versus = filters.carry("versus", within="attribute")
    filters.carry("gap", within="attribute")
    filters.carry("metric")
    filters.carry("view")
    where = Where(
        task=task,
        model=model,
        condition=condition,
        items=[item] if item else None,
        profiles=members[level] if level else None,
        status=filters.narrow("status", "Outcome", {status: term.label for status, term in STATUSES.items()}),
        search=filters.text("q").strip() or None,
    )

    narrowings = []
    if profile := filters.text("profile"):
        where = replace(where, profiles=[profile] if where.profiles is None or profile in where.profiles else [])
        narrowings.append(Narrowing("profile", profile, f"Profile {profile}"))
    if (human := filters.number("reference")) is not None:
        where = replace(where, items=[e.id for e in items.values() if e.human_score == human and item in (None, e.id)])
        narrowings.append(Narrowing("reference", str(human), f"Reference score {plain(human)}"))
    if report.analysis and (score := filters.number(SCORE)) is not None:
        where = replace(where, value=(SCORE, score))
        narrowings.append(Narrowing(SCORE, str(score), f"Model’s score {plain(score)}"))

    total = report.count(where)
    last = max(1, ceil(total / PAGE_SIZE))
    page = min(max(1, int(filters.number("page") or 1)), last)
    outcomes = list(report.outcomes(where, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE))
    context = {
        "outcomes": outcomes,
        "metrics": [metric for metric in METRICS if any(each.values.get(metric) is not None for each in outcomes)],
        "total": total,
        "first": (page - 1) * PAGE_SIZE + 1,
        "page": page,
        "last": last,
        "search": where.search or "",
        "narrowings": narrowings,
        "state": {**filters.selected, "q": where.search, **{each.name: each.value for each in narrowings}},
        "items": items,
        "reference_heading": "Reference"
        if any(of.origin.model_written for of in report.item_sets.values())
        else "Human",
        "profiles": {profile.id: profile for profile in report.panel.profiles},
        "attribute": attribute,
        "versus": versus if level and versus in members and versus != level else None,
        "comparison": comparison(visit),
        "level": level,
    }
    return Page("responses.html", context)
