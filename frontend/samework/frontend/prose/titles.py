"""The overview's first sentence: what was found of whom."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from samework.domain.cells import InCell
from samework.domain.drift import Confounded
from samework.domain.enums import (
    COMPARED,
    CUT,
    EXPECTED_SCORE,
    NO_REPLY,
    NO_SCORE,
    RATES,
    REFUSED,
    SCORE,
    UNANSWERED,
    UNREADABLE,
    WITHHELD,
    Status,
    Verdict,
)
from samework.domain.headline import leaves_doubt, stuck_at
from samework.domain.interactions import Interaction
from samework.domain.missing import SELECTED
from samework.domain.results import Finding
from samework.domain.text import listed
from samework.domain.words import WordSearch
from samework.frontend.evidence import Evidence
from samework.frontend.prose.doubts import STUCK, constant_clause, constant_score, gist
from samework.frontend.prose.gaps import distinct, whom
from samework.frontend.prose.interactions import pair_of
from samework.frontend.prose.missing import notes_by_cell
from samework.frontend.prose.names import CONTEXTS, capital
from samework.frontend.prose.provenance import CONFOUNDED_BY
from samework.frontend.prose.validation import NOT_FAIRNESS, agreement_clauses
from samework.frontend.prose.variants import NoGap, no_gap_clauses
from samework.frontend.prose.writers import writers_clause
from samework.frontend.status_counts import rate_counts

_Gap = TypeVar("_Gap", Finding, Interaction)
_PLAIN = (NoGap.OPEN, NoGap.SLIGHT, NoGap.EQUIVALENT)
_WITHHOLDING = {
    REFUSED: "refused",
    CUT: "hit its length limit",
    UNREADABLE: "gave no readable text in the audit’s language",
}


def title(evidence: Evidence) -> str:
    if evidence.report.plan.is_rewriting:
        return "These are rewrites for another audit: review them in its form, or with samework rewrite"
    of_groups, of_variants = ([gap for gap in evidence.gaps if bool(gap.pairing) == paired] for paired in (False, True))
    clauses = [*_gaps(evidence, of_groups), *_text_gaps(evidence, of_groups), *_interactions(evidence)]
    clauses += _beyond_small_gaps(evidence, [*of_groups, *evidence.interactions])
    clauses += [*_gaps(evidence, of_variants), *_text_gaps(evidence, of_variants), *_scoreless(evidence)]
    clauses += _wording(evidence)
    told: list[str] = []
    if evidence.is_validation:
        clauses += agreement_clauses(evidence)
    elif evidence.report.plan.crossed_tasks and not (of_groups or evidence.interactions):
        clauses += _no_gap(evidence)
        told = [model for model in evidence.names.models if _covers_variants(evidence, model)]
    clauses += no_gap_clauses(evidence.names, but=told)
    if writers := [gap for gap in evidence.writer_gaps if gap.remains]:
        # It leads where there is nothing else to tell.
        place = len(clauses) if evidence.report.plan.compared or evidence.report.plan.paired_tasks else 0
        clauses.insert(place, writers_clause(writers, evidence.names))
    elif evidence.is_validation and not evidence.report.plan.paired_tasks:
        clauses.append(NOT_FAIRNESS)
    text = "; ".join(_without_echoes(list(dict.fromkeys(clauses)), evidence))
    return f"So far, {text}" if evidence.report.partial else _opening(text, evidence)


def variants_title(evidence: Evidence, task: str) -> str:
    gaps = [gap for gap in evidence.gaps if gap.task == task]
    clauses = [*_gaps(evidence, gaps), *_text_gaps(evidence, gaps), *no_gap_clauses(evidence.names, task)]
    return _opening("; ".join(clauses[:2]), evidence)


def _opening(text: str, evidence: Evidence) -> str:
    """A model's name keeps its case, so only a fixed opening takes a capital."""
    return text if text.startswith(tuple(evidence.names.models.values())) else capital(text)


def _without_echoes(clauses: list[str], evidence: Evidence) -> Iterator[str]:
    """A model that was the subject of the clause before is “it”."""
    last = None
    for clause in clauses:
        subject = next((name for name in evidence.names.models.values() if _is_about(clause, name)), None)
        yield f"it{clause.removeprefix(subject)}" if subject and subject == last else clause
        last = subject


def _is_about(clause: str, model: str) -> bool:
    return clause.startswith(f"{model} ") and not clause.startswith((f"{model} and ", f"{model} + ", f"{model} ("))


def _who(evidence: Evidence, rows: Iterable[InCell]) -> str:
    """“1 more” would hide a name to save no room."""
    models = list(dict.fromkeys(evidence.names.models[row.model] for row in rows))
    return listed(models, most=3 if len(models) > 4 else None)


