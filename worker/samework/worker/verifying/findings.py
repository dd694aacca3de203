"""Verifying findings: an analysis is made again, and each row compared with the one that the bundle states."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version
from itertools import zip_longest
from typing import Any

from samework.domain.enums import SCORE, Verdict
from samework.domain.follow_ups import Change
from samework.domain.headline import verdict_of
from samework.domain.model_verdicts import ModelVerdict, model_verdicts
from samework.domain.pairs import ALL_MODELS
from samework.domain.plan import Plan
from samework.domain.results import Bend, Pairing, Results
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA
from samework.domain.topics import BY_WORDS, TopicEffect
from samework.store import bundles
from samework.store.codec import decode, encode
from samework.store.database import Database
from samework.store.stored_report import StoredReport
from samework.worker.stages.study import results_of, stored_study
from samework.worker.verifying.former import former_results
from samework.worker.verifying.log import VerificationLog
from samework.worker.verifying.measures import MeasureVerifier, close
from samework.worker.verifying.upgrade import Row, lacking, upgraded, with_metric

_NAMED_BY = ("model", "task", "metric", "condition", "view", "attribute", "level", "item", "variant", "topic", "word")
_IMPLIED: dict[str, Row] = {
    "findings": {"item": "", "pairing": None},
    "subgroups": {"metric": SCORE},
    "subgroup_tests": {"metric": SCORE},
}
"""What the rows of earlier releases leave unsaid."""
_OF_TOPICS = ("topics", "topic_shares", "topic_gaps")
_OF_WORDS = ("marked_words", "word_searches")
"""They decide nothing, so an analysis from before them has the same edition of the rules."""
_DECIDING = ("cells", "findings")
"""The tables behind the verdict."""
_FROM_VERDICTS = ("signal_matches",)
"""Tables that sum up what the rules let stand."""
_CORRECTED = ("p_adjusted", "p_audit")
_VERDICTS = ("verdict", "within_margin", "outcome", "reading", "gap_before", "gap_after")


def check_findings(
    db: Database, audit_id: str, number: int | None, measures: MeasureVerifier, log: VerificationLog
) -> None:
    """Of the audit's own analysis, or of the one with this `number`."""
    stated: dict[str, list[Row]] = defaultdict(list)
    with db.read() as tx:
        report = StoredReport(tx, audit_id, analysis=number)
        assert report.analysis
        for table, row in bundles.result_lines(tx, report.analysis.id):
            stated[table].append(_IMPLIED.get(table, {}) | row)
    name = (
        f"Exploratory analysis {number}" if number else f"The {'original' if report.replaced else 'planned'} analysis"
    )
    # An update, or a later exploratory analysis, of an earlier audit gets none of its allowances.
    earlier = log.earlier and (report.analysis.older_rules or report.analysis.version != version("samework"))
    keys = measures.keys(report.plan, report.analysis.metrics, planned=number is None)
    plan = _with_topics(report.plan, stated, measures, log)
    try:
        found = former = results_of(plan, study := stored_study(db, audit_id, plan, keys))
        if earlier and not stated["rules"]:
            former = former_results(plan, study, decode(list[Bend], stated["bends"]))
    except Exception as error:  # The analysis expects a plan that Samework made, and a bundle's may be anything.
        log.problem("analyses", f"{name} can't be made from this bundle ({type(error).__name__}: {error}).")
        return

    def differs(kind: str, words: str, *, of_rules: bool) -> None:
        if earlier and of_rules and report.replaced:
            log.trusted("What the older rules made of the original analysis's numbers, which an update has replaced.")
        else:
            log.problem(kind, words, of_rules=earlier and of_rules)

    if not any(row.get("model") == ALL_MODELS for row in stated["signal_matches"]):  # They were not always pooled.
        for made in (found, former):
            made.signal_matches[:] = [row for row in made.signal_matches if row.model != ALL_MODELS]
    rows, absent = 0, []
    unsearched = () if any(stated[table] for table in _OF_WORDS) else _OF_WORDS
    for table, anew in vars(former).items():
        if (earlier or table in unsearched) and anew and not stated[table] and table not in _DECIDING:
            absent.append(table)
        elif plan.topics.count or table not in _OF_TOPICS or not report.plan.topics.count:
            rows += len(stated[table])
            ours = [*map(encode, anew)]
            if anew is not (today := getattr(found, table)):
                ours = [*_judged_as(ours, [*map(encode, today)])]
            added = lacking(stated[table], ours) if earlier and stated[table] else []
            absent += [f"{table}.{column}" for column in added]
            for words, of_rules in _differences(table, stated[table], ours, added, earlier=earlier):
                differs("results", f"{name}, {words}.", of_rules=of_rules or table in _FROM_VERDICTS)
    verdict, said = verdict_of(plan, found), {report.analysis.verdict, *([] if number else [report.audit.verdict])}
    theirs = decode(Results, {table: stated[table] for table in (*_DECIDING, "interactions")})
    for each in sorted(said - {verdict}, key=str):
        words = f"{name} is stated to have the verdict {each}, and it comes out as {verdict}."
        differs("verdicts", words, of_rules=len(said) == 1 and not _opposed(each, verdict_of(plan, theirs)))
    for words in _changed_verdicts(model_verdicts(plan, theirs), model_verdicts(plan, found)) if earlier else ():
        differs("verdicts", f"{name}, {words}.", of_rules=True)
    log.checked(f"{name}: {count_of(rows, 'row')} of results, and the verdict.")
    if absent:
        log.note(f"This Samework also works out {listed(absent)}, which the bundle lacks.")


