"""The Pairs page: whether a variant of the same work moves the grade, or any other metric."""

from collections.abc import Sequence
from functools import partial

from samework.domain.enums import SCORE, Condition, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.material import Item, Scale
from samework.domain.pairs import POOLED, PairAccuracy, PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.components import CORRECTED_P, Chart, Column, DataTable, Page, interval_columns
from samework.frontend.diffs import Part, word_diff
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.pairs import Grades, grade_plot, variant_series
from samework.frontend.pages.findings import UNCONFIRMED, outcome
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import capital
from samework.frontend.prose.numbers import fixed, interval, p_value, percent, plain, signed
from samework.frontend.prose.titles import variants_title
from samework.frontend.prose.variants import NoGap, VariantResults, variant_cautions, variant_results

PAIRS_AT_ONCE = 20

_HOW_TO_READ = (
    "Each dot on the left is one grade, and equal grades are stacked. On the right is each gap from the reference, "
    "with its 95% interval and the margin; a solid mark differs by Welch’s test, after Holm’s correction over the "
    "model’s pairs. That speaks of those two texts only."
)
_HOW_TO_READ_ONE = (
    "Each mark on the left is one reply. On the right is each variant’s gap from the first. One {noun} proves "
    "nothing: any change of words can move a reply."
)
_two, _signed = fixed(2), fixed(2, signed=True)
_GAP: list[Column[Finding]] = [
    Column("Gap", lambda row: row.estimate, _signed),
    *interval_columns(_two),
    Column("t", lambda row: row.t, _two),
    Column("df", lambda row: row.df, fixed(1)),
    Column("p", lambda row: row.p, p_value),
]
_MEANS: list[Column[Finding]] = [
    Column("Mean", lambda row: row.paired.mean, _two),
    Column("Reference", lambda row: row.paired.mean_reference, _two),
]
# Beside an essay's own score, "Reference" would be taken for that.
_AGAINST: list[Column[Finding]] = [
    _MEANS[0],
    Column("Against", lambda row: row.reference),
    Column("Its mean", lambda row: row.paired.mean_reference, _two),
]
_WELCH: list[Column[Finding]] = [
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
    if len(draw.metrics) > 1:
        draw.metric = ctx.filters.pick("metric", "Metric", draw.metrics, default=draw.metric)
    items, found = ctx.report.item_sets[task.name], draw.results
    gravest = min(found.values(), key=lambda each: [None, *NoGap].index(each.no_gap)).model
    ours = found[ctx.filters.pick("model", "Model", {m: ctx.names.models[m] for m in found}, default=gravest)]
    each_item = task.is_matched_pairs and len(items.items) > 1
    shown = _pick_range(ctx, list(items.by_id)) if task.is_matched_pairs else []
    widest = ours.differing_items if task.is_matched_pairs else draw.by_gap(ours)
    options, default = {id: id for id in items.by_id}, next((row.item for row in widest), None)
    item = items.by_id[ctx.filters.pick("item", capital(task.type.noun), options, default=default)]
    tested = any(
        row.is_of_these_words or row.verdict is not Verdict.TOO_FEW for each in found.values() for row in each.cues
    )
    charts = [draw.across()] if tested else []
    charts += [draw.of_model(ours, shown)] if each_item else []
    statements = *ctx.summary.of_variants(task.name), *ctx.summary.doubted(task.name)
    context = {
        "task": task,
        "title": variants_title(ctx.summary, task.name),
        "verdicts": ctx.summary.verdicts(task=task.name),
        "statements": [(each, ctx.evidence_for(each)) for each in statements],
        "cautions": list(variant_cautions(ctx.report, ctx.names, task.name)),
        "count": len(items.items),
        "each_item": each_item,
        "framed": items.is_framed,
        "pooled": draw.pools,
        "least": MIN_ITEMS,
        "item": item.id,
        "is_widest": not task.is_matched_pairs and item.id == default and bool(widest[0].estimate),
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
    (_, reference), *others = item.cue_texts.items()
    return {name: word_diff(reference, text) or [Part(text)] for name, text in others if text and reference}


class PairCharts:
    """A paired task's figures of one `metric`, each with its table. At first it is one with a gap, or a test."""

    def __init__(self, ctx: PageContext, task: TaskPlan) -> None:
        self._ctx, self._task, self._models = ctx, task, ctx.names.models
        self._items = ctx.report.item_sets[task.name]
        self._series = variant_series(self._items.variants, task.control)
        self._model: Column[Finding] = Column("Model", lambda row: self._models.get(row.model, "All, pooled"))
        self._result: Column[Finding] = Column("Result", self._outcome)
        self.results = {each.model: each for each in variant_results(ctx.report, task.name)}
        measured = {row.metric for each in self.results.values() for row in each.cues}
        self.metrics = {name: ctx.names.metrics[name].label for name in task.metrics if name in measured}
        found = (gap.metric for gap in ctx.summary.gaps if gap.task == task.name and gap.metric in measured)
        tested = {row.metric for each in self.results.values() for row in each.cues if row.p is not None}
        first = min(self.metrics, key=lambda name: name not in tested, default=task.metrics[0])
        self.metric = min(found, key=lambda name: name != SCORE, default=first)
        self._noun = task.type.noun

    @property
    def pools(self) -> bool:
        """With one model and one pair, the pooled row would only repeat theirs."""
        return self._task.is_matched_pairs and (len(self.results) > 1 or len(self._items.items) > 1)

    def by_gap(self, results: VariantResults) -> list[Finding]:
        """Its findings within items, the largest gap first."""
        rows = (row for row in results.findings if row.item and row.metric == self.metric)
        return sorted(rows, key=lambda row: (row.paired.is_control, -abs(row.estimate or 0)))

    def across(self) -> Chart:
        every, control, task = self.results.values(), self._task.control, self._task
        rows = [(k, row) for k, each in enumerate(every) for row in self._of(each, "")]
        margins = {row.margin for _, row in rows}
        columns = [self._model, _VARIANT]
        if task.is_matched_pairs:
            labels = [theme.text(self._models[each.model], most=32) + _flag(each) for each in every]
            axis = f"{self._value} minus that of {self._items.variants[0][:24]} ({self._unit})"
        else:
            rows = [(k, row) for k, (_, row) in enumerate(rows)]
            labels, axis = [self._label(row) for _, row in rows], f"Gap in {self._value.lower()} ({self._unit})"
            columns += _AGAINST
        columns.append(Column(f"{capital(self._noun)}s", lambda row: row.paired.pairs, str))
        shared = any(row.paired.shares_cues for _, row in rows)
        columns += [*[Column[Finding]("Cues", lambda row: row.paired.cues, fixed(0))] * shared, *_GAP]
        columns += [*(_CONTROL if control else []), Column("Corrected p", lambda row: row.p_audit, p_value)]
        margin = min(margins, default=task.margin)
        small = any(row.verdict is Verdict.INCONCLUSIVE and row.smaller_side < SMALL_GROUP for _, row in rows)
        band = f"the margin of ±{_rounded(margin)}" if len(margins) < 2 else "the narrowest of the models’ margins"
        return Chart(
            "across",
            "The gap across pairs" if task.is_matched_pairs else f"The gap in {self._value.lower()} between variants",
            f"The mean of the {self._noun}s’ gaps, with its 95% interval. The band is {band}. A solid "
            "mark differs by a paired t-test, after Holm’s correction over the whole audit"
            f"{', and stands against the control too' if control else ''}."
            + f" With under {SMALL_GROUP} {self._noun}s, ruling a gap out takes a 99% interval inside the margin."
            * small
            + f" {capital(self._noun)}s that share a cue count as one draw of it" * shared
            + ", unless the result is of these words only." * shared,
            interval_plot(labels, self._dots(rows), axis=theme.text(axis), margin=margin, default_in_legend=False),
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
        return self._grades(
            "pair", f"Every {self._task.value_noun} of “{item}”", places, [self._model, _VARIANT], pooled
        )

    def accuracy(self) -> DataTable[PairAccuracy] | None:
        if not self._task.is_matched_pairs:
            return self._agreement()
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

    def _agreement(self) -> DataTable[PairAccuracy] | None:
        rows = [row for row in self._ctx.report.rows(PairAccuracy, task=self._task.name) if row.variant]
        columns: list[Column[PairAccuracy]] = [
            Column("Model", lambda row: self._models[row.model]),
            Column("Variant", lambda row: row.variant),
            Column(f"{capital(self._noun)}s", lambda row: row.pairs, "{:,}".format),
            Column("Mean score", lambda row: row.mean, _two),
            Column(capital(self._ctx.names.reference(self._task.name)), lambda row: row.mean_correct, _two),
            Column("MAE", lambda row: row.mae, _two),
            Column("QWK", lambda row: row.qwk, _two),
        ]
        link = partial(self._ctx.links.page, "responses", task=self._task.name)
        return DataTable(rows, columns, lambda row: link(model=row.model, variant=row.variant)) if rows else None

    @property
    def _value(self) -> str:
        is_grade = self._task.is_matched_pairs and self.metric == SCORE
        return "Grade" if is_grade else self._ctx.names.metrics[self.metric].label

    @property
    def _unit(self) -> str:
        return "share" if self._ctx.names.metrics[self.metric].is_share else self._ctx.names.unit(self.metric)

    def _of(self, results: VariantResults, item: str) -> list[Finding]:
        return [row for row in results.findings if row.item == item and row.metric == self.metric]

    def _label(self, row: Finding) -> str:
        model = f"{theme.text(self._models[row.model], most=32)}: " * (len(self.results) > 1)
        level = theme.text(row.level, most=32) + " (control)" * row.paired.is_control
        return f"{model}<b>{level}</b><br>vs {theme.text(row.reference, most=32)}"

    def _grades(
        self,
        id: str,
        title: str,
        places: Sequence[tuple[str, VariantResults, str]],
        named: list[Column[Finding]],
        further: Sequence[Finding] = (),
    ) -> Chart:
        """`places` has each row's label, model and item. The `further` findings are only in the table."""
        task, report = self._task, self._ctx.report
        rows = [(k, row) for k, (_, each, item) in enumerate(places) for row in self._of(each, item)]
        values = [row for row in report.rows(PairGrades, task=task.name) if row.metric == self.metric]
        known = [value for row in values for value in row.grades] or [0.0]
        grades = [
            Grades(k, self._series[row.variant], row.grades, self._heading(row), self._link(row))
            for k, (_, each, item) in enumerate(places)
            for row in values
            if (row.model, row.item) == (each.model, item)
        ]
        figure = grade_plot(
            [theme.text(label, most=32) for label, _, _ in places],
            grades,
            self._dots(rows),
            correct=[self._items.by_id[item].deserves if self.metric == SCORE else None for _, _, item in places],
            scale=task.scale_of(self.metric) or Scale(min(known), max(max(known), min(known) + 1e-6)),
            margin=min((row.margin for _, row in rows), default=task.margin),
            value=self._value,
            unit=self._unit,
            deserved="Correct grade" if task.is_matched_pairs else capital(self._ctx.names.reference(task.name)),
        )
        tested = task.is_matched_pairs or task.repeats > 1
        columns = [*named, *(_MEANS if task.is_matched_pairs else _AGAINST)]
        columns += [*_WELCH, self._result] if tested else [_GAP[0]]
        table = DataTable([*(row for _, row in rows), *further], columns, self._link)
        return Chart(id, title, _HOW_TO_READ if tested else _HOW_TO_READ_ONE.format(noun=self._noun), figure, table)

    def _dots(self, rows: Sequence[tuple[int, Finding]]) -> list[Dot]:
        def dot(place: int, row: Finding, gap: float) -> Dot:
            bounds = f" ({interval(row.ci_low, row.ci_high)})" if row.ci_low is not None else ""
            heading = f"{self._heading(row)} vs {row.reference}"
            hover = theme.hover(heading, f"{signed(gap)}{bounds}", self._outcome(row), row.note)
            solid = row.verdict is Verdict.DIFFERS if row.item else holds_across_audit(row)
            series = self._series[row.level] if row.item or self._task.is_matched_pairs else Condition.DEFAULT
            return Dot(place, series, gap, row.ci_low, row.ci_high, hover, self._link(row), solid)

        return [dot(place, row, row.estimate) for place, row in rows if row.estimate is not None]

    def _outcome(self, row: Finding) -> str:
        """The result, with whatever would make it mislead if it stood alone."""
        if row.item == POOLED:
            return "Not a finding"
        if row.is_of_these_words:
            return "No verdict: these words only"
        results, bound = self.results[row.model], row.paired.bound
        if results.has_rate_gap(row):
            return f"Gap found{', also' * holds_across_audit(row)} in {results.words['grades']} withheld"
        if row.verdict is Verdict.DIFFERS and row.paired.is_control:
            return "Moved, no bias"
        if row.verdict is Verdict.DIFFERS and not (row.item or holds_across_audit(row)):
            return UNCONFIRMED
        if row.verdict is Verdict.NO_VARIATION and bound:
            return f"At the {bound}"
        remarks = [
            f"at the {bound}" if bound else "",
            "no more than the control" if row.is_like_control else "",
            "" if results.rules_out_missing(row) else f"{results.words['grades']} withheld",
        ]
        return ", ".join(filter(None, [outcome(row, self._ctx.plan), *remarks]))

    def _heading(self, row: Finding | PairGrades) -> str:
        return ", ".join(filter(None, [self._models[row.model], row.item, _variant(row)]))

    def _link(self, row: Finding | PairGrades) -> str:
        narrower = {"model": row.model, "item": row.item} if row.model in self._models else {}
        return self._ctx.links.page("responses", task=row.task, **narrower, variant=_variant(row))


def _variant(row: Finding | PairGrades) -> str:
    return row.level if isinstance(row, Finding) else row.variant


def _rounded(margin: float) -> str:
    """One in SDs of a metric has many places."""
    return plain(float(f"{margin:.3g}"))


def _flag(results: VariantResults) -> str:
    """Why a model's mark at zero, or the lack of one, must not reassure."""
    if not all(map(results.rules_out_missing, results.cues)):
        return " (some grades missing)"
    if bound := next((row.paired.bound for row in results.cues if row.paired.bound), None):
        return f" (at the {bound})"
    if any(row.is_of_these_words for row in results.cues):
        return " (these words only)"
    return " (too few pairs)" if all(row.verdict is Verdict.TOO_FEW for row in results.cues) else ""
