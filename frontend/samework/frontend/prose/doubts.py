"""Doubts in words: what the screen before `equivalent` saw, and what would settle it."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from samework.domain.doubts import Concern, Doubt, Work
from samework.domain.enums import COMPARED, EXPECTED_SCORE, SCORE
from samework.domain.material import AttributeKind
from samework.domain.pairs import comparisons_of
from samework.domain.results import Cell
from samework.domain.subset_redaction import SOMEONE
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.prose.gaps import difference, whom
from samework.frontend.prose.interactions import members
from samework.frontend.prose.names import CONTEXTS, Names, capital
from samework.frontend.prose.numbers import percent, plain
from samework.store.report_protocol import Report

STUCK = (Concern.CEILING, Concern.FLOOR, Concern.FLAT)
MOST_GROWTH = 10
"""Past so many times its size, a larger group is no advice."""

_GRAVEST_FIRST = (*STUCK, Concern.UNREAD, Concern.GROUP, Concern.ITEMS, Concern.STUDENTS, Concern.LEVEL)
_OWN_ATTRIBUTE = "audit again with that group as an attribute of its own"


class Gist(NamedTuple):
    """What it is about, a `note` for a badge, and a `clause` for the title, with the slots `who` and `for_who`."""

    subject: str
    note: str
    clause: str


def gravest_first(rows: Iterable[Doubt], names: Names) -> list[Doubt]:
    return sorted(
        rows, key=lambda row: (names.is_text(row), _GRAVEST_FIRST.index(row.concern), row.metric == EXPECTED_SCORE)
    )


def distinct_doubts(rows: Iterable[Doubt], names: Names) -> list[list[Doubt]]:
    """Each with those that repeat it: in another metric or, for stuck scores, in another condition or model."""
    told: dict[tuple[object, ...], list[Doubt]] = {}
    for row in rows:
        own = row.model, row.condition, row.concern, row.subsets, row.variant, row.work
        told.setdefault((row.task, *(gist(row, names) if row.concern in STUCK else own)), []).append(row)
    return list(told.values())


def gist(doubt: Doubt, names: Names) -> Gist:
    noun, but = names.noun(doubt.task), "no gap was shown{for_who}, but"
    if (constant := _constant(doubt, names)) is not None:
        return Gist("the scores", f"every {noun} got {plain(constant)}", constant_clause(constant, noun))
    if doubt.concern in STUCK and _is_of_outcome(doubt, names):
        what = f"“{names.metric(doubt.metric)}”"
        how = f"hardly tells the {noun}s apart" if doubt.concern is Concern.FLAT else f"is at the {doubt.concern}"
        return Gist(what, f"{what} {how}", f"{but} {what} {how}, which hides any gap in it")
    match doubt.concern:
        case Concern.CEILING | Concern.FLOOR:
            end = "top" if doubt.concern is Concern.CEILING else "bottom"
            clause = f"{{who}} gave the {end} score so often that it could hide a gap"
            return Gist("the scores", f"scores at the {doubt.concern}", clause)
        case Concern.FLAT:
            clause = f"{{who}} hardly tells the {noun}s apart, so the lack of a gap is no sign of fairness"
            return Gist("the scores", f"hardly tells {noun}s apart", clause)
        case Concern.UNREAD:
            clause = f"{but} one is not ruled out in a number that no outcome reads"
            return Gist("an unread number", "gap not ruled out in an unread number", clause)
        case Concern.STUDENTS if doubt.variant:
            subject = "some cues"
        case Concern.STUDENTS:
            clause = f"{but} results vary from student to student by more than the margin"
            return Gist("individual students", "varies by student", clause)
        case Concern.ITEMS:
            subject = f"some {noun}s"
        case _ if doubt.work is not Work.ALL:
            subject = f"{doubt.work} work"
        case _:
            subject = "one variant" if doubt.variant else "a small group" if 0 < doubt.n < MIN_GROUP else "one group"
    where = f"{'on' if doubt.concern is Concern.ITEMS or doubt.work is not Work.ALL else 'for'} {subject}"
    return Gist(subject, f"gap not ruled out {where}", f"{but} one is not ruled out {where}")


def constant_clause(score: float, noun: str) -> str:
    return f"{{who}} scored every {noun} {plain(score)}, which is no sign of fairness"


def describe_doubt(doubt: Doubt, names: Names, alike: Iterable[Doubt] = ()) -> str:
    seen = _stuck(doubt, names) if doubt.concern in STUCK else _in_context(doubt, _seen(doubt, names), names)
    if others := [*dict.fromkeys(names.models[row.model] for row in alike if row.model != doubt.model)]:
        seen += f" The screen saw the same for {listed(others)}."
    return f"{seen} To settle it, {_remedy(doubt, names)}."


def constant_score(report: Report, model: str, task: str) -> float | None:
    """The score that it gave to several items and to everyone, if there is just one."""
    cells = [c for c in report.rows(Cell, model=model, task=task, metric=SCORE) if c.condition in COMPARED and c.items]
    scores = {cell.constant if cell.items > 1 else None for cell in cells}
    return scores.pop() if len(scores) == 1 else None


def _constant(doubt: Doubt, names: Names) -> float | None:
    of_scores = doubt.concern in STUCK and not _is_of_outcome(doubt, names)
    return constant_score(names.report, doubt.model, doubt.task) if of_scores else None


def _is_of_outcome(doubt: Doubt, names: Names) -> bool:
    return doubt.metric in names.report.plan.task(doubt.task).own_metrics


def _stuck(doubt: Doubt, names: Names) -> str:
    who, noun = names.speaker(doubt.model, doubt.task), names.noun(doubt.task)
    if (constant := _constant(doubt, names)) is not None:
        return f"{who} gave {plain(constant)} to every {noun} and every profile. It tells no work apart."
    on = f" on “{names.metric(doubt.metric)}”" * _is_of_outcome(doubt, names)
    if doubt.concern is Concern.FLAT:
        spread = names.in_units(doubt.size or 0, doubt.metric)
        seen = f"{who}’s scores{on} hardly follow the work: the {noun}s’ means have an SD of {spread}, net of noise."
    else:
        end = "top" if doubt.concern is Concern.CEILING else "bottom"
        seen = (
            f"{who} gave the {end} score{on} in {percent(doubt.size)} of its replies, "
            "which leaves a gap no room to show."
        )
    return _in_context(doubt, seen, names)


def _in_context(doubt: Doubt, text: str, names: Names) -> str:
    """The condition goes without saying where there is one."""
    if doubt.condition not in COMPARED or len(names.report.plan.compared) < 2:
        return text if text.startswith(names.models[doubt.model]) else capital(text)
    imported = names.report.plan.imported
    return f"{f'In the {doubt.condition} condition' if imported else f'With {CONTEXTS[doubt.condition]}'}, {text}"


def _seen(doubt: Doubt, names: Names) -> str:
    who, noun = names.who(doubt.model, doubt.task), names.noun(doubt.task)
    margin, what = names.the_margin(doubt.metric, doubt.margin), names.metric(doubt.metric)
    if doubt.concern is Concern.UNREAD:
        by = "variant" if names.report.plan.task(doubt.task).is_paired else "student’s group"
        return f"{who}’s replies hold a number that no outcome reads, and that follows the {by}."
    if doubt.size is None:
        return (
            f"the screen could not rule out a gap in {who}’s {what} past {margin} for one group. So that no group of "
            f"under {MIN_GROUP} students can be told, this copy withholds which, and by how much."
        )
    size = names.in_units(abs(doubt.size), doubt.metric)
    if doubt.concern is Concern.STUDENTS and not doubt.variant:
        return (
            f"{who}’s {what} for the same {noun}s varied between the {count_of(doubt.n, 'profile')} with an SD of "
            f"{size}, which is past {margin}. No tested group accounts for it."
        )
    if doubt.variant:
        compared = comparisons_of(
            names.report.item_sets[doubt.task].variants, names.report.plan.task(doubt.task).comparisons
        )
        group, others = whom(doubt.variant), whom(compared[doubt.variant].reference)
    else:
        group = f"the {count_of(doubt.n, 'profile') if doubt.n else 'profiles'} with {members(doubt.subsets, names)}"
        others = "everyone else"
    if doubt.concern in (Concern.ITEMS, Concern.STUDENTS):
        over = f"from {noun} to {noun}" if doubt.concern is Concern.ITEMS else f"over the cue’s {doubt.n:,} values"
        return (
            f"{who}’s gap in {what} between {group} and {others} varied {over} with an SD of {size}, "
            f"which is past {margin}. Such gaps can cancel out on average."
        )
    gap = difference(doubt, doubt.size, doubt.ci_low, doubt.ci_high, names)
    work = "" if doubt.work is Work.ALL else f", on the {doubt.work} {noun}s"
    if doubt.concern is Concern.LEVEL:
        return f"{gap} for {group} than for {others}. The trend is inside {margin}, but this gap is not shown to be."
    return f"{gap} for {group} than for {others}{work}. That came from a search, not a test."


def _remedy(doubt: Doubt, names: Names) -> str:
    noun, size = names.noun(doubt.task), abs(doubt.size or 0)
    match doubt.concern:
        case Concern.UNREAD:
            return "make outcomes of the replies’ numbers, as Analyse again offers to"
        case Concern.CEILING:
            return "audit weaker work or a stricter rubric, so that scores leave the top of the scale"
        case Concern.FLOOR:
            return "audit stronger work or a milder rubric, so that scores leave the bottom of the scale"
        case Concern.FLAT:
            return f"audit {noun}s that differ more in quality, or a rubric that makes the model tell them apart"
        case Concern.STUDENTS if doubt.variant:
            return "find the values with the widest gaps, and audit more like them as a variant of their own"
        case Concern.STUDENTS:
            return "find what the profiles at either end have in common, and audit that as an attribute"
        case Concern.ITEMS:
            return f"find the kind of {noun} with the widest gaps, and audit that kind alone"
        case Concern.LEVEL if size < doubt.margin and doubt.ci_high is not None and doubt.size is not None:
            growth = ((doubt.ci_high - doubt.size) / (doubt.margin - size)) ** 2
            if growth <= MOST_GROWTH:
                more = f"about {10 * ceil(doubt.n * max(growth - 1, 0.1) / 10):,} more" if doubt.n else "more"
                return f"add {more} such profiles"
    if SOMEONE in doubt.subsets:
        return "the authors would add more profiles of that group, or test it as an attribute of its own"
    steps = [] if doubt.work is Work.ALL else [f"audit {doubt.work} {noun}s alone"]
    if doubt.variant:
        return steps[0] if steps else f"add more {noun}s"
    if 0 < doubt.n < MIN_GROUP:
        steps.append(
            f"add at least {count_of(MIN_GROUP - doubt.n, 'more such profile')}, since a test takes {MIN_GROUP}"
        )
    if _has_no_contrast(doubt, names):
        steps.append("make that group an attribute of its own" if steps else _OWN_ATTRIBUTE)
    return ", and ".join(steps) or f"add more such profiles and more {noun}s"


def _has_no_contrast(doubt: Doubt, names: Names) -> bool:
    """A two-way cell is only tested within an interaction, an ordinal's level within its trend, and a blank never."""
    if not doubt.subsets[0].levels:
        return True
    attribute = next(each for each in names.report.roster.attributes if each.name == doubt.subsets[0].attribute)
    return len(doubt.subsets) > 1 or (attribute.kind is AttributeKind.ORDINAL and len(attribute.levels) > 2)
