"""Ten times study size beside study size: planning, analysis, export and pages.

    python -m benchmarks.scale [--factor 1] [--times 10] [--keep FOLDER] [--only analysis,pages]
    python -m benchmarks.scale --baseline CHECKOUT [--factor 1] [--keep FOLDER]

The larger audit has ten times the profiles. At full size its home takes about 7 GB, and an export 4 GB more.
With --baseline it only times the whole analysis, after release 0.3.0's.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.support import steps
from benchmarks.support.calling import verdict
from benchmarks.support.releases import BASELINE_HELP, releases
from benchmarks.support.steps import Cost

SLACK, MOST_BYTES = 1.2, 2_000_000_000
STEPS = {
    "planning": "Estimate, launch and plan",
    "estimate": "Estimate, with every call cached",
    "analysis": "Analysis",
    "csv": "Responses as CSV",
    "parquet": "Responses as Parquet",
    "pages": "Pages",
}


def costs(folder: Path, factor: float, only: list[str], *, cpu: bool) -> dict[str, Cost]:
    """By step. A home is given its name only once it is whole, so one that is kept can be trusted."""
    home, new, found = folder / f"{factor:g}-times", folder / "new", {}

    def take(name: str, step: Callable[..., None], where: Path, *arguments: object) -> None:
        cost = found[name] = steps.apart(step, where, *arguments, cpu=cpu)
        print(f"{factor:g} times study size, {name}: {cost.seconds:.1f} s, {cost.peak / 1e6:,.0f} MB", file=sys.stderr)

    shutil.rmtree(new, ignore_errors=True)
    if "planning" in only or not home.exists():
        take("planning", steps.plan, new, factor)
    if not home.exists():
        take("making up replies", steps.fill, new)
        take("analysis", steps.analyse, new, factor)
        new.rename(home)
    elif "analysis" in only:
        take("analysis", steps.analyse, home, factor)
    shutil.rmtree(new, ignore_errors=True)
    rest: dict[str, tuple[Callable[..., None], object]] = {
        "estimate": (steps.estimate_again, factor),
        "csv": (steps.export, "csv"),
        "parquet": (steps.export, "parquet"),
        "pages": (steps.pages, 3),
    }
    for name, (step, argument) in rest.items():
        if name in only:
            take(name, step, home, argument)
    return found


def _rows(name: str, small: Cost, large: Cost, times: float) -> Iterator[str]:
    memory = f"{small.peak / 1e6:,.0f} → {large.peak / 1e6:,.0f} {verdict(max(small.peak, large.peak) <= MOST_BYTES)}"

    def row(label: str, before: float, after: float) -> str:
        seconds = f"{before:.3f} → {after:.3f}" if small.pages else f"{before:.1f} → {after:.1f}"
        return f"| {label} | {seconds} | {after / before:.1f}× {verdict(after <= SLACK * times * before)} | {memory} |"

    if not small.pages:
        yield row(STEPS[name], small.seconds, large.seconds)
    for visit in ("first", "again") if small.pages else ():
        pairs = {page: (getattr(its, visit), getattr(large.pages[page], visit)) for page, its in small.pages.items()}
        worst = max(pairs, key=lambda page: pairs[page][1] / pairs[page][0])
        yield row(f"Median of {len(pairs)} pages, {visit}", *map(median, zip(*pairs.values(), strict=True)))
        yield row(f"{worst}, {visit}", *pairs[worst])


def _compare_analyses(baseline: Path, folder: Path, factor: float, *, cpu: bool) -> None:
    then, now = (release.analysis_seconds(factor, cpu=cpu) for release in releases(baseline, folder))
    print(f"The analysis takes {now:.1f} s, and 0.3.0's {then:.1f} s.", end=" ")
    print(f"That is {now / then:.2f}×, against a target of 1×: {verdict(now <= then)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--factor", type=float, default=1, help="the smaller audit, in times study size")
    parser.add_argument("--times", type=float, default=10, help="how much larger the other is")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the homes there, or use those that are")
    parser.add_argument("--only", default=",".join(STEPS), metavar="STEPS", help="some of %(default)s")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that has other work")
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help=BASELINE_HELP)
    asked = parser.parse_args()
    if not set(only := asked.only.split(",")) <= set(STEPS):
        parser.error(f"--only takes some of {','.join(STEPS)}")

    with tempfile.TemporaryDirectory() as scratch:
        if asked.baseline:
            _compare_analyses(asked.baseline, asked.keep or Path(scratch), asked.factor, cpu=asked.cpu)
            return
        folder = (asked.keep or Path(scratch)) / "samework-scale"
        small, large = (costs(folder, asked.factor * times, only, cpu=asked.cpu) for times in (1, asked.times))
    print(f"| Step | Seconds: {asked.factor:g} → {asked.factor * asked.times:g} times study size | Ratio | Peak MB |")
    print("|---|---|---|---|")
    for name in (name for name in STEPS if name in only):
        print(*_rows(name, small[name], large[name], asked.times), sep="\n")
    targets = f"{SLACK * asked.times:g}× and {MOST_BYTES / 1e6:,.0f} MB"
    print(f"\nThe targets are {targets}. The page that is named grew most.")


if __name__ == "__main__":
    main()
