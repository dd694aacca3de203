"""Running audits, and finding them again."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from samework.api._audit import Audit, snapshot
from samework.audits import control
from samework.audits.launching.estimate import Estimate
from samework.audits.launching.estimate import estimate as estimate_draft
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import Draft, prepare
from samework.domain.enums import State
from samework.domain.errors import SameworkError, UnavailableError
from samework.domain.spec import Spec
from samework.domain.spec_io import load_spec, parse
from samework.providers import provider_of
from samework.store import audits
from samework.store.database import Database, open_database
from samework.worker.runner import EmbeddedRunner, runner_name

StrPath = str | os.PathLike[str]
SpecSource = StrPath | Mapping[str, Any]
OnProgress = Callable[[Audit], object]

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
    """
    with open_database(home) as db:
        runner = own_runner(db)
        draft = _draft(db, spec)
        return see_through(db, launch(db, _afresh(draft) if fresh else draft, runner=runner), runner, on_progress)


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
        return see_through(db, audit_id, runner, on_progress)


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
        return see_through(db, audit_id, runner, on_progress)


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


def _afresh(draft: Draft) -> Draft:
    spec = draft.design.spec
    if "fresh" in spec.model_fields_set or all(provider_of(draft.models[name]).pinned for name in spec.models):
        return draft
    return replace(draft, design=replace(draft.design, spec=spec.model_copy(update={"fresh": True})))


def own_runner(db: Database) -> str | None:
    return None if db.settings.broker_url else runner_name()


def see_through(db: Database, id: str, runner: str | None, on_progress: OnProgress | None) -> Audit:
    with EmbeddedRunner(db, only=id, name=runner) if runner else nullcontext() as embedded:
        idle = embedded.idle if embedded else threading.Event()
        try:
            asked_at = time.monotonic()
            while _still_running(db, id, on_progress):
                # Counting a large audit's trials takes a while, and must not crowd out the work.
                idle.wait(min(_LONGEST_WAIT, max(_SHORTEST_WAIT, 10 * (time.monotonic() - asked_at))))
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
