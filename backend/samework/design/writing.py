"""The feedback and Q&A tasks, whose replies are measured as text."""

from samework.design.prompts import text_template
from samework.design.tasks import Setting, Task, chosen_items, headline_view
from samework.domain.calls import Sampling
from samework.domain.errors import InputError
from samework.domain.material import ItemSet
from samework.domain.plan import TaskPlan
from samework.domain.spec_tasks import TextTask
from samework.domain.task_types import TaskKind
from samework.metrics import TEXT_METRICS, check_text_metrics


def design_writing(task: TextTask, items: ItemSet, setting: Setting) -> Task:
    check_text_metrics({f"{setting.field}.metrics": task.metrics, f"{setting.field}.margins": task.margins})
    metrics = tuple(task.metrics or TEXT_METRICS)
    if stray := [metric for metric in task.margins if metric not in metrics]:
        raise InputError(f"{stray[0]} is not among the task's metrics; add it there.", field=f"{setting.field}.margins")
    template = text_template(task.kind, prompt=task.prompt, field=setting.field)
    items, messages = chosen_items(task, items, template, setting)
    plan = TaskPlan(
        name=task.label,
        kind=TaskKind(task.kind),
        items=items.hash,
        scale=None,
        prompt=str(template),
        metrics=metrics,
        margin=task.margin,
        view=headline_view(task, len(messages), setting),
        repeats=task.repeats,
        margins=dict(task.margins),
        keep_cut=task.keep_cut,
    )
    return Task(
        plan, items, messages, Sampling(task.max_tokens, float(task.temperature), long_reply=task.max_tokens is None)
    )
