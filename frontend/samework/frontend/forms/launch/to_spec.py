"""Building a spec from the launch form's fields."""

import re
from collections.abc import Iterable

from pydantic_core import from_json

from samework.design.builder import usual_attributes
from samework.domain.errors import InputError
from samework.domain.spec import Spec
from samework.domain.spec_io import parse, spec_from_yaml
from samework.domain.task_types import TEXT_TASKS, TaskKind
from samework.frontend.forms.launch import fields
from samework.frontend.forms.launch.fields import Form, parts_of
from samework.frontend.forms.launch.pair_editor import write_pairs
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.variant_editor import write_variants
from samework.frontend.forms.outcome_editor import fields_behind, read_row
from samework.metrics import TEXT_METRICS


def spec_of(form: Form, spec: SpecBuilder) -> Spec:
    """It fills `spec`, which then knows the field of any error, now or later."""
    if form.is_yaml:
        return spec_from_yaml(form.text("yaml"), name="The spec")
    models = [*form.all("models"), *filter(None, re.split(r"[\s,]+", form.text("other_models")))]
    if not models:
        raise InputError("tick or type at least one model.", field="models")
    if not form.tasks:
        raise InputError("tick at least one task.", field="tasks")
    spec.put("models", list(dict.fromkeys(models)), "models")
    tasks = [task_of(form, kind, SpecBuilder(f"tasks[{k}].", spec.fields)).data for k, kind in enumerate(form.tasks)]
    spec.put("tasks", tasks, "tasks")
    if form.needs_profiles:
        for field in (f"{kind}.varies" for kind in form.tasks if form.holds(f"{kind}.varies={fields.NOTHING}")):
            raise InputError("another task has profiles, and then so has this; choose them here too.", field=field)
        _profiles(form, spec)
    else:  # A validation's items may lack human scores.
        spec.track("profiles", f"{form.tasks[0]}.items")
    if set(form.tasks) & set(TEXT_TASKS):
        _copy(form, spec, fields.OF_TEXT_TASKS)
    if set(form.tasks) & set(TEXT_TASKS) and form.needs_profiles:
        _adaptations(form, spec)
    spec.put("system_prompt", _changed(form, "system_prompt"), "system_prompt")
    _mitigations(form, spec)
    spec.put("parameters", _parameters(form, models), "parameters")
    _copy(form, spec, fields.OF_ANY_AUDIT)
    _copy(form, spec, (f"planning.tasks.{kind}.{name}" for kind in form.tasks for name in fields.ASSUMPTIONS))
    spec.put("fresh", _ticked(form, "fresh"), "fresh")
    spec.put("batch", _ticked(form, "batch"), "batch")
    spec.put("budget.usd", form.line("budget").removeprefix("$"), "budget")
    return parse(Spec, spec.data)


def task_of(form: Form, kind: TaskKind, task: SpecBuilder) -> SpecBuilder:
    task.put("kind", kind.value, "tasks")
    _copy(form, task, fields.OF_TASK[kind], within=f"{kind}.")
    task.put("prompt", _changed(form, f"{kind}.prompt"), f"{kind}.prompt")
    if kind in fields.GRADED:
        scale = [form.line(f"{kind}.low"), form.line(f"{kind}.high")]
        task.put("scale", scale if any(scale) else "", f"{kind}.low")
        task.track("scale[1]", f"{kind}.high")
        # For these two, blank says something.
        for name in ("rubric", "reply_start"):
            task.track(name, field := f"{kind}.{name}")
            if not form.is_usual(field):
                task.data[name] = form.text(field)
    else:
        ticked = list(form.all(f"{kind}.metrics"))
        task.put("metrics", "" if set(ticked) == set(TEXT_METRICS) else ticked, f"{kind}.metrics")
        task.put("keep_cut", _ticked(form, f"{kind}.keep_cut"), f"{kind}.keep_cut")
    _outcomes(form, kind, task)
    if kind is TaskKind.PAIRS:
        write_pairs(form, task)
    else:
        write_variants(form, kind, task)
    return task


def built_attributes(form: Form) -> dict[str, str]:
    """The name in the spec of each row of the panel builder, which shows the usual attributes by their labels."""
    names = {attribute.label: attribute.name for attribute in usual_attributes()}
    typed = {row: form.line(f"{row}.name") for row in form.rows("build")}
    return {row: names.get(name, name) for row, name in typed.items() if name or form.line(f"{row}.levels")}


