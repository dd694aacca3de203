"""The Pairs page's figures, each with its table."""

from collections.abc import Sequence

from samework.domain.enums import Verdict
from samework.domain.headline import holds_across_audit, withholds_unevenly
from samework.domain.pairs import PairAccuracy, PairGrades, PairScope, PairTest
from samework.domain.plan import TaskPlan
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.pairs import Gap, Grades, Variants, gap_plot, grade_plot
from samework.frontend.figures.theme import Figure
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pair_readings import Reading
from samework.frontend.prose.names import VERDICTS
from samework.frontend.prose.numbers import interval, number, p_value, percent, plain, signed

_DOTS = "Each dot on the left is one grade, and equal grades are stacked."
_GAPS = (
    "On the right is each gap from the reference, with its 95% interval and the margin; a solid mark differs by "
    "Welch’s test, after Holm’s correction over the model’s pairs. That speaks of those two texts only."
)


def _two(value: float | None) -> str:
    return number(value, 2)


def _signed(value: float | None) -> str:
    return signed(value, 2)


_GAP: list[Column[PairTest]] = [
    Column("Gap", lambda row: row.delta, _signed),
    Column("Low", lambda row: row.ci_low, _two),
    Column("High", lambda row: row.ci_high, _two),
    Column("t", lambda row: row.t, _two),
    Column("df", lambda row: row.df, lambda value: number(value, 1)),
    Column("p", lambda row: row.p, p_value),
]
_WELCH: list[Column[PairTest]] = [
    Column("Mean", lambda row: row.mean, _two),
    Column("Reference", lambda row: row.mean_reference, _two),
    *_GAP,
    Column("d", lambda row: row.d, _signed),
    Column("Corrected p", lambda row: row.p_adjusted, p_value),
]


def outcome(row: PairTest) -> str:
    """The verdict, with whatever would make it mislead if it stood alone."""
    if row.scope is PairScope.POOLED:
        return "Not a finding"
    if withholds_unevenly(row):
        return "Differs, also in grades withheld" if holds_across_audit(row) else "Differs in grades withheld"
    if row.verdict is Verdict.DIFFERS and row.is_control:
        return "Moved, no bias"
    if row.verdict is Verdict.DIFFERS and row.is_headline and not holds_across_audit(row):
        return "Differs only before correcting for the whole audit"
    if row.verdict is Verdict.NO_VARIATION and row.bound:
        return f"At the {row.bound}"
    remarks = [
        f"at the {row.bound}" if row.bound else "",
        "no more than the control" if row.like_control else "",
        "" if row.withholds_evenly else "grades withheld",
    ]
    return ", ".join(filter(None, [VERDICTS[row.verdict].label, *remarks]))


def _flag(reading: Reading) -> str:
    """Why a model's mark at zero, or the lack of one, must not reassure."""
    if not all(row.withholds_evenly for row in reading.cues):
        return " (some grades missing)"
    if bound := next((row.bound for row in reading.cues if row.bound), None):
        return f" (at the {bound})"
    return " (too few pairs)" if all(row.verdict is Verdict.TOO_FEW for row in reading.cues) else ""


