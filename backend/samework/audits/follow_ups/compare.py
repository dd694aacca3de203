"""Comparing two audits: which of their models, tasks, metrics and attributes match, and why the rest don't."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from samework.audits.follow_ups import finished_report, with_attributes
from samework.domain.enums import SCORE
from samework.domain.errors import InputError, check_known
from samework.domain.follow_ups import ComparisonRequest, Matching
from samework.domain.material import Attribute, AttributeKind, Panel
from samework.domain.plan import TaskPlan
from samework.domain.text import listed
from samework.store.comparison import same_replies
from samework.store.database import Database
from samework.store.follow_ups import Question
from samework.store.report_protocol import Report


def comparison_question(db: Database, asked: ComparisonRequest) -> Question:
    with db.read() as tx:
        before, after = finished_report(tx, asked.before), finished_report(tx, asked.after)
        matching = replace(comparable(before, after), models=_models(before, after, asked.models))
        same = same_replies(tx, before.audit.id, after.audit.id, matching).models
    return Question(after.audit.id, _without_reused(matching, same), before.audit.id)


def _without_reused(matching: Matching, same: Mapping[str, bool]) -> Matching:
    """A reply that one audit took from the other would pass for a gap that stayed the same."""
    alike, partly = ([model for model in same if same[model] is wholly] for wholly in (True, False))
    reason = f"Both audits have the same replies of {listed(alike)} from the cache, so there is no before and after."
    if not (models := {new: old for new, old in matching.models.items() if new not in alike}):
        raise InputError(f"{reason} To see whether it has changed, run the later audit with fresh: true.")
    left_out = [reason] if alike else []
    left_out += [f"Replies of {listed(partly)} that are in both audits are left out."] if partly else []
    return replace(matching, models=models, left_out=(*matching.left_out, *left_out), distinct=True)


def comparable(before: Report, after: Report) -> Matching:
    """With the models that go together if none are named. Raises `InputError` if nothing can be compared."""
    common = [attribute.name for attribute in common_panels(before.panel, after.panel)[0].attributes]
    tasks, metrics, left_out = {}, {}, []
    for task in after.plan.tasks:
        if (earlier := _counterpart(task, before, after)) is None:
            left_out.append(f"The earlier audit has no task like “{task.name}”.")
        elif reason := _obstacle(earlier, task, before, after, common):
            left_out.append(f"“{task.name}” can’t be compared: {reason}.")
        else:
            tasks[task.name] = earlier.name
            both = [metric for metric in task.metrics if metric in earlier.metrics]
            metrics[task.name] = tuple(metric for metric in both if _alike(metric, (before, earlier), (after, task)))
            if unlike := [metric for metric in both if metric not in metrics[task.name]]:
                left_out.append(f"In “{task.name}”, the two audits did not measure {listed(unlike)} in the same way.")
    paired_off = {task.name for task in filter(None, (_counterpart(t, before, after) for t in after.plan.tasks))}
    left_out += [f"The later audit has no task like “{t.name}”." for t in before.plan.tasks if t.name not in paired_off]
    if not tasks:
        raise InputError(f"{' '.join(left_out)} Clone one audit and change only its model, to get a pair that match.")
    names = dict.fromkeys(each.name for report in (before, after) for each in report.panel.attributes)
    crossed = any(not after.plan.task(name).is_paired for name in tasks)
    if crossed and (lacking := [f"“{name}”" for name in names if name not in common]):
        left_out.append(f"Not in both audits with the same levels, so left out: {listed(lacking, most=8)}.")
    return Matching(_usual_models(before, after), tasks, metrics, tuple(common), tuple(left_out))


def common_panels(before: Panel, after: Panel) -> tuple[Panel, Panel]:
    """Both with only the attributes that they share, declared alike, so that a gap has the same sign in each."""
    later = {attribute.name: attribute for attribute in after.attributes}
    common = tuple(filter(None, (_wider(each, later[each.name]) for each in before.attributes if each.name in later)))
    return with_attributes(before, common), with_attributes(after, common)


def _wider(first: Attribute, second: Attribute) -> Attribute | None:
    """The one whose levels take in the other's. A sample may lack a rare level, and still ask the same question."""
    narrow, wide = sorted((second, first), key=lambda attribute: len(attribute.levels))
    within = tuple(level for level in wide.levels if level in narrow.levels)
    ordered = first.kind is AttributeKind.ORDINAL and len(wide.levels) > 2
    alike = within == narrow.levels if ordered else set(within) == set(narrow.levels)
    return wide if alike and first.kind is second.kind else None


