"""A study's results, whether its plan is the locked one or an exploratory one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from samework.domain.drift import Confounded
from samework.domain.enums import Verdict
from samework.domain.headline import verdict_of
from samework.domain.plan import Plan
from samework.domain.results import CellValues, Results
from samework.store import results
from samework.worker.stages.topics import history_topics

if TYPE_CHECKING:
    from samework.analysis.study import Study


def results_of(plan: Plan, study: "Study", take_values: Callable[[CellValues], None] | None = None) -> Results:
    from samework.analysis.pipeline import analyse_study  # Slow to import.

    return analyse_study(study, topics=history_topics(plan, study.panel), take_values=take_values)


def packed_results_of(plan: Plan, study: "Study") -> tuple[results.Packed, Verdict, list[Confounded]]:
    """Each cell's values are packed as they come, since as objects they take several times the room."""
    ahead: list[dict[str, Any]] = []
    found = results_of(plan, study, lambda values: ahead.append(results.packed_part([values])))
    return results.packed(found, ahead), verdict_of(plan, found), found.confounded
