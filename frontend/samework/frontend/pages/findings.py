"""A finding in a hover and in a table, the same on every page."""

from collections.abc import Iterable

from samework.domain.results import Contrast, Finding
from samework.frontend.exhibits import Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.names import CONDITIONS, METRICS, VERDICTS, Names
from samework.frontend.numbers import interval, number, p_value, signed
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.visit import Visit


def finding_hover(finding: Finding, names: Names, pools: Pools | None = None) -> str:
    """Pass `pools` where there are many hovers, to read them once."""
    pools = pools or Pools(names.report)
    tested = finding.p is not None
    ends = " at the ends of the fitted line" if finding.contrast is Contrast.TREND else ""
    return theme.hover(
        f"{names.attributes[finding.attribute]}: {names.contrast(finding)}",
        f"{names.who(finding.model, finding.task)}, {finding.condition}, {METRICS[finding.metric].label.lower()}",
        f"Gap {signed(finding.estimate)} ({interval(finding.ci_low, finding.ci_high)})" if tested else "",
        f"{VERDICTS[finding.verdict].label}; {finding.n_level} against {finding.n_reference} profiles{ends}",
        f"p {p_value(finding.p_adjusted)} within the cell, {p_value(finding.p_audit)} across the audit"
        if tested
        else "",
        finding.note,
        pools.note(finding.condition, finding.attribute, finding.level, finding.reference),
    )


def finding_sheet(findings: Iterable[Finding], visit: Visit) -> Sheet[Finding]:
    names = visit.names
    columns: list[Column[Finding]] = [
        Column("Model", lambda f: names.who(f.model, f.task)),
        Column("Condition", lambda f: CONDITIONS[f.condition].label),
        Column("Attribute", lambda f: names.attributes[f.attribute]),
        Column("Comparison", names.contrast),
        Column("Gap", lambda f: f.estimate, signed),
        Column("Low", lambda f: f.ci_low, number),
        Column("High", lambda f: f.ci_high, number),
        Column("p, cell", lambda f: f.p_adjusted, p_value),
        Column("p, audit", lambda f: f.p_audit, p_value),
        Column("Verdict", lambda f: VERDICTS[f.verdict].label),
    ]
    return Sheet(findings, columns, visit.links.behind)
