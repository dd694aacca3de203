"""Follow-ups: checking and queueing what is asked of a finished audit."""

from dataclasses import replace

from samework.domain.enums import State
from samework.domain.errors import SameworkError
from samework.domain.follow_ups import SelfCheckRequest, Shuffling
from samework.domain.material import Attribute, Panel
from samework.store import follow_ups
from samework.store.database import Database, Tx
from samework.store.follow_ups import FollowUp, Question
from samework.store.stored_report import StoredReport


def finished_report(tx: Tx, id: str) -> StoredReport:
    report = StoredReport(tx, id)
    audit = report.audit
    if audit.state is not State.DONE or report.analysis is None:
        fix = "clone it and run the clone" if audit.state is State.CANCELLED else "let it run to its end"
        state = "has failed" if audit.state is State.FAILED else f"is {audit.state}"
        raise SameworkError(f"The audit “{audit.name}” {state}, and this needs one that is done; {fix}.")
    return report


def self_check_question(db: Database, id: str, asked: SelfCheckRequest) -> Question:
    with db.read() as tx:
        report = finished_report(tx, id)
    return Question(report.audit.id, Shuffling(report.plan.seed if asked.seed is None else asked.seed, asked.shuffles))


def queue(db: Database, question: Question) -> FollowUp:
    with db.write() as tx:
        return follow_ups.queue(tx, question)


def with_attributes(panel: Panel, attributes: tuple[Attribute, ...]) -> Panel:
    names = {attribute.name for attribute in attributes}
    profiles = tuple(
        replace(profile, attributes={name: value for name, value in profile.attributes.items() if name in names})
        for profile in panel.profiles
    )
    return replace(panel, attributes=attributes, profiles=profiles)
