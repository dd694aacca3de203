"""Filling the launch form from a spec, for clones and for leaving the YAML editor."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from samework.design.builder import usual_attributes
from samework.design.pairs.cues import cues_of
from samework.domain.enums import COMPARED
from samework.domain.errors import InputError
from samework.domain.spec import Profiles, Spec
from samework.domain.spec_tasks import PairsTask, TaskSpec, TextTask
from samework.domain.task_types import TaskKind
from samework.frontend.forms.launch import fields
from samework.frontend.forms.launch.fields import YES, Form, joined, typed, usual_wording
from samework.frontend.forms.launch.pair_editor import in_pairs, with_pairs
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import spec_of
from samework.frontend.forms.launch.variant_editor import with_variants
from samework.frontend.forms.outcome_editor import row_of
from samework.metrics import TEXT_METRICS

_NEED_PROFILES = ("profiles", "conditions", "placebos", "placebo_sentences", *fields.OF_PROFILES)
_NEED_TEXT_TASKS = ("adaptations", *fields.OF_TEXT_TASKS)


def form_of(spec: Spec) -> Form | None:
    """None if the spec says something that the fields can't. That is found by making a spec of them again."""
    if any(task.kind not in fields.OF_TASK for task in spec.tasks):
        return None
    form = _filled(spec)
    as_sent = Form.submitted((name, value) for name, values in form.values.items() for value in values)
    try:
        return form if _meaning(spec_of(as_sent, SpecBuilder())) == _meaning(spec) else None
    except InputError:
        return None


def _filled(spec: Spec) -> Form:
    data = spec.model_dump(mode="json", exclude_defaults=True)
    values: dict[str, str | Sequence[str]] = {
        **_found(data, (*fields.OF_ANY_AUDIT, *fields.OF_PROFILES, *fields.OF_SAVED_PROFILES, *fields.OF_TEXT_TASKS)),
        **_found(data, ("system_prompt", "profiles.build.size")),
        "models": spec.models,
        "tasks": [task.kind for task in spec.tasks],
        "conditions": spec.conditions or COMPARED,
        "with_placebos": _tick(spec.placebos),
        "placebos": typed(data.get("placebos") or None),
        "placebo_sentences": "\n".join(spec.placebo_sentences or ()),
        "adaptations": [f"{metric} {name}" for name, metrics in spec.adaptations.items() for metric in metrics],
        "fresh": _tick(spec.fresh),
        "batch": _tick(spec.batch),
        "budget": typed(spec.budget and spec.budget.usd),
    }
    if parameters := spec.parameters.get(spec.models[0]):
        values["parameters"] = json.dumps(parameters, ensure_ascii=False)
    for k, (name, prompt) in enumerate(spec.mitigations.items(), 1):
        values |= {f"mitigation.{k}.name": name, f"mitigation.{k}.prompt": prompt}
    form = Form.usual().having(values)
    for task in spec.tasks:
        assumed = {f"planning.tasks.{task.kind}.{name}": typed(sd) for name, sd in _assumed(spec, task).items()}
        form = _with_task(form, task).having(assumed)
    if spec.profiles:
        return _with_profiles(form, spec.profiles)
    form = form.having({f"{task.kind}.varies": fields.NOTHING for task in spec.tasks if not task.has_variants})
    return form.having({"question": "agreement"}) if spec.is_validation and form.tasks == [TaskKind.SCORING] else form


def _with_task(form: Form, task: TaskSpec) -> Form:
    names = (*fields.OF_TASK[TaskKind(task.kind)], "prompt", "rubric", "reply_start")
    values: dict[str, str | Sequence[str]] = {**_found(task.model_dump(mode="json", exclude_defaults=True), names)}
    if isinstance(task, TextTask):
        values |= {"metrics": task.metrics or TEXT_METRICS, "keep_cut": _tick(task.keep_cut)}
    elif task.scale:
        values |= {"low": typed(task.scale[0]), "high": typed(task.scale[1])}
    for k, outcome in enumerate(task.outcomes.items(), 1):
        values |= {f"outcome.{k}.{name}": text for name, text in row_of(*outcome).items()}
    form = form.having({f"{task.kind}.{name}": value for name, value in values.items()})
    return with_pairs(form, task) if isinstance(task, PairsTask) else with_variants(form, task)