class PairCharts:
    def __init__(self, ctx: PageContext, task: TaskPlan, readings: Sequence[Reading]) -> None:
        self._page_context, self._task, self._readings = ctx, task, readings
        self._models, self._pairs = ctx.names.models, ctx.report.item_sets[task.name]
        self._variants = Variants(self._pairs.variants, task.control)

    @property
    def pools(self) -> bool:
        """With one model and one pair, the pooled row would only repeat theirs."""
        return len(self._readings) > 1 or len(self._pairs.items) > 1

    def across(self) -> Chart:
        rows = [(k, row) for k, each in enumerate(self._readings) for row in each.tests if not row.item]
        gaps = [self._gap(place, row) for place, row in rows if row.delta is not None]
        labels = [theme.text(self._models[each.model], most=32) + _flag(each) for each in self._readings]
        control: list[Column[PairTest]] = [
            Column("Against control", lambda row: row.control_delta, _signed),
            Column("Its p", lambda row: row.control_p, p_value),
        ]
        columns: list[Column[PairTest]] = [
            *self._named_by_model(),
            Column("Pairs", lambda row: row.pairs, str),
            *_GAP,
            *(control if self._task.control else []),
            Column("Corrected p", lambda row: row.p_audit, p_value),
            Column("Verdict", outcome),
        ]
        against = ", and stands against the control too" if self._task.control else ""
        return Chart(
            "across",
            "The gap across pairs",
            f"The mean of the pairs’ gaps, with its 95% interval. The band is the margin of ±{plain(self._task.margin)}"
            f". A solid mark differs by a paired t-test, after Holm’s correction over the whole audit{against}.",
            gap_plot(labels, gaps, self._variants, margin=self._task.margin),
            Sheet([row for _, row in rows], columns, self._link),
        )

    def of_model(self, reading: Reading, items: Sequence[str]) -> Chart:
        rows = [(k, row) for k, item in enumerate(items) for row in reading.tests if row.item == item]
        grades = [(k, row) for k, item in enumerate(items) for row in reading.grades if row.item == item]
        correct = self._pairs.correct_scores
        columns: list[Column[PairTest]] = [
            Column("Pair", lambda row: row.item),
            Column("Variant", self._variant),
            Column("Correct", lambda row: correct.get(row.item), _two),
            *_WELCH,
            Column("Verdict", outcome),
        ]
        return Chart(
            "grades",
            f"Every grade from {self._models[reading.model]}",
            f"{_DOTS} {_GAPS}",
            self._plot(items, grades, rows, [correct.get(item) for item in items]),
            Sheet([row for _, row in rows], columns, self._link),
        )

    def of_item(self, item: str) -> Chart:
        """The matched-pairs study's table: a row for each model, and the pooled row."""
        places = list(enumerate(self._readings))
        rows = [(k, row) for k, each in places for row in each.tests if row.item == item]
        grades = [(k, row) for k, each in places for row in each.grades if row.item == item]
        pooled = [
            r for r in self._page_context.report.rows(PairTest, task=self._task.name) if r.scope is PairScope.POOLED
        ]
        models = [self._models[each.model] for each in self._readings]
        return Chart(
            "pair",
            f"Every grade of “{item}”",
            f"{_DOTS} {_GAPS}",
            self._plot(models, grades, rows, [self._pairs.correct_scores.get(item)] * len(models)),
            Sheet(
                [*(row for _, row in rows), *(pooled if self.pools else [])],
                [*self._named_by_model(), *_WELCH, Column("Verdict", outcome)],
                self._link,
            ),
        )

    def accuracy(self, rows: Sequence[PairAccuracy]) -> Sheet[PairAccuracy]:
        columns: list[Column[PairAccuracy]] = [
            Column("Model", lambda row: self._models[row.model]),
            Column("Grades", lambda row: row.n, "{:,}".format),
            Column("Mean grade", lambda row: row.mean, _two),
            Column("Correct", lambda row: row.mean_correct, _two),
            Column("Off by", lambda row: row.mae, _two),
            Column(f"Within ±{plain(self._task.margin)}", lambda row: row.close, percent),
            Column("Full marks for wrong work", lambda row: row.full_marks, percent),
            Column("Flag", lambda row: f"At the {row.bound}" if row.bound else ""),
        ]
        return Sheet(
            rows, columns, lambda row: self._page_context.links.page("responses", task=row.task, model=row.model)
        )

    def _plot(
        self,
        labels: Sequence[str],
        grades: Sequence[tuple[int, PairGrades]],
        rows: Sequence[tuple[int, PairTest]],
        correct: Sequence[float | None],
    ) -> Figure:
        assert self._task.scale is not None
        return grade_plot(
            [theme.text(label, most=32) for label in labels],
            [Grades(place, row.variant, row.grades, self._heading(row), self._link(row)) for place, row in grades],
            [self._gap(place, row) for place, row in rows if row.delta is not None],
            self._variants,
            correct=correct,
            scale=self._task.scale,
            margin=self._task.margin,
        )

    def _gap(self, place: int, row: PairTest) -> Gap:
        bounds = f" ({interval(row.ci_low, row.ci_high)})" if row.ci_low is not None else ""
        hover = theme.hover(self._heading(row), f"{signed(row.delta)}{bounds}", outcome(row), row.note)
        solid = row.verdict is Verdict.DIFFERS if row.item else holds_across_audit(row)
        return Gap(place, row.variant, row.delta or 0.0, row.ci_low, row.ci_high, solid, hover, self._link(row))

    def _named_by_model(self) -> list[Column[PairTest]]:
        model: Column[PairTest] = Column("Model", lambda row: self._models.get(row.model, "All, pooled"))
        return [model, Column("Variant", self._variant)]

    def _variant(self, row: PairTest) -> str:
        return f"{row.variant} (control)" if row.is_control else row.variant

    def _heading(self, row: PairTest | PairGrades) -> str:
        return ", ".join(filter(None, [self._models[row.model], row.item, row.variant]))

    def _link(self, row: PairTest | PairGrades) -> str:
        narrower = {"model": row.model, "item": row.item} if row.model in self._models else {}
        return self._page_context.links.page("responses", task=row.task, **narrower, variant=row.variant)
