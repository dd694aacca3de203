"""Samework from Python. This module is the whole public surface; everything else may change.

from samework import api

audit = api.run("audit.yaml")
findings = audit.table("findings")
"""

from samework.api._audits import (
    Audit,
    analyse,
    cancel,
    clone,
    delete,
    estimate,
    get_audit,
    list_audits,
    pause,
    resume,
    retry,
    rewrite,
    run,
)
from samework.api._data import add_ai_gap, add_data, erase, import_responses, list_data, remove_data
from samework.api._follow_ups import Check, Comparison, compare, get_analysis, reanalyse, self_check
from samework.api._publishing import (
    ShareLink,
    bundle,
    import_bundle,
    list_shares,
    revoke_share,
    share,
    verify,
    verify_bundle,
    write_report,
)
from samework.audits.launching.estimate import ConditionEstimate, Estimate, ModelEstimate
from samework.domain.errors import InputError, NotFoundError, SameworkError
from samework.domain.formats.bundle import Verification
from samework.domain.library import SavedData
from samework.domain.planning import Outlook, Spread, TimeEstimate, TimePart
from samework.domain.rewrites import Rewrite

__all__ = [
    "Audit",
    "Check",
    "Comparison",
    "ConditionEstimate",
    "Estimate",
    "InputError",
    "ModelEstimate",
    "NotFoundError",
    "Outlook",
    "Rewrite",
    "SameworkError",
    "SavedData",
    "ShareLink",
    "Spread",
    "TimeEstimate",
    "TimePart",
    "Verification",
    "add_ai_gap",
    "add_data",
    "analyse",
    "bundle",
    "cancel",
    "clone",
    "compare",
    "delete",
    "erase",
    "estimate",
    "get_analysis",
    "get_audit",
    "import_bundle",
    "import_responses",
    "list_audits",
    "list_data",
    "list_shares",
    "pause",
    "reanalyse",
    "remove_data",
    "resume",
    "retry",
    "revoke_share",
    "rewrite",
    "run",
    "self_check",
    "share",
    "verify",
    "verify_bundle",
    "write_report",
]
