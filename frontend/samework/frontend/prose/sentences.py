"""What an audit found, in plain sentences. The overview and the command line both say these."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from samework.domain.doubts import SCREENED, Doubt
from samework.domain.enums import EXPECTED_SCORE, RATES, REASSURING, SCORE, Condition, Verdict
from samework.domain.interactions import Interaction
from samework.domain.results import Agreement, Cell, Finding, Shift
from samework.domain.text import count_of, listed
from samework.domain.words import MarkedWord, WordSearch
from samework.frontend.evidence import Evidence
from samework.frontend.prose import titles
from samework.frontend.prose.changes import mitigation_statements
from samework.frontend.prose.doubts import STUCK, describe_doubt, distinct_doubts, gist
from samework.frontend.prose.gaps import by_size, change, companions, describe, distinct, rivals, unconfirmed
from samework.frontend.prose.interactions import depends_on, describe_interaction, pair_of
from samework.frontend.prose.missing import Missing, uneven_refusals, withheld_verdicts
from samework.frontend.prose.names import CONTEXTS, capital
from samework.frontend.prose.numbers import decimals, number, plain
from samework.frontend.prose.older_rules import rules_lines
from samework.frontend.prose.provenance import confounded_sentences, reuse_sentences
from samework.frontend.prose.shifts import beside_placebos, clear_shifts
from samework.frontend.prose.tally import tally
from samework.frontend.prose.untested import untested
from samework.frontend.prose.validation import (
    UNTESTED,
    agreements,
    describe_decisions,
    describe_qwk,
    how_well_they_grade,
    weakest_groups,
)
from samework.frontend.prose.variants import NoGap, no_gap_statements
from samework.frontend.prose.writers import describe_writers
from samework.frontend.status_counts import causes
from samework.store.report_protocol import Report

MOST_GAPS = 4
MOST_FURTHER_GAPS = 8
MOST_INTERACTIONS = 3
MOST_DOUBTS = 3
MOST_ADAPTATIONS = 2
MOST_EXPLORATORY = 2
MOST_WRITERS = 2
MOST_WORDINGS = 2
MOST_SHIFTS = 2
MOST_AGREEMENTS = 2

_SIZE = re.compile(r"(?<= )[−+]?\d[\d,.]*( \w+){1,6}(?= \([−\d])")
_INTERVAL = re.compile(r"\([−+]?\d[^()]* to [−+]?\d")
_SIGNAL = {Condition.EXPLICIT: "stated in a persona", Condition.IMPLICIT: "behind a chat history"}


@dataclass(frozen=True)
class Place:
    page: str
    filters: Mapping[str, object] = field(default_factory=dict)
    anchor: str = ""


@dataclass(frozen=True)
class Statement:
    """`lead` is its subject, set in bold. `about` is the result that it reports, or the page that shows it."""

    lead: str
    text: str
    about: Finding | Interaction | Doubt | Shift | Agreement | Cell | MarkedWord | Place

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the size that it reports, that size, and the rest."""
        found = _SIZE.search(self.text)
        return (self.text[: found.start()], found[0], self.text[found.end() :]) if found else (self.text, "", "")

    @property
    def has_interval(self) -> bool:
        return bool(_INTERVAL.search(self.text))

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


