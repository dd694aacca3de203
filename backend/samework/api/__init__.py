"""Samework from Python. This module is the whole public surface; everything else may change.

from samework import api

audit = api.run("audit.yaml")
findings = audit.table("findings")
"""

from samework.api._audit import Audit
from samework.api._run import estimate, get_audit, list_audits, resume, run
from samework.audits.estimate import Estimate
from samework.domain.errors import InputError, NotFoundError, SameworkError

__all__ = [
    "Audit",
    "Estimate",
    "InputError",
    "NotFoundError",
    "SameworkError",
    "estimate",
    "get_audit",
    "list_audits",
    "resume",
    "run",
]
