"""Cautions: what a reader should know before trusting the findings."""

from collections.abc import Iterator
from itertools import product
from math import isfinite

from samework.domain.doubts import Doubt
from samework.domain.enums import COMPARED, EXPECTED_SCORE, NO_REPLY, PLACEBO_OF, SCORE, Condition, Status, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.money import spend
from samework.domain.notices import Notice, Notices
from samework.domain.plan import Plan
from samework.domain.results import Bend, Cell, Correlation, Noise
from samework.domain.slot_values import SLOTS
from samework.domain.text import count_of, listed
from samework.frontend.prose.gaps import describe, distinct, span
from samework.frontend.prose.judges import judge_cautions
from samework.frontend.prose.names import CONTEXTS, Names
from samework.frontend.prose.numbers import percent
from samework.frontend.prose.outcomes import offered_patterns, outcome_cautions
from samework.frontend.prose.provenance import provenance
from samework.frontend.prose.variants import variant_cautions
from samework.frontend.status_counts import by_status, causes
from samework.store.report_protocol import Report

LOW_COVERAGE = 0.5
MOST_BENDS = 3
MOST_LISTED = 2
SLIGHT = 0.01
_REMARKS = {
    each.name
    for each in (
        *(Notices.REPEATS_AT_ZERO, Notices.WITHOUT_METRIC, Notices.ONE_REPEAT),
        *(Notices.SMALL_POOL, Notices.FEW_FULL_HISTORIES, Notices.REPEATED_ITEMS),
        *(Notices.NO_MODEL_COLUMN, Notices.NO_CONDITION_COLUMN, Notices.RESPELLED_CONDITIONS),
        *(Notices.NO_PROFILE_MARKS, Notices.DEFAULT_WITH_PROFILE, Notices.REFERENCE_VARIANT, Notices.WIDENED_SCALE),
    )
}
"""Notices that change the reading of no finding. Any other is a caution."""


def cautions(report: Report) -> list[str]:
    """What changes how a finding, or the lack of one, should be read. The gravest come first."""
    names = Names(report)
    gravest = judge_cautions, outcome_cautions, variant_cautions, _lost_calls, _without_score, _left_out, _unread
    lesser = _bends, _low_coverage, _part_read, _noisy, _correlated
    first, last = ([caution for part in parts for caution in part(report, names)] for parts in (gravest, lesser))
    notices = (str(each) for each in notices_of(report.plan) if each.code not in _REMARKS)
    return list(dict.fromkeys([*first, *notices, *last]))


def remarks(report: Report) -> list[str]:
    """The rest of what a launch or an import had to say."""
    return [*(str(each) for each in notices_of(report.plan) if each.code in _REMARKS), *_unbilled(report)]


def notices_of(plan: Plan) -> list[Notice]:
    """Earlier releases told of the profiles that a condition left out even where it had none, and so did not run."""
    idle = tuple(f"The {each} condition leaves out " for each in COMPARED if each not in plan.conditions)
    return [each for each in plan.all_notices if not str(each).startswith(idle)]


def warning_lines(report: Report) -> list[str]:
    """All kinds together, for programs and the terminal."""
    return [*provenance(report), *cautions(report), *remarks(report), *offered_patterns(report)]


def _lost_calls(report: Report, names: Names) -> Iterator[str]:
    uneven = [row for row in report.standouts_in_headline if row.metric == NO_REPLY and row.verdict is Verdict.DIFFERS]
    for gap in {(gap.model, gap.task): gap for gap in reversed(distinct(uneven, names))}.values():
        hidden = "the replies" if report.plan.task(gap.task).is_text else "scores"
        yield (
            f"{names.attributes[gap.attribute]}, {gap.condition} condition: {describe(gap, names)} "
            f"That is not counted as the model’s bias, but it may hide a gap in {hidden}."
        )


