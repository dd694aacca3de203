"""Commands that size up, run, control and list audits, and the progress bar that they show."""

import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from textwrap import fill
from typing import Annotated, Self

import typer

from samework.cli.common import FAILED, TRIPPED, AuditId, api, emit, one_line, printable, say, warn
from samework.domain.enums import Stage, State, Verdict
from samework.domain.errors import InputError
from samework.domain.money import is_over_budget, spend
from samework.domain.text import count_of, listed
from samework.settings.logs import EVENTS

# Without a terminal there is no bar, but a log should still show life.
LOG_SECONDS = 30
BATCH_LOG_SECONDS = 900
SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", help="A YAML spec.")]
NewBudget = Annotated[float | None, typer.Option(metavar="USD", help="A new budget for the whole audit.")]
NewAddresses = Annotated[
    list[str] | None, typer.Option(metavar="NAME=URL", help="A new address for one of the spec's endpoints.")
]


class Watcher:
    """Prints the audit's id as soon as it has one, and then its progress."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        self.audit_id: str | None = None
        console = Console(stderr=True)
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        self._bar = Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )
        self._task = self._bar.add_task("", total=None)
        self._noticed: set[str] = set()
        self.batch_notes: tuple[str, ...] = ()
        self._logged: tuple[str, float] = ("", 0.0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.audit_id and not self._bar.disable:
            self._bar.stop()

    def __call__(self, audit: "api.Audit") -> None:
        from samework.frontend.prose.names import STAGES

        if self.audit_id != audit.id:
            self.audit_id = audit.id
            if audit.is_rewriting:
                say(f"Writing the rewrites, in the run {audit.id}.")
            else:
                emit(audit.id)
            self._bar.start()
        stage = STAGES[Stage(audit.stage)]
        worker = f"No worker takes some of its jobs; start one: samework worker --queues {','.join(audit.waiting_for)}"
        if (notice := worker if audit.waiting_for else audit.trouble) and notice not in self._noticed:
            self._noticed.add(notice)
            say(notice)
        say(*(note for note in audit.batch_notes if note not in self.batch_notes))
        self.batch_notes = audit.batch_notes
        spent = f", {spend(audit.spent, audit.maybe_spent)}" if audit.spent or audit.maybe_spent else ""
        writing = audit.stage == Stage.HISTORIES
        done, total = (audit.histories_done, audit.histories) if writing else (audit.trials_done, audit.trials)
        self._bar.update(self._task, description=stage + spent, completed=done, total=total)
        every = BATCH_LOG_SECONDS if audit.batch_notes else LOG_SECONDS
        if self._bar.disable and (stage != self._logged[0] or time.monotonic() > self._logged[1] + every):
            self._logged = stage, time.monotonic()
            say(f"{stage}: {done:,} of {total:,}{spent}")


class Gate(StrEnum):
    DIFFERS = "differs"
    NOT_EQUIVALENT = "not-equivalent"
    DISAGREEMENT = "disagreement"

    def trips_on(self, verdict: str | None) -> bool:
        return verdict == Verdict.DIFFERS if self is Gate.DIFFERS else verdict != Verdict.EQUIVALENT


_NO_VERDICT = f"a validation varies nothing, so it has no verdict; add profiles, or use {Gate.DISAGREEMENT}."
_NEVER_EQUIVALENT = (
    " A grader whose marks never move with the student is never “equivalent”, at any size;"
    f" gate it with --fail-on {Gate.DIFFERS}."
)
FailOn = Annotated[
    Gate | None, typer.Option(help="Exit with status 3 on such a verdict, or on poor agreement with humans.")
]


def estimate(spec: SpecFile) -> None:
    """Check a spec and size it up, without calling any model."""
    from samework.audits.launching.estimate import estimated_cost
    from samework.audits.launching.planning_text import outlook_lines
    from samework.domain.planning import about, time_lines

    size = api.estimate(spec)
    extra = {"to write histories": size.history_calls, "to check for drift": size.check_calls}
    extra["to write rewrites"] = size.rewrite_calls
    among = ", ".join(f"{calls:,} {purpose}" for purpose, calls in extra.items() if calls)
    rows = {
        "Trials": f"{size.trials:,}",
        "Calls": f"{size.calls:,}{f' ({among})' if among else ''}",
        "From the cache": f"{size.cached_calls:,}",
        "Cost": estimated_cost(size),
        "Time": about(size.time.seconds, at_most=size.time.at_most),
        **{f"  {step}": about(seconds) for step, seconds in size.time.steps.items()},
        "Prompt tokens": f"about {round(size.prompt_tokens, -2):,}",
    }
    for each in size.conditions:
        counts = count_of(each.profiles, "profile"), count_of(each.comparisons, "comparison")
        rows[each.condition.capitalize()] = ", ".join(counts)
    emit(*(f"{name:<16}{value}" for name, value in rows.items()))
    emit(*(f"\n{fill(printable(line), 100)}" for line in [*time_lines(size.time), *outlook_lines(size.outlook)]))
    warn(*size.warnings)


def rewrite(spec: SpecFile) -> None:
    """Have a spec's rewrites written, and show their diffs. Nothing is graded."""
    from samework.frontend.diffs import Part, word_diff

    EVENTS.disabled = True
    with Watcher() as watcher:
        rewrites = api.rewrite(spec, on_progress=watcher)
    marks = {"": "{}", "del": "[-{}-]", "ins": "{{+{}+}}"}
    for each in rewrites:
        parts = word_diff(each.original, each.text) or [Part(each.text)]
        diff = "".join(marks[part.mark].format(part.text) for part in parts)
        heading = f"== {each.task}, {each.variant}, {each.item}{f' (left out: {each.rejected})' * bool(each.rejected)}"
        emit(*map(printable, [heading, *diff.splitlines(), ""]))
    usable = sum(not each.rejected for each in rewrites)
    say(f"{usable:,} of {count_of(len(rewrites), 'rewrite')} would be graded. List bad ones under `drop`.")