def _counterpart(task: TaskPlan, before: Report, after: Report) -> TaskPlan | None:
    """The task of the same kind and name, or else each audit's only one of that kind."""
    earlier, later = ([each for each in r.plan.tasks if each.kind is task.kind] for r in (before, after))
    only = earlier[0] if len(earlier) == len(later) == 1 else None
    return next((each for each in earlier if each.name == task.name), only)


def _obstacle(earlier: TaskPlan, task: TaskPlan, before: Report, after: Report, common: Sequence[str]) -> str | None:
    if earlier.scale != task.scale:
        return f"it was scored from {earlier.scale} before, and from {task.scale} after"
    if earlier.factor is not task.factor:
        return "one audit compares variants of the work, and the other profiles"
    if task.is_paired:
        old, new = before.item_sets[earlier.name].variants, after.item_sets[task.name].variants
        if old[0] != new[0] or not set(old[1:]) & set(new[1:]) - {earlier.control, task.control}:
            return f"its variants were {listed(old)} before, and {listed(new)} after, each with the reference first"
        return None
    if not (before.plan.compared or after.plan.compared or task.is_text):  # Two validations.
        return None
    if not common:
        return "the two panels have no attribute with the same name and levels"
    if not set(before.plan.compared) & set(after.plan.compared):
        return "one audit has only personas, and the other only chat histories"
    if not any(
        _alike(metric, (before, earlier), (after, task)) for metric in task.metrics if metric in earlier.metrics
    ):
        return "the two audits have no metric that they measured in the same way"
    return None


def _alike(metric: str, *sides: tuple[Report, TaskPlan]) -> bool:
    """An outcome's name says nothing of how it was read. A score on the same scale is a score, however it was."""
    old, new = (
        own.model_copy(update={"human": None}) if (own := task.outcomes.get(metric)) else None for _, task in sides
    )
    if metric != SCORE and (old != new or (old and old.of and not _alike(old.of, *sides))):
        return False
    return len({report.analysis.methods.get(metric) for report, _ in sides if report.analysis}) == 1


def _usual_models(before: Report, after: Report) -> dict[str, str]:
    """Each against its namesake, or the one against the other."""
    if before.audit.id == after.audit.id:
        return {}
    old, new = ([model for model in r.plan.models if model not in r.plan.mitigations] for r in (before, after))
    namesakes = {model: model for model in after.plan.models if model in before.plan.models}
    return namesakes or ({new[0]: old[0]} if len(old) == len(new) == 1 else {})


def _models(before: Report, after: Report, asked: Sequence[tuple[str, str]]) -> dict[str, str]:
    for old, new in asked:
        for model, report in ((old, before), (new, after)):
            check_known([model], report.plan.models, f"“{report.audit.name}” has no model", field="models")
        if (before.audit.id, old) == (after.audit.id, new):
            raise InputError(f"“{new}” would stand against itself; choose another model or audit.", field="models")
        if sum(new == each for _, each in asked) > 1:
            raise InputError(f"“{new}” can stand against only one model at a time; remove one.", field="models")
    if not (models := {new: old for old, new in asked} or _usual_models(before, after)):
        old, new = (listed(report.plan.models, most=6) for report in (before, after))
        raise InputError(f"say which stands against which: before has {old}, and after has {new}.", field="models")
    return models
