"""A finding in a hover, a table and a figure's key, the same on every page."""

from collections.abc import Iterable, Sequence

from samework.domain.cells import InCell
from samework.domain.enums import NO_REPLY, Contrast, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.plan import Plan
from samework.domain.results import Finding, Noise
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.components import CONDITION, Column, DataTable, interval_columns
from samework.frontend.figures import theme
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import Names, Term
from samework.frontend.prose.numbers import decimals, interval, number, p_value, signed

ADAPTATION = Term("Accepted adaptation", "The spec lets this metric follow this attribute, so it sets no verdict.")
OUTCOMES = {
    Verdict.DIFFERS: "Gap found",
    Verdict.EQUIVALENT: "Inside the margin",
    Verdict.INCONCLUSIVE: "Unsettled",
    Verdict.NO_VARIATION: "Same for all",
    Verdict.TOO_FEW: "Too few to test",
}
"""How one comparison or metric came out. The words of a verdict, and its badge, are kept for a whole model."""
UNCONFIRMED = "Stands out, but not across the audit"


def family(row: InCell, names: Names) -> str:
    """The comparisons that `p_audit` is corrected for."""
    return "the audit’s text metrics" if names.is_text(row) else "the audit’s scores"


def outcome(finding: Finding, plan: Plan) -> str:
    """It says that a gap was found only of one that makes its model's verdict `differs`."""
    if finding.verdict is not Verdict.DIFFERS:
        return OUTCOMES[finding.verdict]
    if finding.adaptation:
        return ADAPTATION.label
    if finding.metric == NO_REPLY:
        return "Lost unevenly"
    if finding.item:
        return "A gap in these texts only"
    if not holds_across_audit(finding):
        return UNCONFIRMED
    return OUTCOMES[Verdict.DIFFERS] if finding.view is plan.task(finding.task).view else "A gap in this view"


def gap_in_words(finding: Finding, names: Names) -> str:
    size = signed(finding.estimate, decimals(finding.estimate, finding.ci_low, finding.ci_high))
    return f"{size} {names.unit(finding.metric)} ({interval(finding.ci_low, finding.ci_high)})"


def in_margins(finding: Finding, names: Names) -> str:
    """For the hover of a gap that is drawn so."""
    margin = f"margin of {number(finding.margin)} {names.unit(finding.metric)}"
    if finding.p is None or finding.estimate is None:
        return f"It has a {margin}."
    return f"That is {signed(finding.estimate / finding.margin, 1)} times the {margin}."


def finding_hover(finding: Finding, names: Names, *more: str) -> str:
    """`more` are further lines."""
    tested = finding.p is not None
    ends = " at the ends of the fitted line" if finding.contrast is Contrast.TREND else ""
    sizes = " against ".join(str(n or f"under {MIN_GROUP}") for n in (finding.n_level, finding.n_reference))
    across = "" if finding.p_audit is None else f", {p_value(finding.p_audit)} across {family(finding, names)}"
    return theme.hover(
        names.heading(finding),
        f"{names.who(finding.model, finding.task)}, {finding.condition}, {names.metric(finding.metric)}",
        f"Gap {gap_in_words(finding, names)}" if tested else "",
        f"{outcome(finding, names.report.plan)}; {sizes} profiles{ends}",
        f"p {p_value(finding.p_adjusted)} within the cell{across}" if tested else "",
        ADAPTATION.meaning if finding.adaptation else "",
        finding.note,
        *more,
        names.pooled(finding.condition, finding.attribute, finding.level, finding.reference),
    )


def finding_table(
    findings: Iterable[Finding], ctx: PageContext, drawn: list[Finding] | None = None
) -> DataTable[Finding]:
    names, rows = ctx.names, list(findings)
    # A chart's CSV has these headings, and that of scores is as it was released.
    across = "all text" if rows and all(map(ctx.names.is_text, rows)) else "audit"
    columns: list[Column[Finding]] = [
        Column("Model", lambda f: names.in_table(f.model, f.task)),
        CONDITION,
        Column("Attribute", lambda f: names.attributes[f.attribute]),
        Column("Comparison", names.contrast),
        Column("Gap", lambda f: f.estimate, signed),
        *interval_columns(),
        Column("p, cell", lambda f: f.p_adjusted, p_value),
        Column(f"p, {across}", lambda f: f.p_audit, p_value),
        Column("Result", lambda f: outcome(f, ctx.plan)),
    ]
    if len({row.metric for row in rows}) > 1:
        columns.insert(
            4, Column("Metric", lambda f: f"{ctx.names.metrics[f.metric].label} ({ctx.names.unit(f.metric)})")
        )
        columns.insert(8, Column("Margin", lambda f: f.margin, number))
    return DataTable(rows, columns, ctx.links.behind, drawn)


def noise_key(rows: Sequence[Noise | None]) -> str:
    """A sentence on the noise floors that a figure has, or "" if none was measured."""
    if any(row.floor for row in rows if row):
        return " A dotted box is the noise floor."
    return " The noise floor is 0." if any(rows) else ""
