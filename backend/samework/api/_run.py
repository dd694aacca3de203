"""Running audits in this process, and finding them again."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from samework.api._audit import Audit, snapshot
from samework.audits import control
from samework.audits.estimate import Estimate
from samework.audits.estimate import estimate as estimate_design
from samework.audits.launch import launch
from samework.audits.sources import prepare
from samework.design.audit import Design
from samework.domain.spec import Spec
from samework.domain.spec_io import load_spec, parse
from samework.domain.words import State
from samework.store import audits
from samework.store.database import Database, open_database
from samework.worker.embedded import EmbeddedRunner, runner_name

StrPath = str | os.PathLike[str]
SpecSource = StrPath | Mapping[str, Any]
OnProgress = Callable[[Audit], object]

_WATCH_SECONDS = 0.25


def run(spec: SpecSource, *, home: StrPath | None = None, on_progress: OnProgress | None = None) -> Audit:
    """Launch an audit and run it until it is done, paused or failed; its `state` says which.

    `spec` is the path of a YAML file, or the same as a dict, whose paths are then relative to the working directory.
    `home` is a data folder to use in place of SAMEWORK_HOME and SAMEWORK_DATABASE_URL. `on_progress` is called at
    launch and then a few times a second. An interrupt pauses the audit. Raises `InputError` before any call is spent.
    """
    with open_database(home) as db:
        name = runner_name()
        id = launch(db, _design(db, spec), folder=_folder(spec), runner=name)
        return _see_through(db, id, name, on_progress)


def resume(audit_id: str, *, home: StrPath | None = None, on_progress: OnProgress | None = None) -> Audit:
    """Go on with a paused, failed or interrupted audit, as `run` does. No answered call is made again."""
    with open_database(home) as db:
        name = runner_name()
        control.resume(db, audit_id, runner=name)
        return _see_through(db, audit_id, name, on_progress)


def estimate(spec: SpecSource, *, home: StrPath | None = None) -> Estimate:
    """Check a spec and size it up, without contacting any model."""
    with open_database(home) as db:
        return estimate_design(_design(db, spec))


def get_audit(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Raises `NotFoundError` if there is none with that id."""
    with open_database(home) as db:
        return snapshot(db, audit_id)


def list_audits(*, home: StrPath | None = None) -> list[Audit]:
    """Newest first."""
    with open_database(home) as db, db.read() as tx:
        return [snapshot(db, audit.id) for audit in audits.newest_first(tx)]


def _design(db: Database, spec: SpecSource) -> Design:
    parsed = parse(Spec, dict(spec)) if isinstance(spec, Mapping) else load_spec(Path(spec))
    return prepare(db, parsed, folder=_folder(spec))


def _folder(spec: SpecSource) -> Path:
    return Path() if isinstance(spec, Mapping) else Path(spec).parent


def _see_through(db: Database, id: str, runner: str, on_progress: OnProgress | None) -> Audit:
    with EmbeddedRunner(db, only=id, name=runner):
        try:
            while True:
                audit = snapshot(db, id)
                if on_progress:
                    on_progress(audit)
                if audit.state != State.RUNNING:
                    break
                time.sleep(_WATCH_SECONDS)
        except BaseException:
            # Left running, it would be taken up by any open dashboard, and go on spending.
            control.pause(db, id, "It was interrupted.")
            raise
    return snapshot(db, id)
