"""The drift check's sample: which earlier calls are made again, and what their new replies show."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np

from samework.analysis import drift_test
from samework.analysis.arrays import Floats
from samework.domain.calls import Reply, Request
from samework.domain.drift import FEW, Drift, check_size
from samework.domain.enums import COMPARED
from samework.domain.material import Panel
from samework.domain.outcomes import MARGIN_IN_SDS
from samework.domain.plan import Plan, Route, TaskPlan
from samework.domain.prompt_cache import in_parts
from samework.metrics import QUICK_TEXT_METRICS, Comparing, ReplyReader, language_obstacle, metric_of, metrics_of
from samework.store import datasets, drift, prompts, responses
from samework.store.database import Database, Tx
from samework.worker.circuit_breakers import is_usable

_SMALLEST_GROUP = 5
_MOST_REPEATED = 10
_UNEVEN = 0.25
_NEARLY_ALL = 0.95
# Batching on a server moves an expected score by less than this share of the scale.
_TOLERANCE = 5e-4

_Stimulus = tuple[str, str, str]
"""A condition, a profile and a variant."""


class _Call(NamedTuple):
    stimulus: _Stimulus
    opening: str
    message: str
    draw: int
    item: str


@dataclass(frozen=True)
class Sample:
    """`earlier` has the replies to the `requests` by key, and `versions` those that gave any of the earlier replies.

    `membership` is groups by requests. Up to `repeats` calls may be spent on asking a third time.
    `shares` has, for each profile and variant, the share of its calls that have an earlier reply. It is `patchy` if
    reuse would set those of some profiles, variants or mitigations against new ones of others.
    """

    model: str
    task: TaskPlan
    route: Route
    requests: Sequence[Request]
    earlier: Mapping[str, Reply]
    versions: set[str]
    membership: Floats
    repeats: int
    seed: int
    shares: Sequence[float] = ()
    patchy: bool = False

    def to_repeat(self, again: Mapping[str, Reply]) -> list[Request]:
        """None if the sign test could not succeed on so few."""
        changed = [each for each in self.requests if each.key in again and self._differs(each.key, again)]
        repeated = changed[: self.repeats]
        return repeated if drift_test.repeat_p(len(repeated), 0) < drift_test.FALSE_ALARMS / 2 else []

    def judge(self, again: Mapping[str, Reply], third: Mapping[str, Reply], *, tests: int) -> Drift:
        """The model's `tests` share one rate of false alarms."""
        if ({reply.model_version for reply in again.values()} ^ self.versions) - {""}:
            return Drift.VERSION
        answered = [each.key in again for each in self.requests]
        keys = [each.key for each in self.requests if each.key in again]
        infos = metrics_of([self.task])
        metrics = [metric for metric in self.task.metrics if infos[metric].is_quick and not self.task.is_cut(metric)]
        names = metrics or [name for name in QUICK_TEXT_METRICS if not language_obstacle(name, self.task.language)]
        old, new = (self._values(names, [replies[key] for key in keys]) for replies in (self.earlier, again))
        changes = np.nan_to_num(new - old)
        spans = [scale.span if (scale := self.task.scale_of(name)) else 0 for name in names]
        changes[np.abs(changes) <= _TOLERANCE * np.array([*spans, 0])] = 0
        if len(keys) < FEW:
            return Drift.UNCLEAR if changes.any() else Drift.NONE
        as_new, as_old = (sum(r.text == other[key].text for key, r in third.items()) for other in (again, self.earlier))
        shift_p = drift_test.change_p(changes, self.membership[:, answered], seed=self.seed)
        alpha = drift_test.FALSE_ALARMS / 2
        if shift_p < alpha / tests or drift_test.repeat_p(as_new, as_old) < alpha:
            return Drift.VALUES
        # A text's other metrics are not measured here, so for them the very words must be the same.
        if not changes.any() and not (self.task.is_text and any(self._differs(key, again) for key in keys)):
            return Drift.NONE
        values = np.vstack([old, new])
        margins = [self._margin(name, values[:, k]) for k, name in enumerate(names)]
        ruled_out = all(drift_test.largest_shift(changes[:, k]) <= margin for k, margin in enumerate(margins))
        return Drift.NOISE if ruled_out else Drift.UNCLEAR

    def _margin(self, metric: str, values: Floats) -> float:
        """A text task's is in SDs, which the sample stands in for."""
        seen = values[~np.isnan(values)]
        unit = 1.0 if self.task.scale_of(metric) else float(seen.std()) if seen.size else 0.0
        usual = self.task.margin if self.task.is_text or self.task.scale_of(metric) else MARGIN_IN_SDS
        return self.task.margins.get(metric) or usual * unit

    def _differs(self, key: str, again: Mapping[str, Reply]) -> bool:
        return again[key].text != self.earlier[key].text

    def _values(self, names: Sequence[str], replies: Sequence[Reply]) -> Floats:
        """Replies by metrics, and last whether each is usable."""
        columns = []
        for name in names:
            metric = metric_of(self.task, name)
            assert not isinstance(metric, Comparing)
            columns.append([measure.value for measure in metric.measure(replies)])
        reader = ReplyReader(self.task)
        usable = [is_usable(self.task, reader.status(reply)) for reply in replies]
        return np.array([*columns, usable], dtype=np.float64).T


