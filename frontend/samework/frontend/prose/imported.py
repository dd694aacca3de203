"""What the pages say of an audit whose responses were collected elsewhere."""

from samework.domain.text import listed
from samework.store.report_protocol import Report


def import_notes(report: Report) -> list[str]:
    """For the top of every page. An audit that Samework ran has none."""
    plan = report.plan
    if not plan.imported:
        return []
    notes = [
        f"These responses were imported from {plan.imported}. Samework did not make the calls, so it can’t vouch that "
        "only the student changed between prompts, or that no response was left out."
    ]
    if single := [name for name, items in report.item_sets.items() if len(items.items) == 1]:
        which = "Every row is taken" if len(single) == len(plan.tasks) else f"In {listed(single)}, every row is taken"
        notes.append(
            f"{which} to be about one item. A gap on one piece of work may be a quirk of that piece, and neither a "
            "gap nor the lack of one says anything of other work."
        )
    return notes