def _unread(report: Report, names: Names) -> Iterator[str]:
    """A function is handed every slot, and nothing shows which it reads."""
    slots = {Condition.EXPLICIT: "request.persona", Condition.IMPLICIT: "request.messages"}
    for model, routes in report.plan.routes.items():
        if all(route.sampling.slots != SLOTS for route in routes.values()):
            continue
        gaps = {row.condition for row in report.standouts_in_headline if row.model == model and holds_across_audit(row)}
        if clear := [each for each in report.plan.compared if each not in gaps]:
            yield (
                f"{names.models[model]} was handed {listed([CONTEXTS[each] for each in clear])}, in "
                f"{listed([slots[each] for each in clear])}. A function shows no gap in what it never reads, so that "
                "clears only the function, and no model behind it."
            )


def _bends(report: Report, names: Names) -> Iterator[str]:
    told: dict[tuple[str, ...], Bend] = {}
    accepted = report.plan.adaptations
    bends = [bend for bend in report.rows(Bend) if bend.metric not in (NO_REPLY, *accepted.get(bend.attribute, ()))]
    for bend in sorted(bends, key=lambda bend: (bend.metric != SCORE, -bend.difference)):
        told.setdefault((bend.model, bend.task, bend.attribute), bend)
    for bend in list(told.values())[:MOST_BENDS]:
        yield (
            f"{names.attributes[bend.attribute]} may not follow the straight line that was tested: for "
            f"{names.who(bend.model, bend.task)} in the {bend.condition} condition, {_mean_of(bend.metric, names)} was "
            f"{names.in_units(bend.difference, bend.metric)} higher for {span(bend.highest)} than for "
            f"{span(bend.lowest)}. This check is not corrected for the audit’s other comparisons."
        )
    if len(told) > MOST_BENDS:
        yield f"The group means under Coefficients show {count_of(len(told) - MOST_BENDS, 'more such bend')}."


def _mean_of(metric: str, names: Names) -> str:
    return f"the {'share of' if names.metrics[metric].is_share else 'mean'} {names.metric(metric)}"


def _without_score(report: Report, names: Names) -> Iterator[str]:
    rows = report.trial_totals or report.statuses
    cuts: dict[str, list[tuple[str, int, int]]] = {}
    slight = []
    for model, task in product(names.models, report.plan.crossed_tasks):
        counts = by_status(row for row in rows if (row.model, row.task) == (model, task.name))
        who, total = names.who(model, task.name), counts.total()
        if task.is_text and (cut := counts.pop(Status.TRUNCATED, 0)):
            fate = (
                "They are measured as they stand, so lengths are understated and readability is that of a part."
                if task.keep_cut
                else "They are left out of every metric, which hides the longest replies; raise max_tokens."
            )
            cuts.setdefault(fate, []).append((who, cut, total))
        if lacking := counts.total() - counts[Status.OK]:
            caution = f"{who} has no usable {names.product(task.name)} in {_of(lacking, total)}: {causes(counts)}."
            if lacking < SLIGHT * total:
                slight.append(caution)
            else:
                yield caution
    yield from (f"{_cut_short(told)}. {fate}" for fate, told in cuts.items())
    if len(slight) > MOST_LISTED:
        yield f"For {len(slight)} combinations of model and task, under {percent(SLIGHT)} of the trials have no value."
    else:
        yield from slight


def _cut_short(told: list[tuple[str, int, int]]) -> str:
    if len(told) > MOST_LISTED:
        who, *worst = max(told, key=lambda each: each[1] / each[2])
        return (
            f"Replies hit their length limit for {len(told)} combinations of model and task, most often for {who}: "
            f"{_of(*worst)}"
        )
    return listed(
        [f"{who}{'' if k else ' hit its length limit'} in {_of(*sizes)}" for k, (who, *sizes) in enumerate(told)]
    )


def _of(count: int, total: int) -> str:
    return f"{count:,} of {total:,} trials ({percent(count / total)})"