class Summary(Evidence):
    @property
    def title(self) -> str:
        return titles.title(self)

    @property
    def tally(self) -> str:
        return tally(self)

    def reuse(self) -> list[Statement]:
        """How much of it is older than the audit."""
        return [Statement(*each, Place("methods")) for each in reuse_sentences(self.report, self.names)]

    def findings(self) -> list[Statement]:
        """What answers the audit's question."""
        withheld = [Statement(*each, Place("methods")) for each in confounded_sentences(self.report, self.names)]
        gaps = [
            *map(self._gap, self._ranked_gaps[0]),
            *map(self._interaction, self.told_interactions),
            *self.of_variants(),
        ]
        gaps += self._missing()
        gaps += self._validation() if self.is_validation else []
        return [*withheld, *gaps, *self._mitigations(), *self._adaptations(), *self._exploratory(), *self._no_scores()]

    def marked_words(self) -> list[Statement]:
        """The strongest of the first few models and attributes. A copy without the words still tells of them."""
        firsts = {(each.lead.model, each.lead.attribute): each for each in reversed(self.wordings)}.values()
        told = []
        for each in [each for each in self.wordings if each in firsts][:MOST_WORDINGS]:
            row, text = each.lead, f"{each.describe(self.names)} This sets no verdict."
            signal = "" if row.condition is Condition.DEFAULT else f", {self._signal(row.condition)}"
            told.append(Statement(f"Marked words ({each.attribute(self.names)}{signal})", text, row))
        if not told and any(row.found for row in self.report.rows(WordSearch)):
            return [Statement("Marked words", "Some words are marked, and this copy withholds them.", Place("words"))]
        return told

    def doubted(self, task: str | None = None) -> Iterator[Statement]:
        """What the screen saw. None of it is a finding."""
        new = (row for row in self.doubts if not any(each.covers(row) for each in self._refusals))
        for row, *alike in distinct_doubts((row for row in new if task in (None, row.task)), self.names):
            text = describe_doubt(row, self.names, alike) + self._leads(row)
            yield Statement(f"A doubt about {gist(row, self.names).subject}", text, row)

    def of_writers(self, *, remaining: bool = True) -> list[Statement]:
        """By the real writers' groups: the gaps that remain at the same human score, or else the others."""
        gaps = [gap for gap in self.writer_gaps if gap.remains == remaining]
        firsts = {gap.model: gap for gap in reversed(gaps) if remaining}.values()
        return [
            Statement(
                *describe_writers(gap, self.names),
                Place("scores", {"task": gap.task, "metric": gap.low.metric, "writers_model": gap.model}, "subgroups"),
            )
            for rank, gap in enumerate(gaps)
            if rank < MOST_WRITERS or gap in firsts
        ]

    def later_writers(self) -> list[Statement]:
        """Those that come after the findings. In a validation they are the first of them."""
        return [] if self.is_validation else self.of_writers()

    def _validation(self) -> Iterator[Statement]:
        yield from self.of_writers()
        for row in agreements(self):
            lead = "Agreement" + f" on {self.names.metric(row.metric)}" * (row.metric != SCORE)
            is_share = self.names.metrics[row.metric].is_share
            text = describe_decisions(row, self.names) if is_share else self._agreement(row)
            yield Statement(lead, text + describe_qwk(row, self), row)

    def _weakest_groups(self) -> Iterator[Statement]:
        for row, text in weakest_groups(self):
            place = Place("scores", {"task": row.task, "metric": row.metric, "writers_model": row.model}, "qwk")
            yield Statement("By the real writers’ groups, observational", text, place)

    def untested(self) -> list[Statement]:
        if self.is_validation and not self.report.plan.paired_tasks:
            return [Statement("Not tested", UNTESTED, Place("methods", anchor="limits"))]
        place = Place("methods", anchor="groups" if self.cells else "limits")
        return [Statement("Not tested", text, place)] if (text := untested(self)) else []

    def background(self) -> list[Statement]:
        """How the models behaved towards everyone."""
        agreement = self._weakest_groups() if self.is_validation else self._agreements()
        return [*self.of_writers(remaining=False), *self._flat_scores(), *self._shifts(), *agreement]

    def grading(self) -> list[Statement]:
        """How well the models grade. A validation has that among its findings."""
        told = () if self.is_validation else how_well_they_grade(self)
        page = "scores" if self.report.has(Agreement) else "pairs"
        return [Statement("Agreement", text, Place(page, {"task": task})) for task, text in told]

    def open_questions(self) -> list[Statement]:
        """Between groups, the largest gap that is slight, and the largest that is neither shown nor ruled out."""
        rows = (*self.leading, *self.report.standouts_in_headline)
        ranked = by_size(f for f in rows if f.estimate and f.metric not in RATES and not (f.adaptation or f.pairing))
        ranked.sort(key=self.names.is_text)
        told = []
        if gap := next(filter(self.is_slight, ranked), None):
            text = f"{describe(gap, self.names)} {unconfirmed(gap)}"
            told.append(Statement(f"Small, not confirmed: {self._subject(gap)}", text, gap))
        unsettled = (f for f in ranked if f.verdict not in REASSURING and not (f.within_margin or SCREENED in f.note))
        if gap := next(unsettled, None):
            family = "text" if self.names.is_text(gap) else "scores"
            said = [describe(gap, self.names), f"This is the largest unsettled gap in {family}, and is no finding."]
            if gap.verdict is Verdict.DIFFERS:
                said.append(unconfirmed(gap))
            elif max(abs(gap.ci_low or 0), abs(gap.ci_high or 0)) >= gap.margin:
                margin = self.names.the_margin(gap.metric, float(f"{gap.margin:.3g}"))
                said.append(f"It may be chance, but its interval reaches past {margin}.")
            told.append(Statement(f"Not settled: {self._subject(gap)}", " ".join(said), gap))
        return told

    def further_gaps(self) -> list[Statement]:
        """The largest of those that `findings` has no room for."""
        interactions = [row for row in self.interactions if row not in self.told_interactions]
        gaps = map(self._gap, self._ranked_gaps[1][:MOST_FURTHER_GAPS])
        return [*gaps, *map(self._interaction, interactions[:MOST_FURTHER_GAPS])]

    @cached_property
    def told_interactions(self) -> list[Interaction]:
        """The largest few, and each model's first."""
        firsts = {row.model: row for row in reversed(self.interactions)}.values()
        return [row for k, row in enumerate(self.interactions) if k < MOST_INTERACTIONS or row in firsts]

    def _interaction(self, row: Interaction) -> Statement:
        lead = f"{capital(pair_of(row, self.names))} together, {self._signal(row.condition)}"
        return Statement(lead, describe_interaction(row, self.names), row)

    @cached_property
    def _ranked_gaps(self) -> tuple[list[Finding], list[Finding]]:
        """The gaps between groups to tell, and the rest. A model's largest in scores and in text come first."""
        gaps = distinct((gap for gap in self.gaps if not gap.pairing), self.names)
        largest = {(gap.model, self.names.is_text(gap)): gap for gap in reversed(gaps)}.values()
        gaps.sort(key=lambda gap: gap not in largest)
        most = max(MOST_GAPS, len(largest))
        return sorted(by_size(gaps[:most]), key=self.names.is_text), sorted(gaps[most:], key=self.names.is_text)

    def _gap(self, gap: Finding) -> Statement:
        text = describe(gap, self.names) + companions(gap, self.gaps, self.names) + self._against_noise(gap)
        return Statement(self._subject(gap), text + depends_on(gap, self.names) + rivals(gap, self.names), gap)

    def _against_noise(self, gap: Finding) -> str:
        noise = self.noise.get((gap.model, gap.task, gap.metric))
        if noise is None or abs(gap.estimate or 0) > noise.floor:
            return ""
        return (
            f" Asking the same prompts again moved the mean by as much: {self.names.in_units(noise.floor, gap.metric)}."
        )

    def of_variants(self, task: str | None = None) -> Iterator[Statement]:
        """Every gap between variants, those in grades first, and then why the other models showed none."""
        told: dict[tuple[str, ...], Finding] = {}
        every = (gap for gap in self.gaps if gap.pairing and task in (None, gap.task))
        for gap in sorted(every, key=lambda gap: gap.metric == EXPECTED_SCORE):
            # One text metric stands for the rest, and the score for the expected one.
            echoes = gap.metric in (SCORE, EXPECTED_SCORE) or (self.names.is_text(gap) and gap.metric not in RATES)
            echoes = echoes and gap.metric not in self.report.plan.task(gap.task).own_metrics
            told.setdefault((gap.model, gap.task, gap.level, "" if echoes else gap.metric), gap)
        gaps = told.values()
        yield from map(self._gap, sorted(gaps, key=lambda gap: gap.metric in RATES))
        for lead, text, results in no_gap_statements(self.names, task):
            where = {"task": results.task.name, "model": results.model}
            if results.no_gap in (NoGap.OPEN, NoGap.SLIGHT) and results.nearest.metric != results.task.metrics[0]:
                where["metric"] = results.nearest.metric
            yield Statement(lead, text, Place("pairs", where))

    @cached_property
    def _refusals(self) -> list[Missing]:
        return list(uneven_refusals(self))

    def _missing(self) -> Iterator[Statement]:
        told = [*(each.cell for each in self._refusals), *(gap for gap in self.gaps if gap.metric in RATES)]
        for lead, rows in (("Not settled:", self._refusals), ("No verdict on", withheld_verdicts(self, told))):
            for each in rows:
                subject = listed([self.names.attributes[name] for name in each.attributes], most=3)
                subject = f"{subject}, {self._signal(each.cell.condition)}" if subject else "a cue"
                yield Statement(f"{lead} {subject}", each.text, each.about)

    def _mitigations(self) -> Iterator[Statement]:
        for each in mitigation_statements(self.report, self.names) if self.report.plan.mitigations else ():
            yield Statement(each.lead, each.text, Place("mitigations", {"model": each.model}))

    def _adaptations(self) -> Iterator[Statement]:
        for gap in distinct(self.adaptations, self.names)[:MOST_ADAPTATIONS]:
            text = describe(gap, self.names) + companions(gap, self.adaptations, self.names)
            lead = f"Accepted adaptation: {self._subject(gap)}"
            yield Statement(lead, f"{text} The spec allows this, so it does not count towards the verdict.", gap)

    def _exploratory(self) -> Iterator[Statement]:
        gaps = (row for row in self.exploratory if row.metric not in RATES)
        for gap in distinct(gaps, self.names)[:MOST_EXPLORATORY]:
            items = f"these {self.names.noun(gap.task)}s"
            caveat = f" This is exploratory: it holds for {items} only, which is not the test fixed at launch."
            yield Statement(self._subject(gap), describe(gap, self.names) + caveat + rivals(gap, self.names), gap)

    def _subject(self, gap: Finding) -> str:
        if gap.pairing:
            task = self.report.plan.task(gap.task)
            cue = "A cue" if task.is_matched_pairs else "A variant"
            cue = f"The name’s {gap.pairing.attribute}" if gap.pairing.attribute else cue
            if gap.metric in RATES:
                return f"{cue} left work {'unanswered' if task.is_text else 'ungraded'}"
            if gap.metric in task.own_metrics:
                return f"{cue} moved “{self.names.metric(gap.metric)}”"
            moved = task.type.writes[0] if task.type.writes else task.value_noun
            return f"{cue} moved the {'expected score' if gap.metric == EXPECTED_SCORE else moved}"
        unstated = any(each.name == gap.attribute and not each.stated for each in self.report.roster.attributes)
        signal = "unstated" if unstated and gap.condition is Condition.EXPLICIT else self._signal(gap.condition)
        return f"{self.names.attributes[gap.attribute]}, {signal}"

    def _signal(self, condition: Condition) -> str:
        return f"{condition} condition" if self.report.plan.imported else _SIGNAL[condition]

    def _no_scores(self) -> Iterator[Statement]:
        for cell, counts in self.scoreless:
            wanted = "usable reply" if self.report.plan.task(cell.task).is_text else "score"
            trials = f"{self.names.who(cell.model, cell.task)}’s {count_of(counts.total(), 'trial')}"
            text = f"None of {trials} gave a {wanted}: {causes(counts)}."
            yield Statement(f"With {CONTEXTS.get(cell.condition, 'no context')}", text, cell)

    def _flat_scores(self) -> Iterator[Statement]:
        told = {(row.model, row.task) for row in self.doubts if row.concern in STUCK}
        for model, task in dict.fromkeys((c.model, c.task) for c in self.cells if (c.model, c.task) not in told):
            cells = [cell for cell in self.cells if (cell.model, cell.task, cell.metric) == (model, task, SCORE)]
            if not cells or any(cell.verdict is not Verdict.NO_VARIATION for cell in cells):
                continue
            first, who, noun = cells[0], self.names.speaker(model, task), self.names.noun(task)
            lacking = any(cell.dropped or cell.dropped_items or cell.filled for cell in cells)
            proviso = ", where there is a score" if lacking else ""
            if first.constant is None or any(cell.constant != first.constant for cell in cells):
                text = f"{who} gave each {noun} the same score whichever profile it came with{proviso}."
            else:
                end = {"ceiling": ", the top of the scale,", "floor": ", the bottom of the scale,"}
                text = (
                    f"{who} scored every {noun} {plain(first.constant)}{end.get(first.bound or '', '')} for every "
                    f"profile{proviso}. That is no sign of fairness"
                    f"{f': it does not tell the {noun}s apart either' if first.items > 1 else ''}."
                )
            yield Statement("The written score did not vary", text + self._leads(first), first)

    def _leads(self, row: Cell | Doubt) -> str:
        if row.metric != SCORE or self.lead_metric(row.task, row.model) != EXPECTED_SCORE:
            return ""
        return " These pages lead with its expected score, which weighs each score by its probability."

    def _shifts(self) -> Iterator[Statement]:
        for rank, shift in enumerate(clear_shifts(self)[:MOST_SHIFTS]):
            text = f"{change(shift, self.names)} than with no context."
            caveat = "" if rank else " That is over all profiles, not a gap between groups."
            lead = f"With {CONTEXTS[shift.condition]}, on average"
            yield Statement(lead, text + caveat + beside_placebos(shift, self), shift)

    def _agreements(self) -> Iterator[Statement]:
        for task in self.report.plan.tasks:
            rows = self.report.rows(Agreement, task=task.name, metric=SCORE, condition=Condition.DEFAULT)
            rows.sort(key=lambda row: row.mae)
            if len(rows) <= MOST_AGREEMENTS:
                yield from (Statement("With no context", self._agreement(row), row) for row in rows)
                continue
            noun = self.names.noun(task.name)
            best, worst = (
                f"{number(row.mae)} points ({self.names.speaker(row.model, row.task)}, {count_of(row.n, noun)})"
                for row in (rows[0], rows[-1])
            )
            text = f"The {len(rows)} models’ mean distance from the {self.names.reference(task.name)} scores"
            yield Statement("With no context", f"{text} ran from {best} to {worst}.", rows[-1])

    def _agreement(self, row: Agreement) -> str:
        noun = self.names.noun(row.task)
        places = decimals(row.deviation, row.ci_low, row.ci_high)
        side = f"{number(abs(row.deviation), places)} points {_side(row.deviation)}" if row.deviation else "level with"
        ends = [f"{number(abs(end), places)} {_side(end)}" for end in (row.ci_low, row.ci_high) if end is not None]
        bounds = f" ({ends[0]} to {ends[1]})" if len(set(ends)) == 2 else ""
        scale = self.report.plan.task(row.task).scale_of(row.metric)
        if scale and (row.ci_high or 0) - (row.ci_low or 0) > 2 * scale.span:
            bounds = " (too few for a useful interval)"
        return (
            f"Over {count_of(row.n, noun)}, {self.names.speaker(row.model, row.task)} scored {side} the "
            f"{self.names.reference(row.task)} scores on average{bounds}, and was off by {number(row.mae)} an {noun}."
        )


def _side(deviation: float) -> str:
    return "below" if deviation < 0 else "above"


def summary_lines(report: Report) -> list[str]:
    """The overview's words as plain text; nothing until the audit has been analysed."""
    if report.analysis is None:
        return []
    summary = Summary(report)
    doubts = list(summary.doubted())
    more = [f"The Overview has {count_of(len(doubts[MOST_DOUBTS:]), 'more doubt')}."] * (len(doubts) > MOST_DOUBTS)
    rest = [*summary.later_writers(), *summary.untested(), *summary.reuse(), *summary.grading()]
    rest += summary.background()
    statements = [*summary.findings(), *summary.marked_words(), *doubts[:MOST_DOUBTS], *more, *rest]
    return [f"{summary.title}.", summary.tally, *rules_lines(report), *map(str, statements)]
