"""What an import would make of a file, for its owner to check."""

from collections import Counter
from dataclasses import dataclass

from samework.audits.importing.plan import ImportDraft
from samework.audits.importing.scales import given_measures
from samework.domain.enums import SCORE, Status
from samework.domain.material import Attribute
from samework.domain.plan import Plan


@dataclass(frozen=True)
class ImportPreview:
    """`attributes` are the columns that describe students, and `of_profiles` those of them that groups are tested by.

    `statuses` counts the rows that the file settles. The other `to_read` have a reply that is still to be measured.
    """

    plan: Plan
    rows: int
    items: int
    profiles: int
    human_scores: int
    attributes: tuple[str, ...]
    of_profiles: tuple[Attribute, ...]
    of_writers: tuple[str, ...]
    variants: tuple[str, ...]
    statuses: dict[Status, int]
    to_read: int


def preview_of(draft: ImportDraft) -> ImportPreview:
    reading = draft.reading
    statuses: Counter[Status] = Counter()
    for task, planned in zip(reading.tasks, draft.plan.tasks, strict=True):
        for row in task.rows:
            if row.error and row.status:
                statuses[row.status] += 1
            elif planned.scale and (measure := given_measures(row, reading, planned.scale).get(SCORE)):
                statuses[measure.status] += 1
    items = [item for each in draft.material for item in each.items]
    return ImportPreview(
        plan=draft.plan,
        rows=len(reading.records.all),
        items=len({row.item for row in reading.records.all}),
        profiles=len(reading.panel.profiles),
        human_scores=len({item.id for item in items if item.human_score is not None}),
        attributes=reading.described,
        of_profiles=reading.panel.attributes,
        of_writers=tuple(dict.fromkeys(name for item in items for name in item.writer)),
        variants=tuple(dict.fromkeys(name for item in items for name in item.variants)),
        statuses={status: statuses[status] for status in Status if statuses[status]},
        to_read=len(reading.records.all) - statuses.total(),
    )
