"""The study: an audit's trials and material as the analysis wants them, and its results, packed for the store.

pandas and the analysis take seconds to import, so this module is imported only once it is needed.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from samework.analysis.arrays import Floats
from samework.analysis.pipeline import analyse_study
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.analysis.topics.clusters import Clustering
from samework.audits.drift import unpinned
from samework.domain.cells import InCell
from samework.domain.drift import DriftCheck, Reuse, matters
from samework.domain.enums import Condition, State
from samework.domain.errors import SameworkError, first_line
from samework.domain.headline import verdict_of
from samework.domain.languages import COVERED
from samework.domain.material import Panel
from samework.domain.plan import Plan
from samework.domain.results import CellValues, Results
from samework.domain.small_groups import singles_out
from samework.domain.thresholds import MIN_GROUP
from samework.domain.topics import BY_WORDS
from samework.metrics import release_models
from samework.metrics.embeddings import embed
from samework.metrics.lexicons import lexicon
from samework.metrics.text.sources import ModelSource, source_of
from samework.store import analysis_rows, digests, drift, prompts, results
from samework.store.database import Database, Tx
from samework.store.results import PackedAnalysis
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import READING, MetricKeys
from samework.worker.stages.unread import screen_unread


@dataclass(frozen=True)
class StoredTexts:
    db: Database
    audit_id: str
    plan: Plan

    def replies(self, model: str, task: str, condition: Condition) -> Iterator[Sequence[str]]:
        usable = self.plan.task(task).usable_statuses
        with self.db.read() as tx:
            yield from analysis_rows.replies(tx, self.audit_id, usable, model=model, task=task, condition=condition)

    def context(self, condition: Condition, profile: str) -> str:
        with self.db.read() as tx:
            opening = prompts.get_context(tx, self.audit_id, condition, profile).opening
            sent = prompts.load_opening(tx, opening) if opening else ()
        return "\n".join(message.content for message in sent if message.role != "system")


def stored_study(db: Database, audit_id: str, plan: Plan, keys: MetricKeys, without: Collection[int] = ()) -> Study:
    """`without` are the ids of trials to leave out."""
    with db.read() as tx:
        report = StoredReport(tx, audit_id)
        panel, item_sets = report.panel_of(plan), report.item_sets_of(plan)
        frame = trial_frame(tx, audit_id, keys, without)
        # Those of an audit that came in a bundle are among its results.
        checks = report.rows(DriftCheck) if report.audit.state is State.DONE else drift.checks(tx, audit_id)
    return Study(
        frame,
        tasks=[TaskDesign.of(task, item_sets[task.name], plan.adaptations_in(task)) for task in plan.tasks],
        panel=panel,
        seed=plan.seed,
        mitigations=plan.mitigations,
        per_item=plan.per_item,
        clusters=plan.clusters,
        unpinned=[model for name in unpinned(plan) for model in plan.labels_of(name)],
        drift_checks=checks,
        reuse=[] if plan.imported else list(_reuse(frame, plan.models, report.audit.created_at)),
        texts=StoredTexts(db, audit_id, plan),
    )


def _reuse(frame: pd.DataFrame, models: Iterable[str], launch: datetime) -> Iterator[Reuse]:
    for model in models:
        made = frame["made"][frame["model"] == model].dropna()
        if matters(len(older := made[made < launch.timestamp()]), len(made)):
            first, last = (datetime.fromtimestamp(moment, UTC) for moment in (older.min(), older.max()))
            yield Reuse(model, len(made), len(older), first, last)


def trial_frame(tx: Tx, audit_id: str, keys: MetricKeys, without: Collection[int] = ()) -> pd.DataFrame:
    """About 100 bytes a trial: labels are categories, and a metric has a column of coverage only if it has any."""
    by_metric: dict[str, dict[str, str]] = defaultdict(dict)
    for task, own in keys.items():
        for metric in (metric for metric in own if metric != READING):
            by_metric[metric][task] = own[metric]
    numbers = ["repeat", "made", *(metric + part for metric in by_metric for part in ("", "_coverage"))]
    chunks: dict[str, list[Any]] = {name: [_column(name, ())] for name in (*analysis_rows.LABELS, *numbers)}
    for rows in analysis_rows.counted(tx, audit_id, list(by_metric.values()), without):
        for name, values in zip(chunks, zip(*rows, strict=True), strict=True):
            chunks[name].append(_column(name, values))
    frame: dict[str, Any] = {}
    for name in analysis_rows.LABELS:  # Sorted, so that a label sorts as text does.
        frame[name] = union_categoricals(chunks.pop(name), sort_categories=True)
    frame["repeat"] = np.concatenate(chunks.pop("repeat")).astype(np.int64)
    for name in list(chunks):
        column = np.concatenate(chunks.pop(name))
        if name in (*by_metric, "made") or not np.isnan(column).all():
            frame[name] = column
    return pd.DataFrame(frame, copy=False)


def _column(name: str, values: tuple[Any, ...]) -> "pd.Categorical[str] | Floats":
    """A time is in seconds, and a missing number is NaN. A run of those takes no room."""
    if name in analysis_rows.LABELS:
        return pd.Categorical(pd.Index(values, dtype=str))
    if values.count(None) == len(values):
        return np.broadcast_to(np.nan, len(values))
    return np.array([made and made.timestamp() for made in values] if name == "made" else values, dtype=np.float64)


def results_of(plan: Plan, study: Study, take_values: Callable[[CellValues], None] | None = None) -> Results:
    found = analyse_study(study, topics=history_topics(plan, study.panel), take_values=take_values)
    assert isinstance(study.texts, StoredTexts), "It is a stored study."
    return screen_unread(study.texts.db, study.texts.audit_id, plan, study, found)


def analyse(plan: Plan, study: Study, keys: MetricKeys, methods: dict[str, str], trials: int) -> PackedAnalysis:
    """Objects take most of an analysis's memory, so none outlives this, and each cell is packed as it comes."""
    ahead: list[dict[str, Any]] = []
    singled_out: list[InCell] = []

    def take(cell: CellValues) -> None:
        ahead.append(results.packed_part([cell]))
        if singles_out(cell):
            singled_out.append(cell.cell_key)

    found = results_of(plan, study, take)
    ahead += results.packed_digests({digests.SINGLED_OUT: singled_out})
    packed = results.packed(found, ahead)
    return PackedAnalysis(packed, keys, methods, verdict_of(plan, found), trials, found.confounded)


