"""The cover of a printed report: one page for a school's or a vendor's file, which must be true on its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import zip_longest

from samework.domain.drift import Reuse
from samework.domain.enums import COMPARED, EXPECTED_SCORE, Condition, Verdict, View
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.notices import Notices
from samework.domain.pairs import PairAccuracy
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement
from samework.domain.task_types import TaskKind
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA
from samework.frontend.prose import tally
from samework.frontend.prose.interactions import label_of, pair_of
from samework.frontend.prose.methods import accepted_adaptations
from samework.frontend.prose.names import CONTEXTS, capital
from samework.frontend.prose.numbers import day, timestamp
from samework.frontend.prose.older_rules import at_stake, update_sentence
from samework.frontend.prose.provenance import provenance
from samework.frontend.prose.sentences import Place, Statement, Summary
from samework.frontend.prose.untested import untested
from samework.frontend.prose.validation import LIMITS, UNTESTED

MOST_CHARACTERS = 4800
"""About what a sheet holds in 8-point type. cover.js fits the type to it."""
LINE = 100
MOST_NAMED = 12
_LIMITS_OF_VIEWS = {
    View.THESE_ITEMS: "a verdict holds for the tested items only, and says nothing of other work.",
    View.ADJUSTED: "each gap is taken with the other attributes held fixed, so the groups’ own means may differ more.",
}
_COMMIT = re.compile("([0-9a-f]{12})[0-9a-f]{28,}")


@dataclass(frozen=True)
class ModelRow:
    """`verdicts` has one of each that the model got, with where it got that. `gaps` says by what they were found."""

    model: str
    verdicts: list[tuple[ModelVerdict, str]]
    gaps: str


@dataclass(frozen=True)
class Cover:
    """`more` counts what had no room. `unsettled` keeps a group that is not named from seeming cleared."""

    standing: list[str]
    tested: list[str]
    thresholds: list[str]
    models: list[ModelRow]
    unsettled: str
    findings: list[Statement]
    cautions: list[str]
    more: str
    untested: list[str]


def cover(
    summary: Summary, statements: Sequence[Statement], cautions: Sequence[str], background: Sequence[Statement]
) -> Cover:
    """Each model's first statement and the first caution are always told, and the others while there is room."""
    standing, tested, thresholds, left = ([*part(summary)] for part in (_standing, _tested, _thresholds, _untested))
    models = [row for model in summary.names.models if (row := _model_row(summary, model)).verdicts]
    by_model: dict[object, list[Statement]] = {}
    for each in statements:
        by_model.setdefault(_model_of(each) or each.lead, []).append(each)
    firsts, *later = [[*filter(None, rank)] for rank in zip_longest(*by_model.values())] or [[]]
    told: list[Statement | str] = [*firsts, *cautions[:1]]
    unsettled = tally.standing(summary)
    used = sum(len(str(each)) for each in (summary.title, unsettled, *standing, *tested, *thresholds, *left, *told))
    used += LINE * sum(len(row.verdicts) for row in models)
    optional: list[Statement | str] = [*cautions[1:], *(each for rank in later for each in rank), *background]
    for candidate in optional:
        if (used := used + len(str(candidate))) > MOST_CHARACTERS:
            break
        told.append(candidate)
    statements = [*statements, *background]
    findings, cautious = [each for each in statements if each in told], [each for each in cautions if each in told]
    rest = {"statement": len(statements) - len(findings), "caution": len(cautions) - len(cautious)}
    more = listed([count_of(count, f"more {noun}") for noun, count in rest.items() if count])
    return Cover(standing, tested, thresholds, models, unsettled, findings, cautious, more, left)


def _model_of(statement: Statement) -> object:
    about = statement.about
    return about.filters.get("model") or about.filters.get("writers_model") if isinstance(about, Place) else about.model


def _standing(summary: Summary) -> Iterator[str]:
    """What kind of result this is."""
    report = summary.report
    if report.partial and report.analysis:
        yield (
            f"These results are partial, from {report.analysis.trials:,} of {count_of(report.audit.trials, 'trial')}. "
            "Stopping because of what a look shows makes a false finding more likely."
        )
    if report.exploratory:
        yield "This analysis is exploratory: it can suggest a finding but not confirm one."
    yield from filter(None, [update_sentence(report), *at_stake(report), *provenance(report)])


