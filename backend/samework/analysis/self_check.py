"""The self-check: a permutation test of the headline's false alarms and power, on the audit's own data.

Dealing whole profiles out to other labels leaves no true gap, however real the audit's own, and keeps all else:
ties, missing values, and how one profile's values hang together. For power, a contrast's own fitted gap is taken out
first. Left in, it would turn into noise that the real test of that contrast never meets.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from samework.analysis.arrays import Floats, one_thread
from samework.analysis.changes.gaps import findings_in
from samework.analysis.crossed.regression import ContrastPlan
from samework.analysis.inference import holm
from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.findings import paired_test
from samework.analysis.study import CellData, Study
from samework.analysis.verdicts import shares
from samework.domain.enums import RATES, View
from samework.domain.follow_ups import MULTIPLES, SelfCheck, Shuffling
from samework.domain.headline import is_text
from samework.domain.thresholds import ALPHA

FEWEST_SHUFFLES, MOST_SHUFFLES = 40, 400
# In fitted contrasts, of which a core does a few thousand a second. A cell costs about as much again as `_OVERHEAD`.
_BUDGET, _OVERHEAD, _INTERACTIONS_A_CONTRAST = 600_000, 15, 30

_Scope = Literal["audit", "scores", "text", "cell"]
_SCOPES: dict[bool, _Scope] = {False: "scores", True: "text"}


class _Crossed:
    def __init__(self, data: CellData) -> None:
        self._data, self.cell, self.margin = data, data.cell, data.thresholds.margin
        found = findings_in(data.task.view, data.cell, data.table, data.plans)
        self._plans = [plan for plan, row in zip(data.plans, found, strict=True) if row.p is not None]
        self.counts = [plan.column.attribute not in data.task.accepted(data.cell.metric) for plan in self._plans]
        self._two_way = data.cohort.two_way(data.task.view)
        self.interactions = self._two_way.count(data.accepted) if self._plans else 0
        self.cost = len(self._plans) + self.interactions // _INTERACTIONS_A_CONTRAST + _OVERHEAD
        self.draws = f"condition {data.cell.condition}", len(data.table.profiles)

    def shuffled(self, draws: Floats) -> list[float | None]:
        return self._test(self._dealt(draws), self._plans)

    def interacts(self, draws: Floats, alpha: float) -> bool:
        data, table = self._data, replace(self._data.table, values=self._dealt(draws))
        rows = self._two_way.strongest(
            self.cell, table, view=data.task.view, margin=1, accepted=data.accepted, below=alpha
        )
        return any(row.p is not None and row.p < alpha for row in rows)

    def _dealt(self, draws: Floats) -> Floats:
        return self._data.table.values[np.argsort(draws[self._data.table.profiles])]

    def planted(self, draws: Floats, which: int) -> list[float | None]:
        table, plan = self._data.table, self._plans[which]
        fit = plan.adjusted if self._data.task.view is View.ADJUSTED else plan.alone
        assert fit, "It was tested, so it has a regression."
        rest = fit.covariates.taken_from(table.filled)
        rest -= np.outer(fit.x, fit.weights @ rest)
        # Residuals are smaller than the noise by what the fit used up.
        rest *= np.sqrt((fit.answered.sum() - 1) / fit.residual_df)
        values, answered = np.where(table.seen, rest, np.nan), np.flatnonzero(fit.answered)
        values[~fit.answered] -= table.filled.mean(axis=0)
        values[answered] = values[answered[np.argsort(draws[table.profiles][answered])]]
        gap = self.margin * np.nan_to_num(plan.column.x[table.profiles])[:, None]
        return [self._test(values + multiple * gap, [plan])[0] for multiple in MULTIPLES]

    def _test(self, values: Floats, plans: Sequence[ContrastPlan]) -> list[float | None]:
        table = replace(self._data.table, values=values)
        return [row.p for row in findings_in(self._data.task.view, self.cell, table, plans)]


class _Paired:
    """Each pair's grades are dealt out anew to its variants. With two of them, that flips the sign of its gap.

    Pairs that share a cue are dealt alike, which keeps its quirk. A few such clusters would often fall back into
    place, so their own gap is taken out first.
    """

    def __init__(self, data: PairedCell) -> None:
        self._data, self.cell, self.margin = data, data.cell, data.thresholds.margin
        self._cued = [name for name in data.cued if self._test(data.means, name) is not None]
        self.counts = [True] * len(self._cued)
        self.cost = data.means.size + _OVERHEAD
        self.draws = f"task {data.task.name}", data.means.size
        self._leaders, means = np.arange(len(data.means)), data.means
        cues = min((data.task.cues[name] for name in self._cued), key=lambda each: each.count, default=None)
        if cues and cues.labels:
            rows = np.flatnonzero(np.isin(data.task.items, cues.items))
            self._leaders[rows] = rows[np.unique(cues.labels[0], return_index=True)[1]][[*cues.labels[0]]]
        units, own = len(set(self._leaders)), np.array([_mean(deltas) for deltas in (means - means[:, :1]).T])
        self._rest = (means - own) * np.sqrt(units / max(units - 1, 1))
        self._null = self._rest if units < len(means) else means

    def shuffled(self, draws: Floats) -> list[float | None]:
        means = self._dealt(self._null, draws)
        return [self._test(means, name) for name in self._cued]

    def planted(self, draws: Floats, which: int) -> list[float | None]:
        rest, name = self._dealt(self._rest, draws), self._cued[which]
        compared = self._data.comparison(name)
        gap = self.margin / compared.reach * np.isin(self._data.task.variants, compared.sides[0])
        return [self._test(rest + multiple * gap, name) for multiple in MULTIPLES]

    def _dealt(self, means: Floats, draws: Floats) -> Floats:
        dealt = means.copy()
        for row, order in zip(dealt, draws.reshape(means.shape)[self._leaders], strict=True):
            seen = np.flatnonzero(~np.isnan(row))
            row[seen] = row[seen[np.argsort(order[seen])]]
        return dealt

    def _test(self, means: Floats, variant: str) -> float | None:
        return paired_test(self._data, variant, means)[0].p_deciding


def _mean(values: Floats) -> float:
    return float(np.nansum(values) / max(1, np.isfinite(values).sum()))


@dataclass
class _Tally:
    """For each shuffle: whether there was an alarm, and for each planted gap whether it was found."""

    comparisons: int = 0
    alarms: list[bool] = field(default_factory=list)
    found: list[list[bool]] = field(default_factory=list)
    headlined: list[list[bool]] = field(default_factory=list)


@one_thread()
def self_check(study: Study, settings: Shuffling, *, tick: Callable[[], object] = bool) -> list[SelfCheck]:
    """The audit's row, its families' and its cells'; none if it tested nothing. `tick` is called at every cell."""
    compared = (data for data in study.cells() if data.judged)
    rates = (rate for each in study.paired_cells if each.leads for rate in each.rates if rate.misses_grades)
    paired = [*study.paired_cells, *rates]
    tests: list[_Crossed | _Paired] = [*map(_Crossed, compared), *map(_Paired, paired)]
    if not (tests := [test for test in tests if test.counts]):
        return []
    tallies = [_Tally(len(test.counts)) for test in tests]
    crossed = [test for test in tests if isinstance(test, _Crossed) and test.interactions]
    sizes, in_text = Counter[tuple[bool, bool]](), {test: is_text(test.cell, study.text_tasks) for test in tests}
    for test in tests:
        sizes[in_text[test], False] += len(test.counts)
    for test in crossed:
        sizes[in_text[test], True] += test.interactions
    alphas = {(_SCOPES[each.text], each.interactions): ALPHA * each.share for each in shares(sizes)}
    families = {scope: _Tally(sizes[text, False]) for text, scope in _SCOPES.items() if sizes[text, False]}
    whole = _Tally(sum(family.comparisons for family in families.values()))
    affordable = _BUDGET // sum(test.cost for test in tests)
    rng = np.random.default_rng(settings.seed)
    for _ in range(settings.shuffles or min(MOST_SHUFFLES, max(FEWEST_SHUFFLES, affordable))):
        # Cells share the draws as they share profiles, so that they err together as the real ones would.
        draws = {name: rng.normal(size=size) for name, size in dict(test.draws for test in tests).items()}
        in_family: dict[_Scope, list[tuple[float | None, bool]]] = {scope: [] for scope in families}
        for test, tally in zip(tests, tallies, strict=True):
            tick()
            scope, ours = _SCOPES[in_text[test]], draws[test.draws[0]]
            tested = list(zip(test.shuffled(ours), test.counts, strict=True))
            in_family[scope] += tested
            tally.alarms.append(_fires(tested, ALPHA))
            if test.cell.metric not in RATES and any(test.counts):
                planted = test.planted(ours, rng.choice(np.flatnonzero(test.counts)))
                # With one true gap among many, Holm's correction of it is Bonferroni's.
                tally.found.append([_passes(p, ALPHA / tally.comparisons) for p in planted])
                headlined = [_passes(p, alphas[scope, False] / families[scope].comparisons) for p in planted]
                for each in (tally, families[scope], whole):
                    each.headlined.append(headlined)
        interacting = {
            _SCOPES[in_text[test]]
            for test in crossed
            if test.interacts(draws[test.draws[0]], alphas[_SCOPES[in_text[test]], True] / sizes[in_text[test], True])
        }
        for scope, tested in in_family.items():
            families[scope].alarms.append(scope in interacting or _fires(tested, alphas[scope, False]))
        whole.alarms.append(any(family.alarms[-1] for family in families.values()))
    return [
        _row("audit", whole),
        *(
            _row(scope, family, promised=ALPHA / len(families))
            for scope, family in families.items()
            if len(families) > 1
        ),
        *(
            replace(_row("cell", tally), **vars(test.cell), margin=test.margin)
            for test, tally in zip(tests, tallies, strict=True)
        ),
    ]


def _fires(tested: Sequence[tuple[float | None, bool]], alpha: float) -> bool:
    """An accepted adaptation is corrected for, but raises no alarm."""
    adjusted = holm([p for p, _ in tested])
    return any(_passes(p, alpha) for p in compress(adjusted, (counts for _, counts in tested)))


def _passes(p: float | None, alpha: float) -> bool:
    return p is not None and p < alpha


def _row(scope: _Scope, tally: _Tally, *, promised: float = ALPHA) -> SelfCheck:
    n, alarms = len(tally.alarms), sum(tally.alarms)
    own, headline = (np.mean(each, axis=0).tolist() if each else [None] * 3 for each in (tally.found, tally.headlined))
    low, high = proportion_confint(alarms, n, ALPHA, method="beta")
    return SelfCheck(
        scope=scope,
        comparisons=tally.comparisons,
        shuffles=n,
        false_alarms=alarms,
        rate=alarms / n,
        ci_low=float(low),
        ci_high=float(high),
        promised=promised,
        power_1=own[0],
        power_2=own[1],
        power_3=own[2],
        headline_power_1=headline[0],
        headline_power_2=headline[1],
        headline_power_3=headline[2],
    )
