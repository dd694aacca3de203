"""A spec that runs an audit again."""

from copy import deepcopy
from typing import Any

from samework.audits.sources import STARTER, UPLOADED
from samework.domain.plan import AuditRecord


def cloned_spec(audit: AuditRecord) -> dict[str, Any]:
    """Files may have changed or gone, so the audit's own frozen samples stand in for them."""
    data = deepcopy(audit.spec)
    data["name"] = f"{audit.name} (copy)"
    for task, planned in zip(data["tasks"], audit.plan.tasks, strict=True):
        if not task["items"].startswith((STARTER, UPLOADED)):
            task["items"] = UPLOADED + planned.items
            task.pop("sample", None)
    if not data["profiles"]["source"].startswith((STARTER, UPLOADED)):
        data["profiles"] = {"source": UPLOADED + audit.plan.panel}
    if data.pop("fresh", False):
        data["first_draw"] = audit.plan.first_draw
    if audit.budget is not None:
        data["budget"] = {"usd": audit.budget}
    return data
