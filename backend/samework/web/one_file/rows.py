"""Every response as a row, and the prompts, from which the browser makes Responses and the transcripts."""

import heapq
from collections import Counter, defaultdict
from datetime import datetime
from functools import lru_cache
from itertools import islice, permutations
from time import monotonic
from typing import Any

from samework.frontend.diffs import word_diff
from samework.store.outcomes import Outcome, Where
from samework.store.report_protocol import Report
from samework.web.one_file.limits import Limits

# A bare score takes no more room than saying that it is missing.
_SHORT = 40


class Rows:
    """Rows have the numbers of their opening and message. Where a reply's text did not fit, its place holds False."""

    def __init__(self, report: Report, limits: Limits) -> None:
        self._report, self._limits = report, limits
        self._columns: dict[str, list[Any]] = defaultdict(list)
        self._values: dict[str, list[float | None]] = {m: [] for task in report.plan.tasks for m in task.metrics}
        self._openings: dict[object, tuple[int, int]] = {}
        self._messages: dict[object, tuple[int, int]] = {}
        self.count = self.texts_left_out = 0
        self._read()

    def _read(self) -> None:
        """Texts are kept for the first profiles in the run's shuffled order, so none is chosen for what it says."""
        seen: Counter[str] = Counter()
        places = {}
        for context in self._report.contexts:
            places[context.condition, context.profile] = seen[context.condition]
            seen[context.condition] += 1
        kept: list[tuple[int, int]] = []
        texts, characters = self._columns["text"], 0
        for row, outcome in enumerate(islice(self._report.outcomes(Where()), self._limits.rows)):
            self._add(outcome)
            if outcome.text and len(outcome.text) > _SHORT:
                heapq.heappush(kept, (-places.get((outcome.condition, outcome.profile), 0) - outcome.repeat, -row))
                characters += len(outcome.text)
            while characters > self._limits.reply_characters:
                dropped = -heapq.heappop(kept)[1]
                characters -= len(texts[dropped])
                texts[dropped] = False
                self.texts_left_out += 1

    def _add(self, outcome: Outcome) -> None:
        mitigated = outcome.model if outcome.model in self._report.plan.mitigations else ""
        at = outcome.created_at
        row = {
            **{name: getattr(outcome, name) for name in ("id", "model", "task", "condition", "item", "profile")},
            **{name: getattr(outcome, name) for name in ("variant", "repeat", "status", "text", "error", "same_as")},
            "version": outcome.model_version,
            "at": at and _when(at.replace(second=0, microsecond=0)),
            "opening": _numbered(self._openings, (mitigated, outcome.condition, outcome.profile), outcome.id),
            "message": _numbered(self._messages, outcome.message, outcome.id),
        }
        for name, value in row.items():
            self._columns[name].append(value)
        for metric in outcome.values.keys() - self._values.keys():
            self._values[metric] = [None] * self.count
        for metric, values in self._values.items():
            value = outcome.values.get(metric)
            values.append(value and round(value, 6))
        self.count += 1

    def as_columns(self) -> dict[str, Any]:
        """Each column as its distinct values, and the place of each row's among them."""
        coded = {}
        for name in self._columns.keys() - {"id"}:
            distinct: dict[Any, int] = {}
            codes = [distinct.setdefault(value, len(distinct)) for value in self._columns[name]]
            coded[name] = [list(distinct), codes]
        return {"ids": self._columns["id"], "coded": dict(sorted(coded.items())), "values": self._values}

    def prompts(self) -> dict[str, Any]:
        """Messages and openings by their numbers, and what differs between a pair's variants. Some may not fit."""
        found: dict[str, Any] = {"messages": {}, "openings": {}, "cues": []}
        if not self._report.disclosure.work:
            return found
        room, deadline = self._limits.prompt_characters, monotonic() + self._limits.prompt_seconds
        wanted = [("messages", *each) for each in self._messages.values()]
        wanted += [("openings", *each) for each in self._openings.values()]
        for part, number, trial in sorted(wanted, key=lambda each: each[1]):
            if room < 0 or monotonic() > deadline:
                return found
            sent = self._report.transcript(trial)
            chat = [sent.message] if part == "messages" else sent.opening
            found[part][number] = [[message.role, message.content] for message in chat]
            room -= sum(len(message.content) for message in chat)
        for task, item in ((task, item) for task, its in self._report.item_sets.items() for item in its.items):
            for (ours, text), (theirs, other) in permutations(item.variants.items(), 2):
                if room < 0 or monotonic() > deadline:
                    return found
                parts = [[part.text, part.mark] for part in word_diff(other, text) or ()]
                found["cues"].append([task, item.id, ours, theirs, parts])
                room -= len(text)
        return found


def _numbered(known: dict[object, tuple[int, int]], key: object, trial: int) -> int:
    """Remembers the first trial that has it."""
    return known.setdefault(key, (len(known), trial))[0]


@lru_cache(maxsize=1024)
def _when(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"
