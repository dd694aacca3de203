"""Running audits, controlling them and reading their results. Each function takes `home` as `run` does."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samework.audits import control, deletion
from samework.audits.follow_ups.reanalyse import update_question
from samework.audits.launching.estimate import Estimate
from samework.audits.launching.estimate import estimate as estimate_draft
from samework.audits.launching.launch import launch
from samework.audits.launching.presets import cloned_spec
from samework.audits.launching.sources import Draft, prepare
from samework.audits.tables import Table, table
from samework.domain.enums import State
from samework.domain.errors import InputError, SameworkError, UnavailableError
from samework.domain.rewrites import Rewrite
from samework.domain.spec import Spec
from samework.domain.spec_io import load_spec, parse
from samework.frontend.evidence import Evidence
from samework.frontend.prose.batches import batch_lines
from samework.frontend.prose.cautions import warning_lines
from samework.frontend.prose.follow_ups import exploratory_lines
from samework.frontend.prose.sentences import summary_lines
from samework.frontend.prose.validation import shortfalls
from samework.providers import provider_of
from samework.settings import Settings
from samework.store import audits, batches
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.worker.runner import EmbeddedRunner, runner_name
from samework.worker.stages.analyse import analysis_of, answer_now

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Audit:
    """An audit as it stood when it was fetched.

    `state` is running, paused, failed, cancelled or done, and `reason` says why it is paused or failed. `verdict` is
    None until it is done, then differs, equivalent, inconclusive, no_variation or too_few. `partial` says that its
    tables hold an analysis of only what had come. `spent` is in dollars, and None if a model's price is unknown.
    Calls without a bill may have cost `maybe_spent` more. `waiting_for` names the queues that it needs and that no
    worker takes, and `trouble` says why calls are waiting to be tried again. `batch_notes` say where its
    batches stand.

    `older_rules` says that an earlier edition of the rules gave the verdict; `analyse` applies today's. If `analysis`
    is a number, the verdict, tables and summary are those of that exploratory analysis, or for 0 the original ones.
    One that `is_rewriting` only writes another audit's variants.
    """

    id: str
    name: str
    state: str
    stage: str
    reason: str | None
    verdict: str | None
    trials: int
    trials_done: int
    histories: int
    histories_done: int
    partial: bool
    spent: float | None
    maybe_spent: float
    budget: float | None
    waiting_for: tuple[str, ...]
    trouble: str | None
    batch_notes: tuple[str, ...] = ()
    analysis: int | None = None
    older_rules: bool = False
    is_rewriting: bool = False
    _settings: Settings = field(repr=False, compare=False)

    @property
    def exploratory(self) -> bool:
        return bool(self.analysis)

    @property
    def is_validation(self) -> bool:
        """Whether it was run with no profiles and no variants. Its verdict, too_few, then only says so."""
        with self._report() as report:
            return not (report.plan.compared or report.plan.paired_tasks or report.plan.imported)

    def table(self, name: str) -> "pd.DataFrame":
        """One of the exported tables, such as `findings` or `responses`."""
        with self._report() as report:
            return frame_of(table(report, name))

    def summary(self) -> list[str]:
        """What was found, in the overview's sentences."""
        with self._report() as report:
            return [*exploratory_lines(report), *summary_lines(report)]

    def warnings(self) -> list[str]:
        """What to know before trusting it."""
        with self._report() as report:
            return warning_lines(report)

    def disagreements(self) -> list[str]:
        """Where agreement with the human scores falls short of the customary limits. Empty if it does nowhere."""
        with self._report() as report:
            return shortfalls(Evidence(report))

    @contextmanager
    def _report(self) -> Iterator[StoredReport]:
        with closing(Database(self._settings)) as db, db.read() as tx:
            yield StoredReport(tx, self.id, analysis=self.analysis)


def frame_of(found: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(found.rows), columns=list(found.columns))


