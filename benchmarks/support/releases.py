"""This checkout beside one of release 0.3.0. Each runs its own benchmarks, on an audit that it made itself."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

BASELINE_HELP = "a checkout of release 0.3.0 with a .venv, to compare with"
_ANALYSE = """
import pathlib, sys
from benchmarks.scale import costs
_, folder, factor, cpu = sys.argv
print(costs(pathlib.Path(folder), float(factor), ["analysis"], cpu=cpu == "True")["analysis"].seconds)
"""


@dataclass(frozen=True)
class Release:
    """`folder` holds its homes, as `benchmarks.scale` keeps them."""

    name: str
    checkout: Path
    python: Path
    folder: Path

    def run(self, *arguments: object) -> str:
        command, environment = [self.python, *map(str, arguments)], os.environ | {"PYTHONPATH": ""}
        return subprocess.check_output(command, cwd=self.checkout, env=environment, text=True)

    def analysis_seconds(self, factor: float, *, cpu: bool = False) -> float:
        """It makes the home if there is none."""
        return float(self.run("-c", _ANALYSE, self.folder, factor, cpu))

    def study(self, factor: float) -> tuple[Path, str]:
        """A home, and the id of its finished audit."""
        if not (home := self.folder / f"{factor:g}-times").exists():
            self.analysis_seconds(factor)
        with closing(sqlite3.connect(home / "samework.db")) as db:
            return home, db.execute("SELECT id FROM audits ORDER BY created_at").fetchone()[0]


def releases(baseline: Path, folder: Path) -> tuple[Release, Release]:
    """0.3.0, then this one."""
    baseline, folder = baseline.absolute(), folder.absolute()
    if not (python := baseline / ".venv/bin/python").exists():
        raise SystemExit(f"There is no {python}; check out 9a1f6d4 there, and install it.")
    return (
        Release("0.3.0", baseline, python, folder / "samework-scale-0.3.0"),
        Release("This checkout", Path(__file__).parents[2], Path(sys.executable), folder / "samework-scale"),
    )