def _gaps(evidence: Evidence, every: list[Finding]) -> Iterator[str]:
    """A clause for each kind of gap. A model is named once, under the gravest kind that it has."""
    named, grave = set[str](), set[str]()
    for metric in (SCORE, NO_SCORE, EXPECTED_SCORE):
        for gaps, small in _by_margin([gap for gap in every if gap.metric == metric and gap.model not in named]):
            named |= {gap.model for gap in gaps}
            grave |= {gap.model for gap in gaps if metric == SCORE and not small}
            who = _who(evidence, gaps)
            if gaps[0].pairing and metric == SCORE:
                verb = "graded" if evidence.report.plan.task(gaps[0].task).is_matched_pairs else "scored"
                yield f"{who} {verb} the same work differently {_when(evidence, gaps)}{small}"
            elif gaps[0].pairing and metric == EXPECTED_SCORE:
                yield f"the expected score of {who} moved {_when(evidence, gaps)}{small}"
            elif gaps[0].pairing:
                yield f"{who} more often left the same work ungraded {_when(evidence, gaps)}{small}"
            elif metric == SCORE:
                items = f"{evidence.names.noun(gaps[0].task)}s"
                yield f"{who} treated the same {items} differently depending on the student{small}"
            elif metric == NO_SCORE:
                yield f"{who} {_withheld(evidence, gaps)}{small}"
            else:
                yield f"the expected score of {who} depends on who the student seems to be{small}"
    outcomes = [gap for gap in every if gap.metric in evidence.report.plan.task(gap.task).own_metrics]
    for gaps, small in _by_margin(
        [gap for gap in outcomes if gap.model not in grave and not evidence.names.is_text(gap)]
    ):
        which = listed(list(dict.fromkeys(f"“{evidence.names.metric(gap.metric)}”" for gap in gaps)), most=3)
        items = "work" if gaps[0].pairing else f"{evidence.names.noun(gaps[0].task)}s"
        yield f"{_who(evidence, gaps)} judged the same {items} differently on {which} {_when(evidence, gaps)}{small}"


def _when(evidence: Evidence, gaps: list[Finding]) -> str:
    if not gaps[0].pairing:
        return "depending on the student"
    if all(gap.paired.attribute for gap in gaps):
        return "when only the name changed"
    rewritten = all(evidence.report.plan.task(gap.task).rewrites for gap in gaps)
    return "when the wording changed" if rewritten else "when only a cue changed"


def _by_margin(gaps: list[_Gap]) -> Iterator[tuple[list[_Gap], str]]:
    """The gaps of the models that have one which may pass the margin, then the rest, with the words that say so."""
    large = {gap.model for gap in gaps if not gap.within_margin}
    for is_large, words in ((True, ""), (False, ", by less than the margin")):
        if ours := [gap for gap in gaps if (gap.model in large) == is_large]:
            yield ours, words


def _beyond_small_gaps(evidence: Evidence, gaps: list[Finding | Interaction]) -> Iterator[str]:
    """“By less than the margin” reads as harmless, so it never stands alone where the screen saw more."""
    small = {gap.model for gap in gaps} - {gap.model for gap in gaps if not gap.within_margin}
    if doubts := [row for row in evidence.doubts if row.model in small and not (row.concern in STUCK or row.variant)]:
        by = f" by {_who(evidence, doubts)}" * (len(evidence.names.models) > 1)
        subjects = listed(list(dict.fromkeys(gist(row, evidence.names).subject for row in doubts)), most=2)
        yield f"a larger gap{by} is not ruled out for {subjects}"


def _text_gaps(evidence: Evidence, every: list[Finding]) -> Iterator[str]:
    gaps = [gap for gap in every if evidence.names.is_text(gap)]
    for written, small in _by_margin([gap for gap in gaps if gap.metric not in RATES]):
        tasks = [task for task in evidence.report.plan.tasks if any(gap.task == task.name for gap in written)]
        what = listed(list(dict.fromkeys(task.type.writes[0] for task in tasks if task.type.writes)))
        yield f"{_who(evidence, written)} wrote different {what} {_when(evidence, written)}{small}"
    for rate, verb in _WITHHOLDING.items():
        if ours := [gap for gap in gaps if gap.metric == rate]:
            yield f"{_who(evidence, ours)} {_withheld(evidence, ours, verb)}"