def snapshot(db: Database, id: str, analysis: int | None = None) -> Audit:
    with db.read() as tx:
        report = StoredReport(tx, id, analysis=analysis)
        verdict = report.exploration.verdict if report.exploration else report.audit.verdict
        audit = report.audit
        waits_for_workers = db.settings.broker_url and audit.state is State.RUNNING
        return Audit(
            id=audit.id,
            name=audit.name,
            state=audit.state.value,
            stage=audit.stage.value,
            reason=audit.reason,
            verdict=verdict and verdict.value,
            trials=audit.trials,
            trials_done=report.progress.done,
            histories=report.progress.histories,
            histories_done=report.progress.histories_done,
            partial=report.partial,
            spent=audit.known_spend,
            maybe_spent=audit.maybe_spent,
            trouble=audit.trouble if audit.state is State.RUNNING else None,
            batch_notes=tuple(batch_lines(audit, report.batches)),
            budget=audit.budget,
            waiting_for=tuple(queue.value for queue in report.work.unserved) if waits_for_workers else (),
            analysis=analysis,
            older_rules=bool(report.analysis and report.analysis.older_rules),
            is_rewriting=audit.plan.is_rewriting,
            _settings=db.settings,
        )


StrPath = str | os.PathLike[str]
SpecSource = StrPath | Mapping[str, Any]
OnProgress = Callable[[Audit], object]

_POLL_SECONDS = 0.1
_SHORTEST_WAIT = 0.25
_LONGEST_WAIT = 5.0


def run(
    spec: SpecSource, *, fresh: bool = False, home: StrPath | None = None, on_progress: OnProgress | None = None
) -> Audit:
    """Launch an audit and wait until it stops running; its `state` says how it did.

    `spec` is the path of a YAML file, or the same as a dict, whose paths are then relative to the working directory.
    The audit runs in this process, or on the workers if a broker is set. `home` is a data folder to use in place of
    the settings. `on_progress` is called at launch and every moment or so. An interrupt pauses the audit.
    With `fresh`, a model that no revision pins is asked afresh unless the spec says `fresh: false`.
    Raises `InputError` for a wrong spec, before any call but the trial calls.

    Any rewrites are written first, out of the same budget. If their run stops early, it is what is returned.
    """
    with open_database(home) as db:
        runner = own_runner(db)
        draft, stopped = _with_rewrites(db, spec, on_progress)
        return stopped or wait_for(
            db, launch(db, _without_cache(draft) if fresh else draft, runner=runner), runner, on_progress
        )


def rewrite(spec: SpecSource, *, home: StrPath | None = None, on_progress: OnProgress | None = None) -> list[Rewrite]:
    """Have the spec's rewrites written, unless they are already, and grade nothing. Name bad ones under `drop`."""
    with open_database(home) as db:
        draft, stopped = _with_rewrites(db, spec, on_progress)
    if stopped:
        why = f" {stopped.reason}" if stopped.reason else ""
        raise SameworkError(f"The rewriting run {stopped.id} is {stopped.state}.{why}")
    if not draft.rewrites:
        raise InputError("no variant has `rewrite`; give one an instruction, as in {rewrite: informal}.", field="tasks")
    return list(draft.rewrites)


def _with_rewrites(db: Database, spec: SpecSource, on_progress: OnProgress | None) -> tuple[Draft, Audit | None]:
    """The draft, and any rewriting run that stopped short."""
    draft, runner = _draft(db, spec), own_runner(db)
    for _ in draft.rewriting:
        ended = wait_for(db, launch(db, draft.next_run(), runner=runner), runner, on_progress)
        if ended.state != State.DONE:
            return draft, ended
        if not (draft := _draft(db, spec)).rewriting:
            break
    draft.require_rewrites()
    return draft, None


def resume(
    audit_id: str,
    *,
    budget: float | None = None,
    endpoints: Mapping[str, str] | None = None,
    home: StrPath | None = None,
    on_progress: OnProgress | None = None,
) -> Audit:
    """Go on with a paused, failed or interrupted audit, as `run` does.

    `budget` replaces its budget, in dollars. `endpoints` gives new addresses to the spec's own, by name.
    """
    with open_database(home) as db:
        runner = own_runner(db)
        control.resume(db, audit_id, runner=runner, budget=budget, addresses=endpoints)
        return wait_for(db, audit_id, runner, on_progress)


def retry(
    audit_id: str,
    *,
    budget: float | None = None,
    endpoints: Mapping[str, str] | None = None,
    home: StrPath | None = None,
    on_progress: OnProgress | None = None,
) -> Audit:
    """Make an audit's failed calls again, also if it is done, and wait as `run` does."""
    with open_database(home) as db:
        runner = own_runner(db)
        control.retry_failed(db, audit_id, runner=runner, budget=budget, addresses=endpoints)
        return wait_for(db, audit_id, runner, on_progress)


def estimate(spec: SpecSource, *, home: StrPath | None = None) -> Estimate:
    """Check a spec and size it up, without contacting any model."""
    with open_database(home) as db:
        return estimate_draft(db, _draft(db, spec))


