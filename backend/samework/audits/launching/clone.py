"""Cloning: the spec that runs an audit again."""

from typing import Any

from samework.audits.bundles.guards import spec_to_clone
from samework.audits.library.loading import is_file
from samework.domain.enums import PLACEBO_OF
from samework.domain.errors import InputError
from samework.domain.library import UPLOADED
from samework.domain.plan import AuditRecord


def cloned_spec(audit: AuditRecord) -> dict[str, Any]:
    """Files may have changed or gone, so the audit's own frozen samples stand in for them."""
    if audit.plan.imported:
        raise InputError("The audit's responses were imported, so there is nothing to run again.")
    data = spec_to_clone(audit)
    # A name that was made from the models would be false once the clone has others, so launch makes it anew.
    data["name"] = f"{audit.name} (copy)" if data.get("name") else None
    for task, planned in zip(data["tasks"], audit.plan.tasks, strict=True):
        if is_file(task.get("items")):
            task["items"] = UPLOADED + planned.items
            for applied in ("sample", "stratify", "attributes", "cues", "cue_set", "variants"):
                task.pop(applied, None)
    if not audit.plan.crossed_tasks:
        data.pop("profiles", None)
    elif is_file(data["profiles"].get("source")):
        data["profiles"] = {"source": UPLOADED + audit.plan.panel}
    # Left unsaid, norms would be the last that were added, and an audit from before placebos would gain them.
    if audit.plan.norms or is_file(data.get("norms")):
        data["norms"] = audit.plan.norms and UPLOADED + audit.plan.norms
    if audit.plan.crossed_tasks and not set(audit.plan.conditions) & set(PLACEBO_OF.values()):
        data["placebos"] = 0
    if data.pop("fresh", False):
        data["first_draw"] = audit.plan.first_draw
    if audit.budget is not None:
        data["budget"] = {"usd": audit.budget}
    return data
