"""The starter audit: the starter essays and profiles, on a model small enough for any laptop."""

from samework.audits.accounts.spending import launch_as
from samework.audits.control import resume
from samework.audits.launching.sources import prepare
from samework.domain.accounts import LOCAL, Viewer
from samework.domain.enums import State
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
        "tasks": [{"kind": "scoring", "items": "starter:essays"}],
        "profiles": {"source": "starter:profiles"},
        # Fewer than usual, which would nearly double a newcomer's wait.
        "placebos": 5,
        "noise_repeats": 2,
    },
)
_TELLS = ("name", "models", "tasks", "profiles")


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
    same = all(audit.spec.get(field) == spec_data(STARTER_SPEC)[field] for field in _TELLS)
    return same and audit.state is not State.CANCELLED
