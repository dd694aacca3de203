"""Time and peak memory of reading a large file and saving it, at full size and at a tenth of it.

    python benchmarks/large_files.py [--megabytes 500] [--layout persuade|elqa] [--seed S]

The files are generated, and deleted afterwards. The promise is under 1 GB for 500 MB in PERSUADE's layout, in a time
that grows as the file does. The exit status is 1 if either is broken.
"""

import argparse
import csv
import json
import os
import random
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from samework.datasets import preview_file, read_items
from samework.store import datasets
from samework.store.database import open_database

MOST_MEGABYTES = 1000
MOST_RATIO = 15
ELEMENTS = 11
"""Rows for each essay. The official training file has 173,266 for 15,593."""
PERSUADE = (
    *("essay_id", "essay_id_comp", "competition_set", "full_text", "holistic_essay_score"),
    *("discourse_id", "discourse_text", "discourse_type", "assignment", "source_text"),
    *("gender", "grade_level", "ell_status", "race_ethnicity"),
)


@dataclass(frozen=True)
class Cost:
    """Seconds are of the processor, so that other work on the machine does not count."""

    items: int
    preview: float
    read: float
    save: float
    peak_megabytes: float


class Writer(random.Random):
    """Made-up prose. Its curly apostrophes double the memory that a string takes, as they do in real essays."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        words = ["".join(self.choices("etaoinshrdlu", k=self.randint(2, 7))) for _ in range(5000)]
        self._sentences = [
            " ".join(self.choices([*words, "it’s", '"so,"'] + ["don’t"] * 20, k=14)) for _ in range(9000)
        ]

    def paragraphs(self, count: int) -> list[str]:
        return [". ".join(self.choices(self._sentences, k=self.randint(2, 3))) + "." for _ in range(count)]


def write_persuade(file: TextIO, size: int, writer: Writer) -> None:
    rows = csv.writer(file)
    rows.writerow(PERSUADE)
    prompts = [(*writer.paragraphs(1), writer.paragraphs(1)[0][:80]) for _ in range(15)]
    while (start := file.tell()) < size:
        elements = writer.paragraphs(ELEMENTS)
        essay = start, f"{start:012X}", "train", "\n\n".join(elements), writer.randint(1, 6)
        about = (
            *writer.choice(prompts),
            writer.choice("FM"),
            writer.randint(6, 12),
            writer.choice(("Yes", "No")),
            "Other",
        )
        rows.writerows((*essay, start + n, element, "Claim", *about) for n, element in enumerate(elements))


def write_elqa(file: TextIO, size: int, writer: Writer) -> None:
    def post(paragraphs: int) -> dict[str, object]:
        body = "".join(f"<p><em>Is</em> {paragraph}</p>\n" for paragraph in writer.paragraphs(paragraphs))
        about = {"Display_Name": "A. Writer", "User_About_Me": writer.paragraphs(1)[0], "Location": float("nan")}
        return {"Body": body, "Score": writer.randint(0, 9), "OriginalPostId": writer.randrange(10**6), **about}

    while (start := file.tell()) < size:
        question = {"Title": writer.paragraphs(1)[0][:60], **post(3), "Tags": ["usage"], "Answers": [post(4), post(4)]}
        file.write(f'{", " if start else "{"}"eng_{start}": {json.dumps(question)}')
    file.write("}")


LAYOUTS: dict[str, Callable[[TextIO, int, Writer], None]] = {"persuade": write_persuade, "elqa": write_elqa}


def measure(path: Path) -> Cost:
    os.environ.pop("SAMEWORK_DATABASE_URL", None)
    os.environ["SAMEWORK_HOME"] = str(path.with_suffix(".home"))
    with open_database() as db:
        start = time.process_time()
        preview_file(path, "items")
        previewed = time.process_time()
        items = read_items(path)
        read = time.process_time()
        with db.write() as tx:
            datasets.save(tx, items, uploaded=True)
        saved = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(len(items.items), previewed - start, read - previewed, saved - read, peak / 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--layout", choices=LAYOUTS, default="persuade")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    print("| File (MB) | Items | Preview (s) | Read (s) | Save (s) | Peak memory (MB) |\n|---|---|---|---|---|---|")
    costs = []
    for megabytes in (arguments.megabytes / 10, arguments.megabytes):
        with TemporaryDirectory() as folder:
            path = Path(folder, "corpus")
            with path.open("w", encoding="utf-8", newline="") as file:
                LAYOUTS[arguments.layout](file, int(megabytes * 1e6), Writer(arguments.seed))
            # A new process, because a peak can't be reset.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                cost = pool.submit(measure, path).result()
        costs.append(cost)
        seconds = f"{cost.preview:.2f} | {cost.read:.1f} | {cost.save:.1f}"
        print(f"| {megabytes:g} | {cost.items:,} | {seconds} | {cost.peak_megabytes:.0f} |", flush=True)
    tenth, whole = costs
    ratio = (whole.read + whole.save) / (tenth.read + tenth.save)
    print(f"\nTen times the file took {ratio:.1f} times as long.")
    is_heavy = arguments.layout == "persuade" and whole.peak_megabytes >= MOST_MEGABYTES
    return int(is_heavy or ratio > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
