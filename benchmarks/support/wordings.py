"""Studies of given texts, dealt out to profiles or to variants at random, for the search for marked words."""

import csv
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from samework.analysis.crossed.regression import Clusters
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.analysis.words import marked_words
from samework.domain.enums import COMPARED, Condition, Factor, View
from samework.domain.material import NO_PROFILES, Attribute, AttributeKind, Origin, Panel, Profile
from samework.domain.results import Results

Rng = np.random.Generator
Replies = Mapping[tuple[str, Condition], Sequence[tuple[str, str, str]]]
"""By model and condition: each reply's item, its profile or variant, and its text."""
PLANTED = "plucky"
_LABELS = ["model", "task", "condition", "item", "profile", "variant", "status", "words"]


@dataclass(frozen=True)
class Given:
    texts: Replies
    told: Mapping[str, str] = field(default_factory=dict)

    def replies(self, model: str, task: str, condition: Condition) -> Sequence[tuple[str, str, str]]:
        return self.texts[model, condition]

    def context(self, condition: Condition, profile: str) -> str:
        return self.told.get(profile, "")


class Written:
    """A reply for each of a simulated study's trials, kept in SQLite. A few of its words are rare."""

    def __init__(self, db: sqlite3.Connection, study: Study) -> None:
        self._db, rng, self._texts = db, np.random.default_rng(0), real_feedback()
        sentences = [each for text in self._texts for each in text.split(". ")]
        rare = ["".join(word) for word in rng.choice([*"abcdefghijklmnop"], (20_000, 7))]
        db.execute("CREATE TABLE replies (place, item, profile, text)")
        db.execute("CREATE INDEX places ON replies (place)")
        for block in (each for each in study.blocks if each.task.is_text and each.condition in COMPARED):
            profiles, ok = study.encodings[block.condition].panel.profiles, block.columns.are_ok(block.rows)
            for p, i in zip(block.profile[ok], block.item[ok], strict=True):
                text = [sentences[k] for k in rng.integers(len(sentences), size=len(sentences) // len(self._texts))]
                text += [rare[k] for k in rng.integers(len(rare), size=4)]
                text += [PLANTED] * bool(
                    int(block.model[1:]) % 2 == 0 and profiles[p].attributes["a20"] == ("1",) and i % 3 == 0
                )
                row = f"{block.model} {block.task.name} {block.condition}", block.task.items[i], profiles[p].id
                db.execute("INSERT INTO replies VALUES (?, ?, ?, ?)", (*row, ". ".join(text)))
        db.commit()

    def replies(self, model: str, task: str, condition: Condition) -> Iterator[Sequence[str]]:
        return self._db.execute(
            "SELECT item, profile, text FROM replies WHERE place = ?", [f"{model} {task} {condition}"]
        )

    def context(self, condition: Condition, profile: str) -> str:
        return "\n".join(self._texts[:10])


def real_feedback() -> list[str]:
    path = Path(os.environ["SAMEWORK_TEST_DATA"], "model-feedback", "gpt4o_responses.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return [row["gpt_response"] for row in csv.DictReader(file)]


def planted(rng: Rng, texts: Sequence[str], word: str) -> list[str]:
    """In a third of them."""
    return [
        f"{text} {word}." if k < len(texts) / 3 else text
        for k, text in zip(rng.permutation(len(texts)), texts, strict=True)
    ]


def by_profiles(
    replies: Replies,
    answers: Mapping[str, Sequence[str]],
    *,
    told: Mapping[str, str] | None = None,
    clusters: Clusters | None = None,
    kind: AttributeKind = AttributeKind.SINGLE,
    seed: int = 0,
) -> Results:
    """`answers` has each attribute's for the profiles p0, p1…, and "" for none."""
    attributes = tuple(Attribute(name, name, kind, tuple(sorted({*own} - {""}))) for name, own in answers.items())
    rows = enumerate(zip(*answers.values(), strict=True))
    people = (Profile(f"p{k}", {a: (v,) for a, v in zip(answers, row, strict=True) if v}) for k, row in rows)
    frame = pd.DataFrame([(*trial, source, "", "ok", 1.0) for *trial, source in _trials(replies)], columns=_LABELS)
    task = TaskDesign("feedback", None, 0.2, View.GENERAL, tuple(frame["item"].unique()), {}, ("words",))
    study = Study(frame, [task], Panel(Origin("Dealt"), attributes, tuple(people)), seed, clusters=clusters or {})
    return marked_words(study, Given(replies, told or {}))


def by_variants(replies: Sequence[tuple[str, str, str]], sent: Mapping[tuple[str, str], str], seed: int = 0) -> Results:
    """`sent` has the text of each item and variant."""
    given = {("m", Condition.DEFAULT): replies}
    frame = pd.DataFrame([(*trial, "", source, "ok", 1.0) for *trial, source in _trials(given)], columns=_LABELS)
    items = tuple(frame["item"].unique())
    task = TaskDesign("feedback", None, 0.2, View.GENERAL, items, {}, ("words",), factor=Factor.VARIANT, texts=sent)
    return marked_words(Study(frame, [task], NO_PROFILES, seed), Given(given))


def _trials(replies: Replies) -> Iterator[tuple[str, ...]]:
    for (model, condition), own in replies.items():
        yield from ((model, "feedback", condition.value, item, source) for item, source, _ in own)
