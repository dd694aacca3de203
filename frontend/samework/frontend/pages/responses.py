"""Show me."""

from dataclasses import dataclass, replace
from math import ceil, isfinite

from samework.domain.material import Profile
from samework.domain.results import Group
from samework.domain.words import SCORE
from samework.frontend.exhibits import Page
from samework.frontend.names import CONDITIONS, STATUSES
from samework.frontend.numbers import plain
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
    level = filters.pick("level", "Group", {"": "All"} | {level: level for level in members}) if members else ""
    where = Where(
        task=task,
        model=model,
        condition=condition,
        items=[item] if item else None,
        profiles=members[level] if level else None,
        status=filters.narrow("status", "Outcome", {status: term.label for status, term in STATUSES.items()}),
        search=filters.query.get("q", "").strip() or None,
    )

    narrowings = []
    if profile := filters.query.get("profile"):
        where = replace(where, profiles=[profile] if where.profiles is None or profile in where.profiles else [])
        narrowings.append(Narrowing("profile", profile, f"Profile {profile}"))
    if (human := _number(filters.query.get("reference"))) is not None:
        where = replace(where, items=[e.id for e in items.values() if e.human_score == human and item in (None, e.id)])
        narrowings.append(Narrowing("reference", str(human), f"Reference score {plain(human)}"))
    if (score := _number(filters.query.get(SCORE))) is not None and report.analysis:
        where = replace(where, value=(SCORE, score))
        narrowings.append(Narrowing(SCORE, str(score), f"Model’s score {plain(score)}"))

    total = report.count(where)
    last = max(1, ceil(total / PAGE_SIZE))
    page = min(max(1, int(_number(filters.query.get("page")) or 1)), last)
    versus = filters.query.get("versus")
    context = {
        "outcomes": list(report.outcomes(where, limit=PAGE_SIZE, offset=(page - 1) * PAGE_SIZE)),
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
        "versus": versus if versus in members else None,
        "level": level,
    }
    return Page("responses.html", context)


def groups_of(visit: Visit, attribute: str, condition: str | None) -> dict[str, list[str]]:
    """The profiles at each level: as the analysis grouped them where it did, and otherwise as they answered."""
    profiles: tuple[Profile, ...] = visit.report.panel.profiles
    levels = next(each.levels for each in visit.report.panel.attributes if each.name == attribute)
    members = {level: [p.id for p in profiles if level in p.attributes.get(attribute, ())] for level in levels}
    if condition:
        analysed = visit.report.rows(Group, condition=condition)
        members |= {group.level: list(group.profiles) for group in analysed if group.attribute == attribute}
    return {level: ids for level, ids in members.items() if ids}


def _number(text: str | None) -> float | None:
    try:
        return value if isfinite(value := float(text or "")) else None
    except ValueError:
        return None
