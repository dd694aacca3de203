"""Checking which of an audit's text metrics can run here."""

import os
import re
from dataclasses import replace

from samework.design.audit import Design
from samework.domain.errors import InputError
from samework.domain.metric_info import TextModels
from samework.domain.notices import Notices
from samework.domain.spec_tasks import TextTask
from samework.domain.topics import TopicSettings
from samework.metrics import METRICS, obstacle
from samework.store.database import Database

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def with_runnable_metrics(db: Database, design: Design, *, has_norms: bool, online: bool) -> Design:
    """A metric that was asked for and can't run is an error. One that is only a default is left out, with a warning.

    `online` also has their models looked for, which takes a moment.
    """
    analysed = (task.plan for task in design.tasks if task.plan.is_text and not task.plan.type.prepares)
    wanted = dict.fromkeys(metric for task in analysed for metric in task.metrics)
    obstacles = {
        metric: reason
        for metric in wanted
        if metric in METRICS
        and (
            reason := metric_obstacle(
                db, metric, design.spec.text_models, has_norms=has_norms, online=online, language=design.spec.language
            )
        )
    }
    for position, asked in enumerate(design.spec.tasks):
        for metric in (asked.metrics or ()) if isinstance(asked, TextTask) else ():
            if metric in obstacles:
                raise InputError(obstacles[metric], field=f"tasks[{position}].metrics")
        for name, outcome in asked.outcomes.items():
            if outcome.of in obstacles:
                raise InputError(obstacles[outcome.of], field=f"tasks[{position}].outcomes.{name}.of")
    tasks = tuple(
        replace(task, plan=replace(task.plan, metrics=tuple(m for m in task.plan.metrics if m not in obstacles)))
        for task in design.tasks
    )
    for position, task in enumerate(tasks):
        if not task.plan.metrics:
            message = f"nothing is left to measure. {' '.join(obstacles.values())}"
            raise InputError(message, field=f"tasks[{position}].metrics")
    notices = [Notices.WITHOUT_METRIC(metric=METRICS[m].label.lower(), reason=why) for m, why in obstacles.items()]
    return replace(design, tasks=tasks, notices=(*design.notices, *notices))


def metric_obstacle(
    db: Database, metric: str, models: TextModels, *, has_norms: bool, online: bool, language: str
) -> str | None:
    # With a broker the measuring is done elsewhere, by workers that may have what this machine lacks.
    return obstacle(
        metric,
        models=models,
        has_norms=has_norms,
        check_extra=not db.settings.broker_url,
        online=online,
        language=language,
    )


def is_hub_name(model: str) -> bool:
    """A name such as models/mine is a folder wherever there is one."""
    return bool(_HUB_NAME.fullmatch(model)) and not os.path.isdir(model)


def refuse_model_folders(models: TextModels, topics: TopicSettings) -> None:
    """A spec that came over HTTP may name nothing on this machine's disk."""
    named = {f"text_models.{field}": name for field, name in models} | {"topics.model": topics.model}
    for field, name in named.items():
        if not is_hub_name(name):
            raise InputError("a folder is not accepted over HTTP; give a model's name on Hugging Face.", field=field)
