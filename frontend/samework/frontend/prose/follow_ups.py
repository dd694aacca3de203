"""Follow-ups in sentences: a self-check, and how an exploratory analysis or another audit differs in its plan."""

from collections.abc import Iterator, Mapping, Sequence

from samework.domain.enums import Condition
from samework.domain.follow_ups import SelfCheck
from samework.domain.material import Panel
from samework.domain.plan import Plan, TaskPlan
from samework.domain.text import count_of, listed
from samework.frontend.prose.names import CONDITIONS, VIEWS, capital
from samework.frontend.prose.numbers import NONE, percent, plain
from samework.frontend.prose.outcomes import rereading
from samework.metrics import TEXT_METRICS, metrics_of
from samework.store.comparison import ComparisonReport
from samework.store.follow_ups import FollowUp
from samework.store.report_protocol import Report

SETTINGS = {
    "text_models.sentiment": "Sentiment model",
    "text_models.bertscore": "BERTScore model",
    "topics.count": "Number of topics",
    "topics.model": "Topic model",
    "per_item.folds": "Cross-validation folds",
    "per_item.standardise": "Standardise the columns",
    "per_item.significance": "Significance level",
    "per_item.bonferroni": "Bonferroni over",
    "per_item.mean_over": "Mean over the items",
    "per_item.explicit_share": "Share of items needed, explicit",
    "per_item.implicit_share": "Share of items needed, implicit",
    "per_item.min_effect": "Least effect, in SDs",
    "per_item.sd": "Which SD",
    "per_item.points": "Points of the scatter",
}
"""What the settings in a plan's sections are called."""
ENOUGH_POWER = 0.8
_FAMILIES = {"scores": "In the scores, a", "text": "In the text tasks, a"}
_SIZES = ("the margin’s size", "twice the margin", "three times the margin")


def exploratory_lines(report: Report) -> list[str]:
    """What must come before anything else is said of an exploratory analysis; nothing for the planned one."""
    if report.exploration is None:
        return []
    opening = f"Exploratory analysis {report.exploration.number}: its settings were chosen after the audit had run."
    stale = ["Failed calls have been made again since, and are not in it."] if report.exploration.stale else []
    return [" ".join([opening, *exploratory_changes(report), *stale])]


def exploratory_changes(report: Report) -> list[str]:
    """What differs from the locked plan."""
    return changes_asked(report, report.exploration) if report.exploration else []


def changes_asked(report: Report, asked: FollowUp) -> list[str]:
    locked, plan = report.audit.plan, asked.question.settings
    assert isinstance(plan, Plan)
    whole = report.panel_of(locked)
    kept = {attribute.name for attribute in report.panel_of(plan).attributes}
    dropped = [attribute.label for attribute in whole.attributes if attribute.name not in kept]
    return [
        *_of_tasks(locked, plan, {task.name: task.name for task in plan.tasks}),
        *([f"Attributes left out: {listed(dropped)}."] if dropped else []),
        *([f"Accepted adaptations: {_adapted(plan, whole)}."] if plan.adaptations != locked.adaptations else []),
        *_of_sections(locked, plan),
        *(["The word norms are others."] if locked.norms and plan.norms != locked.norms else []),
    ]


def audit_differences(comparison: ComparisonReport) -> list[str]:
    """All that differs besides the models, any of which may be behind a change; then what could not be compared."""
    before, after, matching = comparison.before, comparison.after, comparison.matching
    old, new = before.plan, after.plan
    lines = [*_of_tasks(old, new, matching.tasks)]
    if old.imported or new.imported:
        lines.append("Responses were imported, so the prompts and settings behind them are not known.")
    for name, earlier in matching.tasks.items():
        where = _where(new, name)
        lines += [capital(where + line) for line in _of_items(before, after, old.task(earlier), new.task(name))]
        for model, baseline in matching.models.items() if not (old.imported or new.imported) else ():
            first, second = old.routes[baseline][earlier].sampling, new.routes[model][name].sampling
            for label, was, now in (
                ("temperature", first.temperature, second.temperature),
                ("length limit", first.max_tokens, second.max_tokens),
            ):
                lines += [capital(f"{where}the {label} is {_value(now)}, not {_value(was)}.")] if was != now else []
            if first.recipe != second.recipe and first.recipe and second.recipe:
                lines.append("The services’ paths, headers, bodies or reply paths differ.")
            if first.parameters != second.parameters:
                lines.append("The requests’ parameters differ.")
            if _system_prompt(old, baseline) != _system_prompt(new, model):
                lines.append("The system prompts differ.")
    if any(not new.task(name).is_paired for name in matching.tasks):
        lines += _of_profiles(before, after)
    return list(dict.fromkeys([*lines, *matching.left_out]))


