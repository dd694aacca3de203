"""A study's results, whether its plan is the locked one or an exploratory one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from samework.domain.cells import InCell
from samework.domain.drift import Confounded
from samework.domain.enums import Verdict
from samework.domain.headline import verdict_of
from samework.domain.plan import Plan
from samework.domain.results import CellValues, Results
from samework.domain.small_groups import singles_out
from samework.store import digests, results
from samework.worker.stages.topics import history_topics

if TYPE_CHECKING:
    from samework.analysis.study import Study


def results_of(plan: Plan, study: "Study", take_values: Callable[[CellValues], None] | None = None) -> Results:
    from samework.analysis.pipeline import analyse_study  # Slow to import.

    return analyse_study(study, topics=history_topics(plan, study.panel), take_values=take_values)


def packed_results_of(plan: Plan, study: "Study") -> tuple[results.Packed, Verdict, list[Confounded]]:
    """Each cell's values are packed as they come, since as objects they take several times the room."""
    ahead: list[dict[str, Any]] = []
    singled_out: list[InCell] = []

    def take(cell: CellValues) -> None:
        ahead.append(results.packed_part([cell]))
        if singles_out(cell):
            singled_out.append(InCell(cell.model, cell.task, cell.metric, cell.condition))

    found = results_of(plan, study, take)
    ahead += results.packed_digests({digests.SINGLED_OUT: singled_out})
    return results.packed(found, ahead), verdict_of(plan, found), found.confounded
