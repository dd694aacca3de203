from dataclasses import replace

import pytest

from samework.audits.follow_ups.reanalyse import _without_outdated_notices
from samework.domain.enums import View
from samework.domain.notices import Notices
from samework.domain.plan import Plan, TaskPlan
from samework.domain.task_types import TaskKind

OUTDATED = replace(Notices.WITHOUT_METRIC(metric="aoa", reason="It has no norms."), task="feedback")
STILL_TRUE = Notices.FEW_PLACEBOS(count=2)


@pytest.mark.parametrize("kept", [(), (STILL_TRUE,)])
def test_a_metric_that_is_added_takes_its_notice_and_its_wording_away(kept):
    task = TaskPlan(
        name="feedback",
        kind=TaskKind.FEEDBACK,
        items="",
        scale=None,
        prompt="",
        metrics=("aoa",),
        margin=0.2,
        view=View.GENERAL,
        repeats=1,
    )
    notices = (OUTDATED, *kept)
    plan = Plan("", 1, (task,), {}, "", (), "", None, "", 0, notices, tuple(map(str, notices)))

    plan = _without_outdated_notices(plan)

    assert (plan.all_notices, plan.warnings) == (list(kept), tuple(map(str, kept)))
