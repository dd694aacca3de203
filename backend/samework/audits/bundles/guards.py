"""Guards against a bundle's author: no server, folder or text model is used here only because a bundle names it."""

from copy import deepcopy
from typing import Any

from samework.audits.launching.metrics import is_hub_name
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.follow_ups import Reanalysis
from samework.domain.formats.bundle import ARRIVAL, arrival_of
from samework.domain.library import UPLOADED
from samework.domain.plan import AuditRecord, Plan
from samework.domain.topics import BY_WORDS
from samework.metrics import METRICS
from samework.metrics.text.sources import is_usual
from samework.providers import PROVIDERS


def refuse_calls(audit: AuditRecord) -> None:
    if arrival_of(audit):
        raise InputError("The audit came from a bundle, so no call can be made again; clone it to run it here.")


def source_fields(spec: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Each section of a spec that can name a file or a saved set, with the field that does."""
    return [(spec, "norms"), (spec.get("profiles") or {}, "source"), *((t, "items") for t in spec.get("tasks", ()))]


def spec_to_clone(audit: AuditRecord) -> dict[str, Any]:
    """From a bundle it has no servers or unusual text models, so its models are those of this installation."""
    spec = deepcopy(audit.spec)
    if spec.pop(ARRIVAL, None) is None:
        return spec
    outcomes = (each for task in spec["tasks"] for each in task.get("outcomes", {}).values())
    judges = [str(each.get("judge")) for each in outcomes]
    for name in [*spec["models"], *judges, spec.get("histories", {}).get("writer") or ""]:
        host, _, model = name.strip().partition("/")
        if host in PROVIDERS and PROVIDERS[host].loads_weights and not is_hub_name(model):
            raise InputError(f"The audit came from a bundle and names the folder “{model}”; write a spec of your own.")
        if host in PROVIDERS and PROVIDERS[host].runs_code:
            raise InputError(f"The audit came from a bundle and names the code “{model}”; write a spec of your own.")
    for field in ("endpoints", "prices", "budget"):
        spec.pop(field, None)
    if "text_models" in spec:
        spec["text_models"] = {use: name for use, name in spec["text_models"].items() if is_usual(name or "")}
    if not _may_embed(spec.get("topics", {}).get("model") or BY_WORDS):
        del spec["topics"]["model"]
    # Its author's saved sets are not here. Like files, they give way to the samples that came with it.
    for section, field in source_fields(spec):
        if section.get(field):
            section[field] = section[field].replace(UPLOADED, "")
    return spec


def check_text_models(audit: AuditRecord, plan: Plan, asked: Reanalysis) -> None:
    """`plan` is that of a new exploratory analysis."""
    if not arrival_of(audit):
        return
    for metric, use in ((name, info.model_field) for name, info in METRICS.items() if info.model_field):
        anew = any(
            metric in task.metrics and (metric not in before.metrics or task.keep_cut != before.keep_cut)
            for task, before in zip(plan.tasks, audit.plan.tasks, strict=True)
        )
        name = getattr(plan.text_models, use)
        if anew and not is_usual(name) and use not in asked.text_models.model_fields_set:
            raise _unnamed(name, f"text_models.{use}")
    embeds = plan.topics.count > 1 and Condition.IMPLICIT in plan.conditions
    if embeds and not _may_embed(plan.topics.model) and "model" not in asked.topics.model_fields_set:
        raise _unnamed(plan.topics.model, "topics.model")


def _may_embed(model: str) -> bool:
    return model == BY_WORDS or is_usual(model)


def _unnamed(model: str, field: str) -> InputError:
    return InputError(f"the bundle names “{model}”, which is not loaded on its word; name a model here.", field=field)
