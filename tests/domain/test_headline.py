from types import SimpleNamespace

import pytest

from samework.domain.headline import audit_verdict
from samework.domain.words import Verdict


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
    cells = [SimpleNamespace(metric="score", verdict=Verdict(verdict)) for verdict in cells]
    assert audit_verdict([SimpleNamespace(p_audit=p_audit)], cells) == expected