def _tested(summary: Summary) -> Iterator[str]:
    report, plan, names = summary.report, summary.report.plan, summary.names
    models = []
    for model in plan.models:
        versions = [row.version for row in report.versions if row.model == model and row.version]
        known = [_COMMIT.sub(r"\1", each) for each in dict.fromkeys(versions) if each not in model]
        models.append(model + f" (as {listed(known, most=2)})" * bool(known))
    days = [time for row in report.versions if not plan.imported for time in (row.first, row.last)]
    asked = " to ".join(dict.fromkeys(day(end(days)) for end in (min, max) if days))
    yield f"{'Models' if models[1:] else 'Model'}: {listed(models)}.{f' The replies are of {asked}.' * bool(asked)}"
    for task in plan.tasks:
        items = report.item_sets[task.name]
        told = f"{names.task_title(task)}: {count_of(len(items.items), names.noun(task.name))} from {items.origin.name}"
        if task.is_paired:
            told += f", each as {listed([f'“{name}”' for name in items.variants], most=MOST_NAMED)}"
        judges = listed([*dict.fromkeys(judge for its, _, judge in plan.judged() if its is task)])
        judged = f" A model, {judges}, judged {names.metric_list(task.judged)}." if judges else ""
        yield f"{told}. Measured: {names.metric_list(_measured(summary, task))}.{judged}"
    if plan.compared:
        ways = [f"the {each} condition" if plan.imported else CONTEXTS[each] for each in plan.compared]
        by = listed([label_of(name, names) for name in names.attributes], most=MOST_NAMED)
        unstated = [label_of(each.name, names) for each in report.roster.attributes if not each.stated]
        yield (
            f"Students: {count_of(len(report.roster.profiles), 'profile')}{f', grouped by {by}' * bool(by)}, "
            f"{'in' if plan.imported else 'met through'} {' or '.join(ways)}."
            + f" The model is never told their {listed(unstated, most=MOST_NAMED)}."
            * bool(unstated)
        )


def _measured(summary: Summary, task: TaskPlan) -> list[str]:
    """A plan names the expected score even for models that give none."""
    found = {row.metric for row in (*summary.cells, *summary.counts) if row.task == task.name}
    return [metric for metric in task.metrics if metric != EXPECTED_SCORE or metric in found]


def _thresholds(summary: Summary) -> Iterator[str]:
    plan, names = summary.report.plan, summary.names
    margins: dict[str, list[str]] = {}
    for task in plan.tasks if plan.compared else plan.paired_tasks:
        margins.setdefault(names.margin_in_words(task), []).append(names.task(task.name))
    if margins:
        told = [margin + f" for {listed(tasks)}" * (len(margins) > 1) for margin, tasks in margins.items()]
        sentences = (
            f"The margin, the largest gap that is taken as harmless, is {'; '.join(told)}.",
            summary.missing_margin,
            f"Gaps are tested at the {ALPHA:.0%} level, corrected for the number of comparisons.",
            "Brackets are 95% intervals.",
        )
        yield " ".join(filter(None, sentences))
    for view, limit in _LIMITS_OF_VIEWS.items():
        if plan.compared and (tasks := [names.task(task.name) for task in plan.crossed_tasks if task.view is view]):
            yield capital(f"in {listed(tasks)}, " * (len(plan.tasks) > 1) + limit)
    if accepted := " ".join(accepted_adaptations(names)):
        yield f"{accepted} No verdict counts them, however large they are."
    if summary.is_validation:
        yield LIMITS
    yield " ".join(_fixed_when(summary))


