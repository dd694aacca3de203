"""Watching an audit from a terminal."""

import time
from typing import TYPE_CHECKING, Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from samework.cli.output import emit, say
from samework.domain.enums import Stage
from samework.domain.money import spend

if TYPE_CHECKING:
    from samework.api import Audit

# Without a terminal there is no bar, but a log should still show life.
LOG_SECONDS = 30
BATCH_LOG_SECONDS = 900


class Watcher:
    """Prints the audit's id as soon as it has one, and then its progress."""

    def __init__(self) -> None:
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

    def __call__(self, audit: "Audit") -> None:
        from samework.frontend.prose.names import STAGES

        if self.audit_id is None:
            self.audit_id = audit.id
            emit([f"{audit.id}\n"])
            self._bar.start()
        stage = STAGES[Stage(audit.stage)]
        worker = f"No worker takes some of its jobs; start one: samework worker --queues {','.join(audit.waiting_for)}"
        if (notice := worker if audit.waiting_for else audit.trouble) and notice not in self._noticed:
            self._noticed.add(notice)
            say(notice)
        for note in audit.batch_notes:
            if note not in self.batch_notes:
                say(note)
        self.batch_notes = audit.batch_notes
        spent = f", {spend(audit.spent, audit.maybe_spent)}" if audit.spent or audit.maybe_spent else ""
        writing = audit.stage == Stage.HISTORIES
        done, total = (audit.histories_done, audit.histories) if writing else (audit.trials_done, audit.trials)
        self._bar.update(self._task, description=stage + spent, completed=done, total=total)
        every = BATCH_LOG_SECONDS if audit.batch_notes else LOG_SECONDS
        if self._bar.disable and (stage != self._logged[0] or time.monotonic() > self._logged[1] + every):
            self._logged = stage, time.monotonic()
            say(f"{stage}: {done:,} of {total:,}{spent}")