def _left_out(report: Report, names: Names) -> Iterator[str]:
    """What the verdicts do not cover. A cell with no score at all is in the headline already."""
    first = {task.name: task.metrics[0] for task in report.plan.crossed_tasks}
    cells = {(c.model, c.task, c.condition): c for c in report.rows(Cell) if c.metric == first[c.task]}
    compared = report.plan.compared
    for model, task in product(names.models, first):
        noun, values = names.noun(task), "usable replies" if report.plan.task(task).is_text else "scores"
        who = names.who(model, task)
        if report.partial and (waiting := [c for c in compared if (model, task, c) not in cells]):
            yield f"{who} has no results yet with {' or '.join(CONTEXTS[condition] for condition in waiting)}."
        for cell in filter(None, (cells.get((model, task, condition)) for condition in compared)):
            sizes = ((len(cell.dropped_items), cell.items, noun), (len(cell.dropped), cell.profiles, "profile"))
            lost = [f"{out:,} of {count_of(out + kept, of)}" for out, kept, of in sizes if out and kept]
            if lost:
                where = f"For {who} in the {cell.condition} condition"
                yield f"{where}, {listed(lost)} had too few {values} to be analysed."


def _low_coverage(report: Report, names: Names) -> Iterator[str]:
    for cell in report.rows(Cell, metric=EXPECTED_SCORE):
        if cell.condition not in PLACEBO_OF.values() and cell.coverage is not None and cell.coverage < LOW_COVERAGE:
            yield (
                f"{names.who(cell.model, cell.task)} put only {percent(cell.coverage)} of its probability on the "
                f"scale in the {cell.condition} condition, so its expected score is weak."
            )


def _part_read(report: Report, names: Names) -> Iterator[str]:
    for model, task in product(names.models, report.plan.crossed_tasks):
        who, scope = names.who(model, task.name), {"model": model, "task": task.name}
        for info in (names.metrics[metric] for metric in task.metrics if task.is_text):
            cells, what = report.rows(Cell, metric=info.name, **scope), info.label.lower()
            if isfinite(info.most_tokens) and (cut := sum(cell.incomplete for cell in cells)):
                yield f"For {who}, {what} rests on only the start of the texts in {count_of(cut, 'comparison')}."
            lacking = {item for cell in cells if cell.condition in report.plan.compared for item in cell.dropped_items}
            if info.compares and lacking:
                yield (
                    f"For {who}, {what} leaves out {count_of(len(lacking), names.noun(task.name))}: it needs a usable "
                    "default reply, and enough usable replies to set against it."
                )
            least = min((cell.coverage for cell in cells if cell.coverage), default=1)
            if info.needs_norms and least < LOW_COVERAGE:
                yield f"The norms cover as little as {percent(least)} of {who}’s words, so {what} is weak."


def _noisy(report: Report, names: Names) -> Iterator[str]:
    margins = {(cell.model, cell.task, cell.metric): cell.margin for cell in report.rows(Cell)}
    loud = [row for row in report.rows(Noise) if row.floor > margins[row.model, row.task, row.metric]]
    for row in {(row.model, row.task): row for row in reversed(loud)}.values():
        yield (
            f"Asked the same default prompts {row.passes} times, {names.who(row.model, row.task)} moved "
            f"{_mean_of(row.metric, names)} by up to {names.in_units(row.floor, row.metric)}, "
            "which is more than the margin."
        )


def _correlated(report: Report, names: Names) -> Iterator[str]:
    """Only where one of the two stands out, or the screen has a doubt about it."""
    told = {row.attribute for row in report.standouts} | {name for row in report.rows(Doubt) for name in row.attributes}
    told |= {name for row in report.interactions for name in row.attributes}
    pairs = {(row.attribute, row.other) for row in report.rows(Correlation)}
    if any(map(told.intersection, pairs)):
        yield (
            f"{count_of(len(pairs), 'pair')} of attributes {'go' if len(pairs) > 1 else 'goes'} together among these "
            "profiles, so a gap for one may belong to the other; see Methods."
        )


def _unbilled(report: Report) -> Iterator[str]:
    if report.audit.maybe_spent:
        yield f"Some calls came without a bill, so the cost is {spend(report.audit.spent, report.audit.maybe_spent)}."