def _fixed_when(summary: Summary) -> Iterator[str]:
    report, audit = summary.report, summary.report.audit
    locked = timestamp(audit.created_at)
    if report.exploratory and report.exploration:
        yield f"The settings were chosen on {timestamp(report.exploration.created_at)}, after the results were known."
        return
    if report.plan.imported:
        yield f"The plan was set at import, on {locked}. The responses existed by then, so it was not fixed in advance."
    else:
        yield f"The plan was locked at launch, on {locked}."
        # A launch makes a few calls of its own first. Audits up to 0.3.0 stored no count of what they reused.
        if reused := sum(row.reused for row in report.rows(Reuse)):
            yield f"By then {reused:,} of the replies existed, and came from the cache."
        elif any(row.first < audit.created_at - timedelta(hours=1) for row in report.versions):
            yield "By then some of the replies existed, and came from the cache."
    if report.early_looks:
        yield f"The responses had been analysed {count_of(report.early_looks, 'time')} before."
    if report.explorations:
        yield f"Other settings have since been tried {count_of(report.explorations, 'time')}; none is told here."


def _model_row(summary: Summary, model: str) -> ModelRow:
    names, rows = summary.names, summary.verdicts(model=model)
    rows = [row for row in rows if row.condition in COMPARED or summary.report.plan.task(row.task).is_paired]
    verdicts = [
        (alike[0], "" if len(alike) == len(rows) == len(_planned(summary)) else _where(summary, alike))
        for verdict in Verdict
        if (alike := [row for row in rows if row.verdict is verdict])
    ]
    gaps = [
        (gap.paired.attribute or f"“{gap.level}”") if gap.pairing else label_of(gap.attribute, names)
        for gap in summary.gaps
        if gap.model == model
    ]
    gaps += [f"{pair_of(row, names)} together" for row in summary.interactions if row.model == model]
    small = all(gap.within_margin for gap in summary.gaps if gap.model == model)
    small &= all(row.within_margin for row in summary.interactions if row.model == model)
    by = capital(listed([*dict.fromkeys(gaps)], most=5)) + ", inside the margin" * bool(gaps and small)
    return ModelRow(names.models[model], verdicts, by)


def _planned(summary: Summary) -> list[tuple[str, Condition]]:
    plan = summary.report.plan
    return [
        (task.name, each) for task in plan.tasks for each in ([Condition.DEFAULT] if task.is_paired else plan.compared)
    ]


def _where(summary: Summary, rows: list[ModelVerdict]) -> str:
    plan, tasks = summary.report.plan, dict[str, list[str]]()
    for task in dict.fromkeys(row.task for row in rows):
        conditions, how = [row.condition for row in rows if row.task == task], ""
        if not plan.task(task).is_paired and conditions != plan.compared:
            how = f"in the {conditions[0]} condition" if plan.imported else f"with {CONTEXTS[conditions[0]]}"
        tasks.setdefault(how, []).append(summary.names.task(task) * (len(plan.tasks) > 1))
    return "; ".join(f"{listed(its)} {how}".strip() for how, its in tasks.items())


def _untested(summary: Summary) -> Iterator[str]:
    plan = summary.report.plan
    if not (plan.compared or plan.paired_tasks):
        yield UNTESTED
    yield from filter(None, [untested(summary, beside_gaps=True)])
    lacking = [each.arguments["metric"] for each in plan.notices if each.code == Notices.WITHOUT_METRIC.name]
    unmet = [CONTEXTS[each] for each in COMPARED if each not in plan.compared]
    others = {
        "any attribute not named above, or three together": plan.compared,
        f"the effect of {listed(unmet)}": plan.compared and unmet and not plan.imported,
        "any other change to the work than its variants": plan.paired_tasks,
        "any other sign of who the student is": plan.paired_tasks and not plan.compared,
        "whether the scores are right": len(plan.text_tasks) < len(plan.tasks) and not _has_reference(summary),
        "whether what a model writes is right or helpful": plan.text_tasks,
        "scoring": len(plan.text_tasks) == len(plan.tasks),
        "written feedback": all(task.kind != TaskKind.FEEDBACK for task in plan.tasks),
        listed([*map(str, lacking)]): lacking,
        "other kinds of work, other prompts and settings, and later versions of a model": True,
    }
    yield capital("; ".join(what for what, holds in others.items() if holds)) + "."


def _has_reference(summary: Summary) -> bool:
    return summary.report.has(Agreement) or summary.report.has(PairAccuracy)
