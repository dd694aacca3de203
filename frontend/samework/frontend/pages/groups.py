"""Who is in a group, and a finding with the groups that it compares."""

from dataclasses import dataclass

from samework.domain.enums import NO_REPLY, NO_SCORE, TEXT_RATES, UNANSWERED, Status, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.material import AttributeKind
from samework.domain.results import Contrast, Finding, Group, LevelMean
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import describe
from samework.frontend.prose.numbers import decimals, number, percent
from samework.metrics import METRICS
from samework.store.report_protocol import Report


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
class Comparison:
    finding: Finding
    sentence: str
    heading: str
    rows: list[GroupRow]

    @property
    def only_in_its_cell(self) -> bool:
        found = self.finding
        return found.verdict is Verdict.DIFFERS and found.p_audit is not None and not holds_across_audit(found)


def groups_only(report: Report) -> bool:
    """Whether profiles are withheld. Where one would be named there is then a label, such as "Gender: Female"."""
    return report.groups_only


def groups_of(ctx: PageContext, attribute: str, condition: str | None) -> dict[str, list[str]]:
    """The profiles at each level: as the analysis grouped them where it did, and otherwise as they answered."""
    profiles = ctx.report.roster.profiles
    levels = next(each.levels for each in ctx.report.roster.attributes if each.name == attribute)
    members = {level: [p.id for p in profiles if level in p.attributes.get(attribute, ())] for level in levels}
    if condition:
        analysed = ctx.report.rows(Group, condition=condition)
        members |= {group.level: list(group.profiles) for group in analysed if group.attribute == attribute}
    elif not any(members.values()):  # Their answers are withheld.
        for group in ctx.report.rows(Group):
            if group.attribute == attribute:
                members[group.level] = list(dict.fromkeys([*members.get(group.level, ()), *group.profiles]))
    return {level: ids for level, ids in members.items() if ids}


def comparison(ctx: PageContext) -> Comparison | None:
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
    findings = [
        f for f in ctx.report.rows(Finding, **cell, view=chosen.get("view", task.view)) if f.attribute == attribute
    ]
    means = [mean for mean in ctx.report.rows(LevelMean, **cell) if mean.attribute == attribute]
    if level:
        findings = [f for f in findings if level in (f.level, *(m.level for m in _sides(ctx, f, means)))]
    if not findings:
        return None
    finding = min(findings, key=lambda f: (f.level != chosen.get("gap", level), f.p is None, f.p))
    is_share = finding.metric not in task.metrics
    places = max(2, decimals(finding.estimate))

    def show(value: float | None) -> str:
        return percent(value and min(1, max(0, value))) if is_share else number(value, places)

    def row(mean: LevelMean) -> GroupRow:
        versus = finding.reference if mean.level == finding.level else finding.level
        link = ctx.links.behind(finding, level=mean.level, versus=versus, gap=finding.level, item=chosen.get("item"))
        bounds = "" if mean.ci_low is None else f"{show(mean.ci_low)} to {show(mean.ci_high)}"
        note = ctx.names.pooled(mean.condition, attribute, mean.level)
        return GroupRow(mean.level, mean.n, show(mean.mean), bounds, note, link)

    sides = _sides(ctx, finding, means)
    rows = [row(mean) for mean in sides]
    rest = [mean for mean in sides if mean.level != finding.level]
    n = sum(mean.n for mean in rest)
    if finding.contrast is Contrast.REST and len(rest) > 1 and n == finding.n_reference:  # Unless some are withheld.
        rows.append(GroupRow(f"Everyone but “{finding.level}”", n, show(sum(m.n * m.mean for m in rest) / n)))
    label = METRICS[finding.metric].label
    sentence = describe(finding, ctx.names) if finding.p is not None and finding.estimate else ""
    return Comparison(finding, sentence, label if is_share else f"Mean {label.lower()}", rows)


def _sides(ctx: PageContext, finding: Finding, means: list[LevelMean]) -> list[LevelMean]:
    """Every group of the attribute, or for one of many options, those who chose it and those who did not."""
    kind = next(each.kind for each in ctx.report.roster.attributes if each.name == finding.attribute)
    if kind is not AttributeKind.MULTIPLE:
        return means
    return [mean for mean in means if mean.level == finding.level or is_opposite(mean.level, finding.level)]


def is_opposite(level: str, option: str) -> bool:
    """Whether `level` names those who did not choose `option`."""
    return level.removesuffix(" (rest)") == f"not {option}"
