"""Commands that ask more of a finished audit. None calls a model."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from samework.cli.common import AuditId, Many, api, assignments, emit, say, warn
from samework.cli.publishing import format_for, write_table
from samework.domain.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TableFormat = Annotated[
    str | None, typer.Option("--format", help="Write the table to stdout, in a format of `export`.")
]


def reanalyse(
    id: AuditId,
    margin: Annotated[str | None, typer.Option(metavar="POINTS", help="For scores and pairs; or human_sd.")] = None,
    text_margin: Annotated[float | None, typer.Option(metavar="SD", help="For feedback and Q&A.")] = None,
    view: Annotated[str | None, typer.Option(help="The headline view: general, these_items or adjusted.")] = None,
    add_metric: Annotated[Many, typer.Option(metavar="NAME", help="Measure this text metric too.")] = None,
    metric: Annotated[Many, typer.Option(metavar="NAME", help="Use only these text metrics.")] = None,
    keep_cut: Annotated[bool | None, typer.Option(help="Measure replies that hit their length limit.")] = None,
    attribute: Annotated[Many, typer.Option(metavar="NAME", help="Test only these attributes.")] = None,
    adapt: Annotated[Many, typer.Option(metavar="ATTRIBUTE=METRIC,…", help="Accept only these adaptations.")] = None,
    norms: Annotated[str | None, typer.Option(metavar="FILE", help="The age-of-acquisition norms.")] = None,
    settings: Annotated[
        Many, typer.Option("--set", metavar="FIELD=VALUE", help="Any other, such as topics.count=8 or margins.ari=1.")
    ] = None,
) -> None:
    """Analyse an audit again with other settings, marked as exploratory. Its number goes to stdout."""
    accepted = assignments(adapt, "--adapt", "ATTRIBUTE=METRIC, such as education=ari,fre")
    adaptations = {name: metrics.split(",") for name, metrics in accepted}
    given = {"margin": margin, "text_margin": text_margin, "view": view, "keep_cut": keep_cut, "norms": norms}
    lists = {"add_metrics": add_metric, "metrics": metric, "attributes": attribute, "adaptations": adaptations}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    changes |= {name: value for name, value in lists.items() if value}
    for path, value in assignments(settings, "--set", "FIELD=VALUE, such as topics.count=8"):
        _put(changes, path, value)
    audit = api.reanalyse(id, **changes)
    emit(str(audit.analysis))
    say("", *audit.summary(), "")
    warn(*audit.warnings())
    say(f"For the charts, run `samework serve` and open /audits/{audit.id}/analyses/{audit.analysis}.")


def self_check(
    id: AuditId,
    shuffles: Annotated[int | None, typer.Option(help="By default 400, and fewer for a large audit.")] = None,
    seed: Annotated[int | None, typer.Option(help="By default the audit's.")] = None,
    format: TableFormat = None,
) -> None:
    """Shuffle an audit's labels and plant gaps, and report its test's false alarms and power."""
    format_for(format, None)  # Refuses a wrong one before the work, which may take minutes.
    check = api.self_check(id, shuffles=shuffles, seed=seed)
    say(*check.summary())
    say(f"For each model and metric, run `samework serve` and open /audits/{id}/checks.")
    _write(check.table(), format)


def compare(
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="The earlier audit's id.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The later audit's id.")],
    model: Annotated[Many, typer.Option(metavar="BEFORE=AFTER", help="Which model stands against which.")] = None,
    format: TableFormat = None,
) -> None:
    """Test how the gaps changed from one audit to another."""
    format_for(format, None)  # Refuses a wrong one before the work, which may take minutes.
    models = assignments(model, "--model", "BEFORE=AFTER, such as lab/old=lab/new")
    comparison = api.compare(before, after, models=models)
    say(*comparison.summary())
    warn(*comparison.differences)
    say(f"For the charts, run `samework serve` and open {comparison.url}.")
    _write(comparison.table(), format)


def _put(changes: dict[str, Any], path: str, value: str) -> None:
    *sections, name = path.split(".")
    if path.partition(".")[0] == "home":
        raise InputError("“home” is no setting of an analysis; set SAMEWORK_HOME.", field="--set")
    for section in sections:
        changes = changes.setdefault(section, {})
        if not isinstance(changes, dict):
            raise InputError(f"“{section}” has been given a value already; remove one.", field="--set")
    listed = name in ("metrics", "add_metrics", "attributes") or sections == ["adaptations"]
    changes[name] = value.split(",") if listed else value or None


def _write(frame: "pd.DataFrame", format: str | None) -> None:
    from samework.audits.tables import Table

    if format:
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        write_table(Table(tuple(frame.columns), map(tuple, rows)), format_for(format, None), None)