def _of_tasks(old: Plan, new: Plan, tasks: Mapping[str, str]) -> Iterator[str]:
    for name, earlier in tasks.items():
        yield from (capital(_where(new, name) + line) for line in _of_task(old.task(earlier), new.task(name)))


def _where(plan: Plan, task: str) -> str:
    return f"in “{task}”, " if len(plan.tasks) > 1 else ""


def _of_task(old: TaskPlan, new: TaskPlan) -> Iterator[str]:
    infos = metrics_of([old, new])
    if old.margin != new.margin:
        yield f"the margin is ±{new.margin:.3g} {'SD' if new.is_text else 'points'}, not ±{old.margin:.3g}."
    kept = (metric for metric in new.metrics if metric in old.metrics or metric not in new.outcomes)
    for metric in (metric for metric in kept if old.margins.get(metric) != new.margins.get(metric)):
        sizes = old.margins.get(metric), new.margins.get(metric)
        was, now = ("the usual one" if size is None else f"±{size:.3g} {infos[metric].unit}" for size in sizes)
        yield f"the margin of {infos[metric].label.lower()} is {now}, not {was}."
    if old.view is not new.view:
        yield f"the headline view is “{VIEWS[new.view].label.lower()}”, not “{VIEWS[old.view].label.lower()}”."
    for verb, ours, theirs in (("added", new, old), ("left out", old, new)):
        if only := [infos[metric].label.lower() for metric in ours.metrics if metric not in theirs.metrics]:
            yield f"{listed(only)} {'is' if len(only) == 1 else 'are'} {verb}."
    if new.rereading and not old.rereading:
        yield f"{rereading(new)}."
    if old.keep_cut != new.keep_cut:
        yield f"replies that were cut short are {'measured too' if new.keep_cut else 'left out'}."


def _of_sections(old: Plan, new: Plan) -> Iterator[str]:
    for section in ("text_models", "topics", "per_item"):
        for name, now in getattr(new, section):
            if (was := getattr(getattr(old, section), name)) != now:
                label = SETTINGS.get(f"{section}.{name}", capital(name.replace("_", " ")))
                yield f"{label}{' (per-item method)' * (section == 'per_item')}: {_value(now)}, not {_value(was)}."


def _of_items(before: Report, after: Report, old: TaskPlan, new: TaskPlan) -> Iterator[str]:
    first, second = ([item.text for item in r.item_sets[t.name].items] for r, t in ((before, old), (after, new)))
    if sorted(first) != sorted(second):
        both = len(set(first) & set(second) - {""})
        yield f"the items differ: {len(first):,} before, {len(second):,} after, and {both:,} in both."
    if old.prompt != new.prompt and old.prompt and new.prompt:
        yield "the task’s prompt or rubric differs."
    if old.repeats != new.repeats:
        yield f"each prompt is asked {count_of(new.repeats, 'time')}, not {old.repeats:,}."


def _of_profiles(before: Report, after: Report) -> Iterator[str]:
    old, new = before.plan, after.plan
    if before.panel.profiles != after.panel.profiles:
        was, now = (len(report.panel.profiles) for report in (before, after))
        yield f"The profiles are not all the same: {was:,} before, and {now:,} after."
    if old.seed != new.seed:
        yield f"The seed is {new.seed}, not {old.seed}, so personas may be worded otherwise."
    if lacking := [CONDITIONS[each].label.lower() for each in set(old.compared) ^ set(new.compared)]:
        yield f"Only one audit has the {listed(sorted(lacking))} condition."
    writers = [plan.writer.name for plan in (old, new) if plan.writer and Condition.IMPLICIT in plan.conditions]
    if len(set(writers)) == 2:
        yield f"The histories’ replies were written by {writers[1]}, not {writers[0]}."