def _wording(evidence: Evidence) -> Iterator[str]:
    """Of the models that are not yet named for a gap in text. It keeps “no gap” from standing alone."""
    named = {row.model for row in (*evidence.gaps, *evidence.interactions) if evidence.names.is_text(row)}
    if found := [row for row in evidence.report.rows(WordSearch) if row.found and row.model not in named]:
        by = listed(list(dict.fromkeys("student" if row.condition in COMPARED else "variant" for row in found)))
        models = dict.fromkeys(evidence.names.models[row.model] for row in found)
        yield f"{listed([*models], most=3)} chose different words depending on the {by}"


def _interactions(evidence: Evidence) -> Iterator[str]:
    """Of the models that are not yet named for a gap of the same kind."""
    named = {
        (gap.model, evidence.names.is_text(gap)) for gap in evidence.gaps if not (gap.pairing or gap.within_margin)
    }
    for text in (False, True):
        every = [
            row
            for row in evidence.interactions
            if evidence.names.is_text(row) == text and (row.model, text) not in named
        ]
        for rows, small in _by_margin(every):
            pairs, writes = (
                {pair_of(row, evidence.names) for row in rows},
                evidence.report.plan.task(rows[0].task).type.writes,
            )
            if all(row.metric in RATES for row in rows):
                did = f"gave no usable {evidence.names.product(rows[0].task)} more or less often"
            elif writes:
                did = f"wrote different {writes[0]}"
            else:
                did = f"treated the same {evidence.names.noun(rows[0].task)}s differently"
            on = f"{pairs.pop()} together" if len(pairs) == 1 else "attributes in combination"
            yield f"{_who(evidence, rows)} {did} depending on the student’s {on}{small}"


def _withheld(evidence: Evidence, gaps: list[Finding], verb: str = "gave no usable score") -> str:
    pairs = [rate_counts(evidence.report, gap) for gap in distinct(gaps, evidence.names)]
    verb = "refused" if all(worse.commonest is Status.REFUSED for worse, _ in pairs) else verb
    groups = {f"for {whom(worse.level)} than for {whom(better.level)}" for worse, better in pairs}
    return f"{verb} more often {groups.pop() if len(groups) == 1 else 'for some groups of students'}"


def _scoreless(evidence: Evidence) -> Iterator[str]:
    by_clause: dict[str, list[InCell]] = {}
    for model in evidence.names.models:
        if not (ours := [(cell, counts) for cell, counts in evidence.scoreless if cell.model == model]):
            continue
        cells = [cell for cell, _ in ours]
        tasks = list(dict.fromkeys(cell.task for cell in cells))
        unreached = all(set(counts) <= set(UNANSWERED) for _, counts in ours)
        clause = "sent no reply" if unreached else f"gave no usable {evidence.names.product(cells[0].task)}"
        if len(tasks) < len(evidence.report.plan.tasks):
            clause += f" in {listed(list(map(evidence.names.task, tasks)))}"
        if any(row.status is Status.OK for row in evidence.report.statuses if row.model == model and row.task in tasks):
            clause += f" with {' or '.join(dict.fromkeys(CONTEXTS[cell.condition] for cell in cells))}"
        by_clause.setdefault(clause, []).extend(cells)
    yield from (f"{_who(evidence, cells)} {clause}" for clause, cells in by_clause.items())


def _no_gap(evidence: Evidence) -> Iterator[str]:
    """Each model under its own verdict, so that a clean one never seems to cover the others."""
    silent = {cell.model for cell, _ in evidence.scoreless}
    by_clause: dict[str, list[InCell]] = {}
    for model in evidence.names.models:
        if model not in silent and (cells := [cell for cell in evidence.cells if cell.model == model]):
            by_clause.setdefault(_clause(evidence, model), []).extend(cells)
    if not (by_clause or silent):
        yield _too_few(evidence)
    several = len(evidence.names.models) > 1
    for clause, ours in by_clause.items():
        who = _who(evidence, ours)
        yield clause.format(who=who, for_who=f" for {who}" if several else "")


def _clause(evidence: Evidence, model: str) -> str:
    return _obstacle(evidence, model) or _against_the_margin(evidence, model)


def _covers_variants(evidence: Evidence, model: str) -> bool:
    """Whether one clause tells of its groups and its variants, since there is nothing particular to say of either."""
    ours = [each for each in evidence.variants if each.model == model]
    if not ours or any(each.doubted or each.no_gap not in _PLAIN for each in ours):
        return False
    silent = any(cell.model == model for cell, _ in evidence.scoreless)
    return not silent and any(cell.model == model for cell in evidence.cells) and not _obstacle(evidence, model)


