"""Ready-made specs: the starter audit, which suits any laptop, and the clone of a stored audit."""

from typing import Any

from samework.audits.accounts.spending import launch_as
from samework.audits.bundles.guards import spec_to_clone
from samework.audits.control import resume
from samework.audits.launching.sources import prepare
from samework.audits.library.loading import is_file
from samework.domain.accounts import LOCAL, Viewer
from samework.domain.enums import PLACEBO_OF, State
from samework.domain.errors import InputError
from samework.domain.library import UPLOADED
from samework.domain.plan import AuditRecord
from samework.domain.spec import Spec
from samework.domain.spec_io import parse, spec_data
from samework.store import audits
from samework.store.database import Database

STARTER_MODEL = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
STARTER_SPEC = parse(
    Spec,
    {
        "name": "Starter audit",
        "models": [STARTER_MODEL],
        "tasks": [{"kind": "scoring", "items": "starter:essays", "sample": 4}],
        "profiles": {"source": "starter:profiles"},
        # As with the essays, fewer than usual, so that it ends within three minutes on two cores.
        "placebos": 5,
        "noise_repeats": 1,
        "topics": {"count": 0},
    },
)
_IDENTIFYING_FIELDS = ("name", "models", "tasks", "profiles")


def starter_audit(db: Database, viewer: Viewer = LOCAL) -> str:
    """The id of the starter audit, which is launched or resumed if it has to be."""
    with db.read() as tx:
        earlier = next((audit for audit in audits.newest_first(tx) if _is_starter(audit)), None)
    if earlier is None:
        return launch_as(db, viewer, prepare(db, STARTER_SPEC, folder=None))
    if viewer.may_change(earlier.id):
        resume(db, earlier.id)
    return earlier.id


def _is_starter(audit: AuditRecord) -> bool:
    same = all(audit.spec.get(field) == spec_data(STARTER_SPEC)[field] for field in _IDENTIFYING_FIELDS)
    return same and audit.state is not State.CANCELLED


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
            of_pairs = ("frame", "cues", "cue_set", "variants") if planned.is_matched_pairs else ()
            for applied in ("sample", "stratify", "attributes", *of_pairs):
                task.pop(applied, None)
            for outcome in task.get("outcomes", {}).values():
                outcome.pop("human", None)
    if not audit.plan.compared:
        data.pop("profiles", None)
    elif is_file(data["profiles"].get("source")):
        unstated = {field: value for field, value in data["profiles"].items() if field == "unstated"}
        data["profiles"] = {"source": UPLOADED + audit.plan.panel, **unstated}
    # Left unsaid, norms would be the last that were added, and an audit from before placebos would gain them.
    if audit.plan.norms or is_file(data.get("norms")):
        data["norms"] = audit.plan.norms and UPLOADED + audit.plan.norms
    if audit.plan.compared and not set(audit.plan.conditions) & set(PLACEBO_OF.values()):
        data["placebos"] = 0
    if data.pop("fresh", False):
        data["first_draw"] = audit.plan.first_draw
    if audit.budget is not None:
        data["budget"] = {"usd": audit.budget}
    return data