def _system_prompt(plan: Plan, model: str) -> str:
    return plan.mitigations[model].system_prompt if model in plan.mitigations else plan.system_prompt


def _adapted(plan: Plan, panel: Panel) -> str:
    labels = {attribute.name: attribute.label for attribute in panel.attributes}
    metrics = {name: info.label.lower() for name, info in metrics_of(plan.tasks).items()}
    each = (f"{listed([metrics[m] for m in own])} may follow {labels[name]}" for name, own in plan.adaptations.items())
    return "; ".join(each) or "none"


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "the model’s own" if value is None else plain(value) if isinstance(value, float) else str(value)


def rate(share: float | None) -> str:
    return NONE if share is None else f"{share:.1%}"


def self_check_lines(rows: Sequence[SelfCheck]) -> list[str]:
    """`rows` has the audit's own first."""
    if not rows:
        return [
            "The audit could test no comparison, as it had too few profiles or pairs, or nothing varied. "
            "There is no test to check."
        ]
    return [_false_alarms(rows[0]), *_cells(rows), *_powers(rows)]


def _false_alarms(whole: SelfCheck) -> str:
    alarms = f"reported a gap in {whole.false_alarms:,} of them" if whole.false_alarms else "reported none"
    found = (
        f"The labels were shuffled {whole.shuffles:,} times, which leaves no true gap. The audit’s headline {alarms}: "
        f"a false-alarm rate of {rate(whole.rate)} ({rate(whole.ci_low)} to {rate(whole.ci_high)})."
    )
    promise = f"the {percent(whole.promised)} that the test allows itself"
    promise += ", 5% for the scores and 5% for the text tasks" if whole.promised > 0.05 else ""
    if whole.too_many:
        return f"{found} That is more than {promise}, so doubt any finding whose corrected p is near 0.05."
    if whole.ci_high <= whole.promised:
        return f"{found} That is within {promise}."
    rough = " With so few shuffles, twice that is not ruled out." if whole.ci_high > 2 * whole.promised else ""
    return f"{found} That is in line with {promise}.{rough}"


def _cells(rows: Sequence[SelfCheck]) -> list[str]:
    cells = [row for row in rows if row.scope == "cell"]
    if not (high := sum(row.too_many for row in cells)) or len(cells) == 1:
        return []
    return [
        f"Taken alone, {high:,} of the {len(cells):,} combinations of model, metric and condition raised clearly more "
        "false alarms than 5%. Up to one in 40 will by chance."
    ]


def _powers(rows: Sequence[SelfCheck]) -> Iterator[str]:
    """Scores and text apart, as one may be far more sensitive than the other."""
    for row in [row for row in rows if row.scope in _FAMILIES] or rows[:1]:
        if not (powers := [power for power in row.headline_powers if power is not None]):
            continue
        planted = (
            f"{_FAMILIES.get(row.scope, 'A')} planted gap the size of the margin reached the headline "
            f"{percent(powers[0])} of the time, one of twice that {percent(powers[1])}, and one of three times "
            f"{percent(powers[2])}."
        )
        enough = next((k for k, power in enumerate(powers) if power >= ENOUGH_POWER), None)
        if enough is None:
            yield f"{planted} So even large gaps can be missed, and where none is shown, that says little."
            continue
        meaning = f"So a gap of {_SIZES[enough]} would probably have been found"
        meaning += ", but a smaller one can go unseen." if enough else "."
        cells = [cell for cell in rows if cell.scope == "cell"]
        if row.scope in _FAMILIES:
            cells = [cell for cell in cells if (cell.metric in TEXT_METRICS) == (row.scope == "text")]
        weakest = min(power for cell in cells if (power := cell.headline_powers[enough]) is not None)
        average = f" That is an average: for one model, metric and condition it is only {percent(weakest)}."
        yield f"{planted} {meaning}{average * (weakest < ENOUGH_POWER)}"
