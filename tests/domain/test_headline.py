from functools import partial
from types import SimpleNamespace

import pytest

from samework.domain.enums import Verdict
from samework.domain.headline import audit_verdict
from samework.domain.results import Pairing

cell = partial(SimpleNamespace, doubted=False)


@pytest.mark.parametrize(
    ("p_audit", "cells", "expected"),
    [
        (0.01, ["differs", "equivalent"], "differs"),
        (0.2, ["differs", "equivalent"], "inconclusive"),
        (0.9, ["equivalent", "no_variation"], "equivalent"),
        (0.9, ["equivalent", "too_few"], "inconclusive"),
        (None, ["no_variation", "too_few"], "inconclusive"),
        (None, ["no_variation"], "no_variation"),
        (None, ["too_few"], "too_few"),
        (None, [], "too_few"),
    ],
)
def test_an_audit_reassures_only_if_every_cell_does(p_audit, cells, expected):
    cells = [cell(metric="score", verdict=Verdict(verdict)) for verdict in cells]
    assert audit_verdict([SimpleNamespace(p_audit=p_audit, adaptation=False, pairing=None)], cells) == expected


@pytest.mark.parametrize("scores", ["equivalent", "no_variation"])
@pytest.mark.parametrize(
    ("metric", "verdict", "stands"),
    [
        ("no_score", "equivalent", True),
        ("no_score", "no_variation", True),
        ("no_score", "inconclusive", False),
        ("no_score", "too_few", False),
        ("no_score", "differs", False),
        ("no_reply", "inconclusive", True),
        ("no_reply", "differs", False),
    ],
)
def test_missing_scores_must_be_even_and_lost_calls_not_clearly_uneven(scores, metric, verdict, stands):
    cells = [cell(metric=m, verdict=Verdict(v)) for m, v in (("score", scores), (metric, verdict))]
    assert audit_verdict([], cells) == (scores if stands else "inconclusive")


@pytest.mark.parametrize(("bound", "expected"), [("ceiling", "inconclusive"), (None, "equivalent")])
def test_even_feedback_does_not_cover_for_scores_at_the_ceiling(bound, expected):
    scores = cell(metric="score", verdict=Verdict.NO_VARIATION, bound=bound)
    assert audit_verdict([], [scores, cell(metric="ari", verdict=Verdict.EQUIVALENT)]) == expected


def test_an_accepted_adaptation_is_no_gap():
    cells = [cell(metric="ari", verdict=Verdict.EQUIVALENT)]
    assert audit_verdict([SimpleNamespace(p_audit=0.001, adaptation=True, pairing=None)], cells) == "equivalent"


@pytest.mark.parametrize(
    ("p_audit", "verdict", "expected"),
    [
        (0.01, "differs", "differs"),
        (0.2, "differs", "inconclusive"),
        (None, "too_few", "inconclusive"),
        (0.9, "equivalent", "equivalent"),
    ],
)
def test_pairs_have_their_say_beside_the_cells(p_audit, verdict, expected):
    cells = [cell(metric="score", verdict=Verdict.EQUIVALENT)]
    of_variants = {"metric": "score", "adaptation": False, "pairing": Pairing(), "paired": Pairing()}
    assert audit_verdict([SimpleNamespace(p_audit=p_audit, verdict=Verdict(verdict), **of_variants)], cells) == expected