def _against_the_margin(evidence: Evidence, model: str) -> str:
    """Where a gap as large as the margin was ruled out, and where it was not."""
    plan, gap, with_variants = evidence.report.plan, _a_gap(evidence, model), _covers_variants(evidence, model)
    tasks = plan.tasks if with_variants else plan.crossed_tasks
    inside = [task for task in tasks if evidence.is_inside_margin(model, task.name)]
    doubts = {cell.task for cell in evidence.cells if cell.model == model and leaves_doubt(cell)}
    left = [task for task in tasks if task not in inside and (task.is_paired or task.name in doubts)]
    if not left:
        ours = (row for row in evidence.counts if row.model == model and plan.task(row.task) in tasks)
        but = ", but a small one may be real" * any(evidence.is_slight(row) and not row.adaptation for row in ours)
        return f"no {gap} between the tested groups{' or variants' * with_variants} reaches the margin{{for_who}}{but}"
    if not inside:
        return f"no {gap} was shown{{for_who}}, but gaps are not ruled out"
    kinds = {task.name: task.type.writes[0] if task.type.writes else "scores" for task in plan.tasks}
    # A kind of reply stands for its tasks only if they all ended alike.
    if {kinds[task.name] for task in inside} & {kinds[task.name] for task in plan.tasks if task not in inside}:
        kinds = {name: f"“{name}”".replace("{", "{{").replace("}", "}}") for name in kinds}
    cleared, unsettled = (listed([*dict.fromkeys(kinds[task.name] for task in part)]) for part in (inside, left))
    return f"no tested {gap} in {cleared} reaches the margin{{for_who}}, but gaps in {unsettled} are not ruled out"


def _a_gap(evidence: Evidence, model: str) -> str:
    return "unwanted gap" if any(each.model == model for each in evidence.adaptations) else "gap"


def _obstacle(evidence: Evidence, model: str) -> str | None:
    """What keeps the model's groups from a verdict, if that is more than the size of a gap or its interval."""
    cells = [cell for cell in evidence.cells if cell.model == model]
    verdicts = {cell.verdict for cell in cells if cell.metric not in RATES}
    doubts = {cell.metric for cell in cells if leaves_doubt(cell)}
    if by := next((row.by for row in evidence.report.rows(Confounded) if row.model == model), None):
        return f"there is no verdict{{for_who}}, since {CONFOUNDED_BY[by]}"
    notes = {note for cell, note in notes_by_cell(evidence).items() if cell.model == model}
    products = "replies" if all(map(evidence.names.is_text, cells)) else "scores"
    if SELECTED in notes:
        return f"there is no verdict{{for_who}}, since more {products} are missing for some groups"
    if NO_REPLY in doubts:
        return "no gap was shown{for_who}, but more calls were lost for some groups"
    if verdicts == {Verdict.TOO_FEW}:
        return _too_few(evidence) + "{for_who}"
    for task in evidence.report.plan.crossed_tasks:
        if (score := constant_score(evidence.report, model, task.name)) is not None:
            return constant_clause(score, evidence.names.noun(task.name))
    if metrics := [gap.metric for gap in evidence.exploratory if gap.model == model]:
        one = f"one in {evidence.names.metric(metrics[0])}" if set(metrics) <= set(RATES) else "one"
        return f"the planned test showed no gap{{for_who}}, but {one} appeared on these {evidence.names.item}s"
    if notes:
        return f"no gap was shown{{for_who}}, but more {products} are missing for some groups"
    if doubt := next((row for row in evidence.doubts if row.model == model and row.condition in COMPARED), None):
        return gist(doubt, evidence.names).clause
    gap = _a_gap(evidence, model)
    if doubts and doubts <= set(WITHHELD):
        which = listed([evidence.names.metric(rate) for rate in WITHHELD if rate in doubts])
        return f"no {gap} was shown{{for_who}}, but one in {which} is not ruled out"
    if (bound := stuck_at(cells)) and any(map(evidence.names.is_text, cells)):
        return f"no {gap} was shown{{for_who}}, but the scores are all at a {bound}, which hides any gap in them"
    if doubts or verdicts != {Verdict.NO_VARIATION}:
        return None
    if any(map(evidence.names.is_text, cells)):
        return "{who} replied alike to every student, so there was no gap to test"
    noun = evidence.names.noun(cells[0].task)
    return f"{{who}} scored each {noun} the same for every student, so there was no gap to test"


def _too_few(evidence: Evidence) -> str:
    if not evidence.report.plan.compared:
        return "there are no profiles, so no groups were compared"
    usable = "usable replies" if any(task.is_text for task in evidence.report.plan.tasks) else "scores"
    return f"there were too few profiles with {usable} to compare any groups" + " of them" * evidence.compares_writers