def get_audit(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Raises `NotFoundError` if there is none with that id."""
    with open_database(home) as db:
        return snapshot(db, audit_id)


def list_audits(*, home: StrPath | None = None) -> list[Audit]:
    """Newest first."""
    with open_database(home) as db, db.read() as tx:
        return [snapshot(db, audit.id) for audit in audits.newest_first(tx)]


def _draft(db: Database, spec: SpecSource) -> Draft:
    if isinstance(spec, Mapping):
        return prepare(db, parse(Spec, dict(spec)), folder=Path())
    return prepare(db, load_spec(Path(spec)), folder=Path(spec).parent)


def _without_cache(draft: Draft) -> Draft:
    spec = draft.design.spec
    if "fresh" in spec.model_fields_set or all(provider_of(draft.models[name]).pinned for name in spec.models):
        return draft
    return replace(draft, design=replace(draft.design, spec=spec.model_copy(update={"fresh": True})))


def own_runner(db: Database) -> str | None:
    return None if db.settings.broker_url else runner_name()


def wait_for(db: Database, id: str, runner: str | None, on_progress: OnProgress | None) -> Audit:
    with EmbeddedRunner(db, only=id, name=runner) if runner else nullcontext() as embedded:
        idle = embedded.idle if embedded else threading.Event()
        try:
            asked_at = time.monotonic()
            while _still_running(db, id, on_progress):
                # Counting a large audit's trials takes a while, and must not crowd out the work.
                idle.wait(min(_LONGEST_WAIT, max(_SHORTEST_WAIT, 30 * (time.monotonic() - asked_at))))
                idle.clear()
                asked_at = time.monotonic()
        except BaseException:
            # Left running, it would be taken up by any worker or open dashboard, and go on spending.
            with suppress(SameworkError):
                control.pause(db, id, "It was interrupted.")
            raise
    return snapshot(db, id)


def _still_running(db: Database, id: str, on_progress: OnProgress | None) -> bool:
    try:
        if not on_progress:
            with db.read() as tx:
                return audits.get(tx, id).state is State.RUNNING
        audit = snapshot(db, id)
    except UnavailableError:
        return True
    on_progress(audit)
    return audit.state == State.RUNNING


def pause(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Start no more calls. Those under way are finished and kept."""
    with open_database(home) as db:
        control.pause(db, audit_id)
        return snapshot(db, audit_id)


def cancel(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Stop for good. What has come can still be read and analysed.

    Batches that are out are cancelled, which can take the service ten minutes. Unless a dashboard or a worker is
    running, call it again then, to collect the replies that they hold.
    """
    with open_database(home) as db:
        control.cancel(db, audit_id)
        if not db.settings.broker_url and _is_cancelling_batches(db, audit_id):
            # They go on being billed until the service is told, and no other runner may be there to tell it.
            with EmbeddedRunner(db, only=audit_id):
                while _is_cancelling_batches(db, audit_id):
                    time.sleep(_POLL_SECONDS)
        return snapshot(db, audit_id)


def _is_cancelling_batches(db: Database, audit_id: str) -> bool:
    with db.read() as tx:
        return batches.is_job_due(tx, audit_id)


def analyse(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Analyse in this process, with no call. Of an unfinished audit, the results are marked as partial.

    A finished one that older rules judged gets today's verdict. Its original results stay, as `get_analysis(id, 0)`.
    """
    with open_database(home) as db:
        if question := update_question(db, audit_id):
            answer_now(db, question)
        with db.read() as tx:
            audit = audits.get(tx, audit_id)
            unfinished = control.worth_analysing(tx, audit)
        if unfinished:
            commit = analysis_of(db, audit.id, audit.plan, partial=True)
            with db.write() as tx:
                commit(tx)
        return snapshot(db, audit_id)


def clone(audit_id: str, *, home: StrPath | None = None) -> dict[str, Any]:
    """A spec that runs the audit again on the same items and profiles, to change and pass to `run`."""
    with open_database(home) as db, db.read() as tx:
        return cloned_spec(audits.get(tx, audit_id))


def delete(audit_id: str, *, keep_replies: bool = False, home: StrPath | None = None) -> None:
    """Delete an audit that is not running, and erase the data and replies that nothing else uses.

    `keep_replies` leaves the replies in the cache with their prompts, which hold the students' work, until `erase`.
    """
    with open_database(home) as db:
        deletion.delete(db, audit_id, keep_replies=keep_replies)