def _with_profiles(form: Form, profiles: Profiles) -> Form:
    form = form.having({fields.PHRASE + name: phrase for name, phrase in profiles.phrases.items()})
    if profiles.build is None:
        chosen = profiles.attributes or ()
        form = form.having({"profiles.full_histories": _tick(profiles.full_histories), "profiles.attributes": chosen})
        form = form.having({"profiles.unstated": profiles.unstated or ()})
        return form.having({"attributes_of": (profiles.source or "") if chosen else ""})
    usual, values = {each.name: each for each in usual_attributes()}, {"profiles.origin": "build"}
    for k, (name, levels) in enumerate(profiles.build.attributes.items(), 1):
        values[f"build.{k}.name"] = usual[name].label if name in usual else name
        values[f"build.{k}.levels"] = joined(levels or (usual[name].levels if name in usual else ()))
    return form.without_rows("build").having(values)


def _found(data: dict[str, Any], paths: Iterable[str]) -> dict[str, str]:
    found = {}
    for path in paths:
        value: Any = data
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        if value is not None:
            found[path] = typed(value)
    return found


def _tick(on: object) -> list[str]:
    return [YES] if on else []


def _assumed(spec: Spec, task: TaskSpec) -> dict[str, float]:
    """The form states assumptions for each task, since their units differ."""
    own = spec.planning.tasks.get(task.label)
    shared = spec.planning.model_dump(include=set(fields.ASSUMPTIONS), exclude_none=True)
    return shared | (own.model_dump(exclude_none=True) if own else {})


def _meaning(spec: Spec) -> dict[str, Any]:
    """The same for two specs that differ only in how they put things, or in settings that none of their tasks uses."""
    data = spec.model_dump()
    data |= {
        "tasks": {
            task.label: _task_meaning(task, spec.wording) | {"assumed": _assumed(spec, task)} for task in spec.tasks
        },
        "conditions": set(spec.conditions or COMPARED) & set(COMPARED),
        "system_prompt": spec.system_prompt or usual_wording(spec.wording)["system_prompt"],
        "planning": spec.planning.pilot,
    }
    if spec.profiles and spec.profiles.build:
        usual = {each.name: list(each.levels) for each in usual_attributes()}
        recipe = spec.profiles.build.attributes.items()
        data["profiles"]["build"]["attributes"] = [(name, levels or usual.get(name)) for name, levels in recipe]
    unused = (
        *(() if spec.profiles and any(not task.has_variants for task in spec.tasks) else _NEED_PROFILES),
        *(() if any(isinstance(task, TextTask) for task in spec.tasks) else _NEED_TEXT_TASKS),
    )
    return {name: value for name, value in data.items() if name not in {path.partition(".")[0] for path in unused}}


def _task_meaning(task: TaskSpec, language: str) -> dict[str, Any]:
    data, usual = task.model_dump(), usual_wording(language)
    data |= {name: usual[f"{task.kind}.{name}"] for name in ("prompt", "reply_start") if data.get(name, "") is None}
    data["order"] = [*(task.cues or ()), *task.columns]
    if isinstance(task, TextTask):
        data["metrics"] = set(task.metrics or TEXT_METRICS)
    if isinstance(task, PairsTask):
        rows = task.pairs or []
        implied = task.items == fields.WORKSHEETS and not (task.cues or task.cue_set)
        cued = task.model_copy(update={"cue_set": fields.WORKSHEET_CUES}) if implied else task
        data |= {
            "pairs": (in_pairs(rows), list(dict.fromkeys(row.variant for row in rows))),
            "cues": list(cues_of(cued, field="").items()),
            "cue_set": None,
            "order": None,
        }
    return data