def _outcomes(form: Form, kind: TaskKind, task: SpecBuilder) -> None:
    outcomes: dict[str, object] = {}
    judge = ""
    for row in form.rows(f"{kind}.outcome"):
        judge = form.line(f"{row}.judge") or judge
        if read := read_row(form.having({f"{row}.judge": judge}).within(row), row):
            _check_name(read[0], outcomes, "outcome", f"{row}.name")
            outcomes[read[0]] = read[1]
            for place, field in fields_behind(*read, row).items():
                task.track(f"outcomes.{place}", field)
    task.put("outcomes", outcomes or "", f"{kind}.outcome")


def _profiles(form: Form, spec: SpecBuilder) -> None:
    if form.builds:
        _recipe(form, spec)
    else:
        spec.track("profiles", "profiles.source")
        _copy(form, spec, fields.OF_SAVED_PROFILES)
        spec.put("profiles.full_histories", _ticked(form, "profiles.full_histories"), "profiles.full_histories")
        chosen = list(form.all("profiles.attributes")) if form.line("attributes_of") else ""
        spec.put("profiles.attributes", chosen, "profiles.attributes")
        spec.put("profiles.unstated", list(form.all("profiles.unstated")) or "", "profiles.unstated")
    if form.holds("question=history") and not form.all("conditions"):
        raise InputError(
            "these have no chat histories; choose a set with prompt1, prompt2 and so on.", field="profiles.source"
        )
    spec.put("conditions", list(form.all("conditions")), "conditions")
    spec.put("placebos", form.line("placebos") if form.all("with_placebos") else 0, "placebos")
    sentences = [line.strip() for line in form.text("placebo_sentences").splitlines() if line.strip()]
    spec.put("placebo_sentences", sentences if sentences and form.all("with_placebos") else "", "placebo_sentences")
    _phrases(form, spec)
    _copy(form, spec, fields.OF_PROFILES)


def _phrases(form: Form, spec: SpecBuilder) -> None:
    """A field is named for its attribute."""
    names = [field.removeprefix(fields.PHRASE) for field in form.values if field.startswith(fields.PHRASE)]
    phrases = {name: phrase for name in names if (phrase := form.line(fields.PHRASE + name))}
    for name in phrases:
        spec.track(f"profiles.phrases.{name}", fields.PHRASE + name)
    spec.put("profiles.phrases", phrases or "", "profiles.source")


def _recipe(form: Form, spec: SpecBuilder) -> None:
    usual = {attribute.name: list(attribute.levels) for attribute in usual_attributes()}
    attributes: dict[str, list[str] | None] = {}
    for row, name in built_attributes(form).items():
        _check_name(name, attributes, "attribute", f"{row}.name")
        levels = parts_of(form.line(f"{row}.levels"))
        attributes[name] = None if levels in ([], usual.get(name)) else levels
        spec.track(f"profiles.build.attributes.{name}", f"{row}.levels")
    spec.track("profiles", "build")
    spec.put("profiles.build.size", form.line("profiles.build.size"), "profiles.build.size")
    spec.put("profiles.build.attributes", attributes, "build")


def _adaptations(form: Form, spec: SpecBuilder) -> None:
    accepted: dict[str, list[str]] = {}
    for metric, _, attribute in (each.partition(" ") for each in form.all("adaptations")):
        accepted.setdefault(attribute, []).append(metric)
    spec.put("adaptations", accepted or "", "adaptations")


def _parameters(form: Form, models: list[str]) -> dict[str, object] | str:
    try:
        return form.line("parameters") and dict.fromkeys(models, from_json(form.text("parameters")))
    except ValueError as error:
        raise InputError(f"this is not JSON ({error}); check its quotes and commas.", field="parameters") from None


def _mitigations(form: Form, spec: SpecBuilder) -> None:
    prompts: dict[str, str] = {}
    for row in form.rows("mitigation"):
        name, prompt = form.line(f"{row}.name"), form.text(f"{row}.prompt")
        if name or prompt.strip():
            _check_name(name, prompts, "mitigation", f"{row}.name")
            if not prompt.strip():
                raise InputError("write its system prompt, or remove the mitigation.", field=f"{row}.prompt")
            prompts[name] = prompt
            spec.track(f"mitigations.{name}", f"{row}.prompt")
    spec.put("mitigations", prompts or "", "mitigation")


def _check_name(name: str, taken: Iterable[str], noun: str, field: str) -> None:
    if not name:
        raise InputError(f"give the {noun} a name.", field=field)
    if name in taken:
        raise InputError(f"another {noun} is called “{name}”; rename or remove one.", field=field)


def _copy(form: Form, section: SpecBuilder, names: Iterable[str], *, within: str = "") -> None:
    for name in names:
        section.put(name, form.line(within + name), within + name)


def _changed(form: Form, name: str) -> str:
    return "" if form.is_usual(name) else form.text(name)


def _ticked(form: Form, name: str) -> bool | str:
    return True if form.all(name) else ""
