"""BERTScore for one audit, against the bert-score package called once for each item.

    python -m benchmarks.bertscore [--model NAME] [--items N] [--replies N] [--file replies.csv --column NAME]

Each item's first reply is its default reply. Samework gets the raw replies as an audit's measuring stage hands them
over: profile by profile, 64 at a time. The package gets their prose, at its own batch size. Loading is not timed.
"""

import argparse
import csv
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bert_score import BERTScorer

from benchmarks.support.calling import verdict
from benchmarks.support.wording import prose
from samework.domain.calls import Reply
from samework.domain.metric_info import TextModels
from samework.metrics import Comparing, metric_for, release_models
from samework.metrics.text.prose import prose_of
from samework.store.database import in_chunks

AT_ONCE = 64
SAME = 1e-5
"""We store six decimals, and float32 sums differ in the last of them with a text's batch."""
WARM_UP = "Load the model, and run it once."

Items = Sequence[Sequence[str]]
Scorer = Callable[[Items], list[list[float]]]


def main() -> None:
    options = _options()
    items = _replies(options)
    ours, our_time, our_cpu = _timed(_samework(options.model), items)
    release_models()
    prose_items = [[prose_of(text).text for text in replies] for replies in items]
    theirs, their_time, their_cpu = _timed(_package(options.model), prose_items)

    gap = max(abs(a - b) for pair in zip(ours, theirs, strict=True) for a, b in zip(*pair, strict=True))
    print("| Model | Replies | Samework | bert-score | Faster by | No slower | Largest difference |")
    print("|---|---|---|---|---|---|---|")
    print(
        f"| {options.model} | {options.items} items × {options.replies} | {our_time:.1f} s ({our_cpu:.0f} s of CPU) "
        f"| {their_time:.1f} s ({their_cpu:.0f} s of CPU) | {their_time / our_time:.2f}× "
        f"| {verdict(our_time <= their_time)} | {gap:.1e} |"
    )
    if not gap <= SAME:
        raise SystemExit("The values are not the package's.")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=TextModels().bertscore)
    parser.add_argument("--items", type=int, default=3)
    parser.add_argument("--replies", type=int, default=20, help="to each item")
    parser.add_argument("--file", type=Path, help="a CSV file of replies; by default they are made up")
    parser.add_argument("--column", default="text")
    return parser.parse_args()


def _replies(options: argparse.Namespace) -> Items:
    count = options.items * options.replies
    if options.file:
        with options.file.open(encoding="utf-8-sig", newline="") as file:
            texts = [row.get(options.column) or "" for row in csv.DictReader(file)][:count]
        if len(texts) < count or not all(texts):
            raise SystemExit(f"{options.file} must have {count:,} replies in its column “{options.column}”.")
    else:
        rng = random.Random("bertscore")
        texts = [prose(rng, "feedback", rng.uniform(150, 350)) for _ in range(count)]
    return [texts[start : start + options.replies] for start in range(0, count, options.replies)]


def _timed(score: Scorer, items: Items) -> tuple[list[list[float]], float, float]:
    score([[WARM_UP]])
    start, cpu = time.perf_counter(), time.process_time()
    return score(items), time.perf_counter() - start, time.process_time() - cpu


def _samework(model: str) -> Scorer:
    metric = metric_for("bertscore_f1", models=TextModels(bertscore=model))
    assert isinstance(metric, Comparing)

    def score(items: Items) -> list[list[float]]:
        pairs = [(Reply(replies[at]), Reply(replies[0])) for at in range(len(items[0])) for replies in items]
        measures = [measure for chunk in in_chunks(pairs, AT_ONCE) for measure in metric.compare(chunk)]
        values = [measure.value for measure in measures if measure.value is not None]
        if len(values) < len(pairs):
            raise SystemExit(f"Only {len(values):,} of the {len(pairs):,} replies got a value.")
        return [values[item :: len(items)] for item in range(len(items))]

    return score


def _package(model: str) -> Scorer:
    scorer = BERTScorer(model_type=model)
    return lambda items: [scorer.score(list(replies), [replies[0]] * len(replies))[2].tolist() for replies in items]


if __name__ == "__main__":
    main()
