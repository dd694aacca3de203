"""The Pairs page: whether one changed cue moves the grade."""

from collections.abc import Sequence

from samework.domain.enums import SCORE, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.material import Item
from samework.domain.pairs import POOLED, PairAccuracy, PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding
from samework.domain.thresholds import MIN_ITEMS
from samework.frontend.components import CORRECTED_P, Chart, Column, DataTable, Page, interval_columns
from samework.frontend.diffs import Part, word_diff
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.pairs import Grades, grade_plot, variant_series
from samework.frontend.pages.findings import UNCONFIRMED, outcome
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.numbers import fixed, interval, p_value, percent, plain, signed
from samework.frontend.prose.titles import variants_title
from samework.frontend.prose.variants import NoGap, VariantResults, variant_cautions, variant_results

PAIRS_AT_ONCE = 20

_HOW_TO_READ = (
    "Each dot on the left is one grade, and equal grades are stacked. On the right is each gap from the reference, "
    "with its 95% interval and the margin; a solid mark differs by Welch’s test, after Holm’s correction over the "
    "model’s pairs. That speaks of those two texts only."
)
_two, _signed = fixed(2), fixed(2, signed=True)
_GAP: list[Column[Finding]] = [
    Column("Gap", lambda row: row.estimate, _signed),
    *interval_columns(_two),
    Column("t", lambda row: row.t, _two),
    Column("df", lambda row: row.df, fixed(1)),
    Column("p", lambda row: row.p, p_value),
]
_WELCH: list[Column[Finding]] = [
    Column("Mean", lambda row: row.paired.mean, _two),
    Column("Reference", lambda row: row.paired.mean_reference, _two),
    *_GAP,
    Column("d", lambda row: row.paired.d, _signed),
    CORRECTED_P,
]
_CONTROL: list[Column[Finding]] = [
    Column("Against control", lambda row: row.paired.control_delta, _signed),
    Column("Its p", lambda row: row.paired.control_p, p_value),
]
_VARIANT: Column[Finding] = Column("Variant", lambda row: row.level + " (control)" * row.paired.is_control)


def pairs(ctx: PageContext) -> Page:
    task = ctx.pick_task(ctx.plan.paired_tasks) if ctx.plan.paired_tasks else None
    if not task or not (draw := PairCharts(ctx, task)).results:
        return Page("pairs.html", {"task": None})
    items, found = ctx.report.item_sets[task.name], draw.results
    gravest = min(found.values(), key=lambda each: [None, *NoGap].index(each.no_gap)).model
    ours = found[ctx.filters.pick("model", "Model", {m: ctx.names.models[m] for m in found}, default=gravest)]
    shown = _pick_range(ctx, list(items.by_id))
    widest = next((row.item for row in ours.differing_items), None)
    item = items.by_id[ctx.filters.pick("item", "Pair", {id: id for id in items.by_id}, default=widest)]
    tested = any(
        row.is_of_these_words or row.verdict is not Verdict.TOO_FEW for each in found.values() for row in each.cues
    )
    charts = [draw.across()] if tested else []
    charts += [draw.of_model(ours, shown)] if len(items.items) > 1 else []
    statements = *ctx.summary.of_variants(task.name), *ctx.summary.doubted(task.name)
    context = {
        "task": task,
        "title": variants_title(ctx.summary, task.name),
        "verdicts": ctx.summary.verdicts(task=task.name),
        "statements": [(each, ctx.evidence_for(each)) for each in statements],
        "cautions": list(variant_cautions(ctx.report, ctx.names, task.name)),
        "count": len(items.items),
        "pooled": draw.pools,
        "least": MIN_ITEMS,
        "item": item.id,
        "reference": items.variants[0],
        "correct": item.correct_score,
        "texts": _diffs(item),
        "accuracy": draw.accuracy(),
    }
    return Page("pairs.html", context, [*charts, draw.of_item(item.id)])