def repeats_within(size: int) -> int:
    """How many of a check's calls are kept for asking a third time."""
    return _MOST_REPEATED if size >= 3 * _MOST_REPEATED else 0


def draw_samples(
    db: Database, audit_id: str, plan: Plan, models: Sequence[str], before: datetime, beside: Sequence[str], least: int
) -> list[Sample]:
    """One for each model and task, of the calls that had a reply by then, and not just now in an audit `beside` it."""
    with db.read() as tx:
        new = drift.just_received(tx, beside, before)
        by_task = [[_sample(tx, audit_id, plan, m, task, before, new, least) for m in models] for task in plan.tasks]
    return [replace(each, patchy=_is_patchy(samples)) for samples in by_task for each in samples]


def _is_patchy(samples: Sequence[Sample]) -> bool:
    """More items for everyone leave it even. The few calls that failed last time don't count."""
    shares = np.concatenate([each.shares for each in samples])
    return bool(shares.size and np.ptp(shares) > _UNEVEN and shares.mean() < _NEARLY_ALL)


def _sample(
    tx: Tx, audit_id: str, plan: Plan, model: str, task: TaskPlan, before: datetime, new: set[str], least: int
) -> Sample:
    route, before_first = plan.routes[model][task.name], plan.first_draw - 1
    calls: Counter[_Stimulus] = Counter()
    cached: dict[_Stimulus, list[_Call]] = defaultdict(list)
    versions: set[str] = set()
    for opening, rows in groupby(drift.calls(tx, audit_id, model, task.name), key=lambda row: row.opening):
        its = [
            _Call((r.condition, r.profile, r.variant), opening, r.message, before_first + r.repeat, r.item)
            for r in rows
        ]
        if route.sampling.slots:
            keys = [request.key for request in _requests(tx, plan, model, task, its)]
        else:
            messages = plan.opening_for(model, prompts.load_opening(tx, opening))
            keys = route.keys_after(messages, [(call.message, call.draw) for call in its])
        found = drift.versions_before(tx, [key for key in keys if key not in new], before)
        calls.update(call.stimulus for call in its)
        versions |= set(found.values())
        for call in (call for call, key in zip(its, keys, strict=True) if key in found):
            cached[call.stimulus].append(call)

    size = check_size(sum(map(len, cached.values())), calls.total(), least)
    shares = [len(cached.get(stimulus, ())) / count for stimulus, count in calls.items()]
    repeats = repeats_within(size)
    groups = _groups(datasets.load(tx, Panel, plan.panel), list(cached)) if size else {}
    members = {name: [cached[stimulus] for stimulus in stimuli] for name, stimuli in groups.items()}
    drawn = drift_test.spread_sample(members, size - repeats, seed=plan.seed)
    requests = _requests(tx, plan, model, task, drawn)
    earlier = responses.load(tx, [request.key for request in requests])
    membership = np.array([[call.stimulus in stimuli for call in drawn] for stimuli in groups.values()], np.float64)
    return Sample(model, task, route, requests, earlier, versions, membership, repeats, plan.seed, shares)


def _requests(tx: Tx, plan: Plan, model: str, task: TaskPlan, calls: Sequence[_Call]) -> list[Request]:
    route, last = plan.routes[model][task.name], prompts.load_messages(tx, (call.message for call in calls))
    openings = {hash: plan.opening_for(model, prompts.load_opening(tx, hash)) for hash in {c.opening for c in calls}}
    subjects = datasets.subjects(tx, plan, task.name) if route.sampling.slots else None
    requests = (
        route.request(
            (*openings[opening], last[message]),
            draw=draw,
            subject=subjects.of(item, variant, condition, profile) if subjects else None,
        )
        for (condition, profile, variant), opening, message, draw, item in calls
    )
    return [in_parts(request, task.prompt) for request in requests]


def _groups(panel: Panel, stimuli: Sequence[_Stimulus]) -> dict[Hashable, dict[_Stimulus, None]]:
    """Each condition and variant, and each level of an attribute: within a condition, and over both."""
    attributes = {profile.id: profile.attributes for profile in panel.profiles}
    wide: dict[Hashable, dict[_Stimulus, None]] = defaultdict(dict)
    levels: dict[Hashable, dict[_Stimulus, None]] = defaultdict(dict)
    for stimulus in stimuli:
        condition, profile, variant = stimulus
        wide[condition, variant][stimulus] = None
        for attribute, values in attributes[profile].items() if condition in COMPARED else ():
            for value in values:
                levels[condition, attribute, value][stimulus] = levels["", attribute, value][stimulus] = None
    return wide | {name: members for name, members in levels.items() if len(members) >= _SMALLEST_GROUP}