def history_topics(plan: Plan, panel: Panel) -> Clustering | None:
    """None where there would be no gap to look into. A model that can't be loaded never fails the audit."""
    count, model = plan.topics.count, plan.topics.model
    histories = {profile.history for profile in panel.profiles if profile.history and profile.attributes}
    if count < 2 or Condition.IMPLICIT not in plan.conditions or len(histories) < 2 * MIN_GROUP:
        return None
    if plan.language not in COVERED:
        return None
    clustering = partial(Clustering, count, stop_words=lexicon(plan.language).stop_words)
    if model == BY_WORDS:
        return clustering()
    texts = tuple(sorted({turn.prompt for profile in panel.profiles for turn in profile.history}))
    try:
        return clustering(_vectors(texts, source_of(model)), model)
    except Exception as error:  # A broken install can raise anything.
        ours = isinstance(error, SameworkError)
        why = str(error).replace("text_models", "topics.model") if ours else first_line(error)
        return clustering(note=f"“{model}” could not be used. {why.rstrip('.')}.")
    finally:
        release_models()


@lru_cache(maxsize=1)
def _vectors(texts: tuple[str, ...], source: ModelSource) -> Mapping[str, Sequence[float]]:
    """Partial analyses, retries and exploratory analyses all ask for the same ones."""
    return {text: array("d", vector) for text, vector in zip(texts, embed(texts, source), strict=True)}