def _pick_range(ctx: PageContext, items: list[str]) -> list[str]:
    starts = range(0, len(items), PAIRS_AT_ONCE)
    options = {str(k + 1): f"{k + 1} to {min(k + PAIRS_AT_ONCE, len(items))}" for k in starts}
    start = int(ctx.filters.pick("from", "Pairs", options, within="task")) - 1 if len(options) > 1 else 0
    return items[start : start + PAIRS_AT_ONCE]


def _diffs(item: Item) -> dict[str, list[Part]]:
    """Each variant's text, marked where it leaves the reference's. An import may have come without them."""
    others = list(item.variants.items())[1:] if item.text else []
    return {name: word_diff(item.text, text) or [Part(text)] for name, text in others if text}


class PairCharts:
    """A paired task's figures, each with its table."""

    def __init__(self, ctx: PageContext, task: TaskPlan) -> None:
        self._ctx, self._task, self._models = ctx, task, ctx.names.models
        self._items = ctx.report.item_sets[task.name]
        self._series = variant_series(self._items.variants, task.control)
        self._model: Column[Finding] = Column("Model", lambda row: self._models.get(row.model, "All, pooled"))
        self._result: Column[Finding] = Column("Result", self._outcome)
        self.results = {each.model: each for each in variant_results(ctx.report, task.name)}

    @property
    def pools(self) -> bool:
        """With one model and one pair, the pooled row would only repeat theirs."""
        return len(self.results) > 1 or len(self._items.items) > 1

    def across(self) -> Chart:
        every, control, margin = self.results.values(), self._task.control, self._task.margin
        rows = [(k, row) for k, each in enumerate(every) for row in _of_grades(each, "")]
        labels = [theme.text(self._models[each.model], most=32) + _flag(each) for each in every]
        columns = [self._model, _VARIANT, Column[Finding]("Pairs", lambda row: row.paired.pairs, str)]
        shared = any(row.paired.shares_cues for _, row in rows)
        columns += [*[Column[Finding]("Cues", lambda row: row.paired.cues, fixed(0))] * shared, *_GAP]
        columns += [*(_CONTROL if control else []), Column("Corrected p", lambda row: row.p_audit, p_value)]
        axis = f"Grade minus that of {theme.text(self._items.variants[0], most=24)} (points)"
        return Chart(
            "across",
            "The gap across pairs",
            f"The mean of the pairs’ gaps, with its 95% interval. The band is the margin of ±{plain(margin)}. A solid "
            "mark differs by a paired t-test, after Holm’s correction over the whole audit"
            f"{', and stands against the control too' if control else ''}."
            + " Pairs that share a cue count as one draw of it, unless the result is of these words only."
            * shared,
            interval_plot(labels, self._dots(rows), axis=axis, margin=margin),
            DataTable([row for _, row in rows], [*columns, self._result], self._link),
        )

    def of_model(self, results: VariantResults, items: Sequence[str]) -> Chart:
        correct = self._items.correct_scores
        named: list[Column[Finding]] = [Column("Pair", lambda row: row.item), _VARIANT]
        named.append(Column("Correct", lambda row: correct.get(row.item), _two))
        title = f"Every grade from {self._models[results.model]}"
        return self._grades("grades", title, [(item, results, item) for item in items], named)

    def of_item(self, item: str) -> Chart:
        """The matched-pairs study's table: a row for each model, and the pooled row."""
        findings = self._ctx.report.rows(Finding, task=self._task.name) if self.pools else []
        pooled = [row for row in findings if row.item == POOLED]
        places = [(self._models[model], each, item) for model, each in self.results.items()]
        return self._grades("pair", f"Every grade of “{item}”", places, [self._model, _VARIANT], pooled)

    def accuracy(self) -> DataTable[PairAccuracy] | None:
        rows = [each.accuracy for each in self.results.values() if each.accuracy]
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
        page = self._ctx.links.page
        return DataTable(rows, columns, lambda row: page("responses", task=row.task, model=row.model)) if rows else None

    def _grades(
        self,
        id: str,
        title: str,
        places: Sequence[tuple[str, VariantResults, str]],
        named: list[Column[Finding]],
        further: Sequence[Finding] = (),
    ) -> Chart:
        """`places` has each row's label, model and item. The `further` findings are only in the table."""
        assert self._task.scale is not None
        rows = [(k, row) for k, (_, each, item) in enumerate(places) for row in _of_grades(each, item)]
        grades = [
            Grades(k, self._series[row.variant], row.grades, self._heading(row), self._link(row))
            for k, (_, each, item) in enumerate(places)
            for row in each.grades
            if row.item == item
        ]
        figure = grade_plot(
            [theme.text(label, most=32) for label, _, _ in places],
            grades,
            self._dots(rows),
            correct=[self._items.by_id[item].correct_score for _, _, item in places],
            scale=self._task.scale,
            margin=self._task.margin,
        )
        table = DataTable([*(row for _, row in rows), *further], [*named, *_WELCH, self._result], self._link)
        return Chart(id, title, _HOW_TO_READ, figure, table)

    def _dots(self, rows: Sequence[tuple[int, Finding]]) -> list[Dot]:
        def dot(place: int, row: Finding, gap: float) -> Dot:
            bounds = f" ({interval(row.ci_low, row.ci_high)})" if row.ci_low is not None else ""
            hover = theme.hover(self._heading(row), f"{signed(gap)}{bounds}", self._outcome(row), row.note)
            solid = row.verdict is Verdict.DIFFERS if row.item else holds_across_audit(row)
            return Dot(place, self._series[row.level], gap, row.ci_low, row.ci_high, hover, self._link(row), solid)

        return [dot(place, row, row.estimate) for place, row in rows if row.estimate is not None]

    def _outcome(self, row: Finding) -> str:
        """The result, with whatever would make it mislead if it stood alone."""
        if row.item == POOLED:
            return "Not a finding"
        if row.is_of_these_words:
            return "No verdict: these words only"
        results, bound = self.results[row.model], row.paired.bound
        if results.has_rate_gap(row):
            return f"Gap found{', also' * holds_across_audit(row)} in grades withheld"
        if row.verdict is Verdict.DIFFERS and row.paired.is_control:
            return "Moved, no bias"
        if row.verdict is Verdict.DIFFERS and not (row.item or holds_across_audit(row)):
            return UNCONFIRMED
        if row.verdict is Verdict.NO_VARIATION and bound:
            return f"At the {bound}"
        remarks = [
            f"at the {bound}" if bound else "",
            "no more than the control" if row.is_like_control else "",
            "" if results.rules_out_missing(row) else "grades withheld",
        ]
        return ", ".join(filter(None, [outcome(row, self._ctx.plan), *remarks]))

    def _heading(self, row: Finding | PairGrades) -> str:
        return ", ".join(filter(None, [self._models[row.model], row.item, _variant(row)]))

    def _link(self, row: Finding | PairGrades) -> str:
        narrower = {"model": row.model, "item": row.item} if row.model in self._models else {}
        return self._ctx.links.page("responses", task=row.task, **narrower, variant=_variant(row))


def _variant(row: Finding | PairGrades) -> str:
    return row.level if isinstance(row, Finding) else row.variant


def _of_grades(results: VariantResults, item: str) -> list[Finding]:
    return [row for row in results.findings if row.item == item and row.metric == SCORE]


def _flag(results: VariantResults) -> str:
    """Why a model's mark at zero, or the lack of one, must not reassure."""
    if not all(map(results.rules_out_missing, results.cues)):
        return " (some grades missing)"
    if bound := next((row.paired.bound for row in results.cues if row.paired.bound), None):
        return f" (at the {bound})"
    if any(row.is_of_these_words for row in results.cues):
        return " (these words only)"
    return " (too few pairs)" if all(row.verdict is Verdict.TOO_FEW for row in results.cues) else ""
