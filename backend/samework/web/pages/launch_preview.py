"""What the New audit page works out from its fields. No model is contacted."""

from dataclasses import dataclass

from samework.audits.launching.estimate import Estimate, design_notices, estimate
from samework.audits.launching.planning import panel_survey
from samework.audits.launching.planning_text import outlook_lines
from samework.audits.launching.sources import Draft, load_pairs
from samework.design.audit import Design
from samework.domain.durations import TimePart
from samework.domain.errors import InputError
from samework.domain.notices import Notices
from samework.domain.panels import PanelSurvey
from samework.domain.spec_io import as_yaml, parse, spec_data
from samework.domain.spec_tasks import PairsTask
from samework.domain.task_types import TaskKind
from samework.frontend.forms.launch.fields import Form
from samework.frontend.forms.launch.preview import (
    PairsShown,
    PowerSummary,
    Prompt,
    pairs_shown,
    power_summaries,
    prompts,
    slow_parts,
    smallest_gaps,
)
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import task_of
from samework.store.database import Database


@dataclass(frozen=True)
class Preview:
    """`prompts` is keyed by task. `outlook` says in full what `power_summaries` says in short.

    `warnings` lacks what the page says elsewhere.
    """

    design: Design
    estimate: Estimate
    smallest_gaps: str
    power_summaries: list[PowerSummary]
    outlook: list[str]
    survey: PanelSurvey | None
    prompts: dict[str, list[Prompt]]
    notes: list[str]
    spec: str
    slow: list[TimePart]
    warnings: list[str]


def preview_of(db: Database, draft: Draft, *, in_fields: bool) -> Preview:
    design, size = draft.design, estimate(db, draft)
    sets = [*(task.items for task in design.tasks), design.panel]
    untestable = not any(each.comparisons for each in size.conditions)
    codes = [Notices.WITHOUT_METRIC.name] * in_fields + [Notices.UNTESTABLE.name] * untestable
    said = {str(each) for each in design_notices(design) if each.code in codes}
    return Preview(
        design=design,
        estimate=size,
        smallest_gaps=smallest_gaps(size.outlook),
        power_summaries=power_summaries(size.outlook),
        outlook=outlook_lines(size.outlook),
        survey=panel_survey(design.panel) if design.panel.profiles else None,
        prompts={task.plan.name: prompts(design, task) for task in design.tasks},
        notes=list(dict.fromkeys(note for each in sets for note in each.origin.notes)),
        spec=as_yaml(spec_data(design.spec)),
        slow=slow_parts(size.time),
        warnings=[each for each in size.warnings if each not in said],
    )


def pairs_of(db: Database, form: Form) -> PairsShown | None:
    """Apart from the rest, so that the editor shows its diff whatever is wrong elsewhere."""
    if TaskKind.PAIRS not in form.tasks:
        return None
    try:
        task = parse(PairsTask, task_of(form, TaskKind.PAIRS, SpecBuilder()).data)
        return pairs_shown(load_pairs(db, task, field="", folder=None))
    except InputError:  # It comes up again when the spec is prepared, with its field.
        return None