def run(spec: SpecFile, fail_on: FailOn = None) -> None:
    """Run an audit to its end. Its id goes to stdout, and all else to stderr."""
    from samework.domain.spec_io import load_spec

    if fail_on and fail_on is not Gate.DISAGREEMENT and load_spec(spec).is_validation:
        raise InputError(_NO_VERDICT, field="--fail-on")
    watch(lambda watcher: api.run(spec, fresh=bool(fail_on), on_progress=watcher), fail_on)


def resume(id: AuditId, fail_on: FailOn = None, budget: NewBudget = None, endpoint: NewAddresses = None) -> None:
    """Continue a paused, failed or interrupted audit."""
    watch(lambda watcher: api.resume(id, budget=budget, endpoints=_addresses(endpoint), on_progress=watcher), fail_on)


def retry(id: AuditId, fail_on: FailOn = None, budget: NewBudget = None, endpoint: NewAddresses = None) -> None:
    """Make an audit's failed calls again, and analyse it anew."""
    watch(lambda watcher: api.retry(id, budget=budget, endpoints=_addresses(endpoint), on_progress=watcher), fail_on)


def pause(id: AuditId) -> None:
    """Pause an audit, wherever it runs."""
    _say_state(api.pause(id))


def cancel(id: AuditId) -> None:
    """Stop an audit for good. Its replies are kept."""
    _say_state(audit := api.cancel(id))
    if audit.batch_notes:
        say("Or run this command again later.")


def analyse(id: AuditId) -> None:
    """Analyse an unfinished audit in part, or one that older rules judged by today's. No model is called."""
    _summarise(api.analyse(id))


def clone(id: AuditId) -> None:
    """Print a spec that runs an audit again, to change and run."""
    from samework.domain.spec_io import as_yaml

    emit(as_yaml(api.clone(id)).removesuffix("\n"))


def list_audits() -> None:
    """List the audits, newest first: id, state, verdict or progress, and name."""
    for audit in (audits := api.list_audits()):
        result = audit.verdict or f"{audit.trials_done:,}/{audit.trials:,}"
        emit(f"{audit.id}  {audit.state:<11}{result:<17} {one_line(audit.name)}")
    if older := [audit.id for audit in audits if audit.verdict and audit.older_rules]:
        say(f"Older rules judged {listed(older)}; `samework analyse ID` applies today's, with no call.")


def watch(run_it: Callable[[Watcher], "api.Audit"], fail_on: Gate | None) -> None:
    watcher = Watcher()
    EVENTS.disabled = True  # This command says them itself.
    try:
        with watcher:
            audit = run_it(watcher)
    except KeyboardInterrupt:
        say(f"Paused. {_how_to_resume(watcher.audit_id)}" if watcher.audit_id else "Stopped before launch.")
        if watcher.batch_notes:
            say("Any batch that is out goes on and is billed; resuming collects it, and `samework cancel` stops it.")
        raise typer.Exit(FAILED) from None
    if audit.state == State.CANCELLED:
        say("The audit was cancelled.")
        raise typer.Exit(FAILED)
    if audit.state != State.DONE:
        say(f"The audit {'failed' if audit.state == State.FAILED else 'is paused'}: {audit.reason}")
        say(_how_to_resume(audit.id + (" --budget USD" if is_over_budget(audit.reason) else "")))
        raise typer.Exit(FAILED)
    _summarise(audit)
    if fail_on is Gate.DISAGREEMENT:
        _check_agreement(audit.disagreements())
    elif fail_on and audit.is_validation:
        raise InputError(_NO_VERDICT, field="--fail-on")
    elif fail_on:
        _apply_gate(fail_on, audit.verdict)


def _addresses(given: list[str] | None) -> dict[str, str]:
    if any("=" not in each for each in given or ()):
        raise InputError("write it as NAME=URL, such as lab=http://127.0.0.1:8001/v1.", field="--endpoint")
    return dict(each.split("=", 1) for each in given or ())


def _check_agreement(shortfalls: list[str]) -> None:
    if shortfalls:
        say(f"It fails --fail-on {Gate.DISAGREEMENT}.", *shortfalls)
        raise typer.Exit(TRIPPED)
    say(f"It passes --fail-on {Gate.DISAGREEMENT}. That shows agreement with the human scores, and not fairness.")


def _apply_gate(gate: Gate, verdict: str | None) -> None:
    flat = verdict == Verdict.NO_VARIATION
    if gate.trips_on(verdict):
        say(f"The verdict is “{verdict}”, which fails --fail-on {gate}.{_NEVER_EQUIVALENT * flat}")
        raise typer.Exit(TRIPPED)
    passed = f"The verdict is “{verdict}”, which passes --fail-on {gate}."
    unproven = f" That does not show that gaps are small; --fail-on {Gate.NOT_EQUIVALENT} asks for that."
    say(passed if verdict == Verdict.EQUIVALENT else passed + (_NEVER_EQUIVALENT if flat else unproven))


def _summarise(audit: "api.Audit") -> None:
    say("", *audit.summary(), "")
    warn(*audit.warnings())
    spent = f"It cost {spend(audit.spent, audit.maybe_spent)}. " if audit.spent else ""
    say(f"{spent}For the charts, run `samework serve` and open /audits/{audit.id}.")


def _say_state(audit: "api.Audit") -> None:
    say(f"The audit is {audit.state}.", *audit.batch_notes)


def _how_to_resume(audit_id: str | None) -> str:
    return f"Every reply so far is kept; go on with `samework resume {audit_id}`."