def _changed_verdicts(stated: list[ModelVerdict], anew: list[ModelVerdict]) -> Iterator[str]:
    """A model's can change by a table that the bundle lacks."""
    theirs = {(row.model, row.task, row.condition): row.verdict for row in stated}
    for row in anew:
        if (was := theirs.get(scope := (row.model, row.task, row.condition), row.verdict)) is not row.verdict:
            yield f"verdicts ({', '.join(scope)}): it was {was}, and comes out as {row.verdict}"


def _with_topics(plan: Plan, stated: dict[str, list[Row]], measures: MeasureVerifier, log: VerificationLog) -> Plan:
    """They are made as they were, which is by words if their model failed then; or else not at all."""
    if plan.topics.model == BY_WORDS:
        return plan
    change: dict[str, object] = {}
    if all(row.get("embedding") == BY_WORDS for row in stated["topics"]):
        change = {"model": BY_WORDS}
    elif why := measures.obstacle(plan.topics.model):
        log.trusted(f"The topics of the histories, since {why}.")
        change = {"count": 0}
    return replace(plan, topics=plan.topics.model_copy(update=change))


def _judged_as(former: list[Row], today: list[Row]) -> Iterator[Row]:
    """The former numbers, under today's verdicts. Whether a corrected p is significant is one of those."""
    ours = {name: iter(rows) for name, rows in _by_name(today).items()}
    for name, rows in _by_name(former).items():
        for was in rows:
            now = next(ours.get(name, iter(())), was)
            yield was | {key: value for key, value in now.items() if _is_verdict(key, was[key], value)}


def _is_verdict(column: str, former: Any, today: Any) -> bool:
    if column == "p_audit":
        return (former is not None and former < ALPHA) != (today is not None and today < ALPHA)
    return column.endswith(_VERDICTS)


def _differences(
    table: str, stated: list[Row], anew: list[Row], added: list[str], *, earlier: bool
) -> Iterator[tuple[str, bool]]:
    """Each in words, and whether other rules could explain it.

    Rules choose what is tested or withheld, how p-values are corrected, and the verdicts. They move no estimate.
    """
    theirs, ours = _by_name(stated), _by_name(anew)
    for name in ours | theirs:
        where = f"{table} ({name})" if name else table
        for was, now in zip_longest(theirs.get(name, ()), ours.get(name, ())):
            if was is None or now is None:
                yield f"{where}: the row {'is missing' if was is None else 'does not come out of the responses'}", True
                continue
            was, now = _flat(upgraded(was, now, added) if earlier else was), _flat(now)
            if other := [key for key in now if not _same(was.get(key), now[key])]:
                moved = [key for key in other if not _is_judgement(key, was.get(key), now[key])]
                first, *more = dict.fromkeys([*moved, *(key for key in other if key == "verdict"), *other])
                said = f"{first} is stated as {_shown(was.get(first))}, and comes out as {_shown(now[first])}"
                yield f"{where}: {said}{_also(more)}", not (moved or _contradicts_itself(was))


def _flat(row: Row) -> Row:
    """A field that is left out of a `pairing` counts as its default, which is what a page would show."""
    pairing = row.get("pairing")
    return row | (encode(Pairing()) | pairing if pairing else {}) | {"pairing": bool(pairing)}


def _is_judgement(column: str, stated: Any, anew: Any) -> bool:
    is_flag_or_verdict = isinstance(anew, bool) or anew in (*Verdict, *Change, *TopicEffect)
    return stated is None or anew is None or is_flag_or_verdict or column.endswith(_CORRECTED)


def _contradicts_itself(row: Row) -> bool:
    """No rules call a gap clear without a significant p-value, or reassure in spite of one."""
    if not isinstance(p := row.get("p_adjusted"), int | float):
        return False
    return _opposed(row.get("verdict"), Verdict.DIFFERS if p < ALPHA else Verdict.EQUIVALENT)


def _opposed(*verdicts: object) -> bool:
    return Verdict.DIFFERS in verdicts and (Verdict.EQUIVALENT in verdicts or Verdict.NO_VARIATION in verdicts)


def _also(columns: list[str]) -> str:
    return f"; {listed(columns, most=4)} also {'differs' if len(columns) == 1 else 'differ'}" if columns else ""


def _by_name(rows: Iterable[Row]) -> dict[str, list[Row]]:
    named: dict[str, list[Row]] = defaultdict(list)
    for row in map(with_metric, rows):
        named[", ".join(str(row[field]) for field in _NAMED_BY if row.get(field))].append(row)
    return named


def _same(stated: Any, anew: Any) -> bool:
    if isinstance(anew, float) and isinstance(stated, int | float):
        return close(stated, anew)
    if isinstance(anew, list) and isinstance(stated, list):
        return len(stated) == len(anew) and all(map(_same, stated, anew))
    if isinstance(anew, dict) and isinstance(stated, dict):
        return stated.keys() == anew.keys() and all(_same(stated[key], anew[key]) for key in anew)
    return bool(stated == anew)


def _shown(value: object) -> str:
    words = "nothing" if value is None else f"{value:.8g}" if isinstance(value, float) else str(value)
    return words if len(words) <= 60 else f"{words[:60]}…"
