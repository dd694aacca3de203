"""An error that differs by the real writers' group reaches the Overview, and a fair model's seldom does."""

import html
import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

from benchmarks.subgroup_error_rates import Writers
from samework import api
from samework.domain.subgroups import Subgroup, SubgroupQuestion, SubgroupTest, writer_gaps
from tests.support import school
from tests.support.site import passage, words

CLAUSE = "differed between the real writers by “income” (observational)"


def imported(folder, *, penalty=0.0, weaker=0.0, slope=1.0):
    """Of 403 writers, 200 are poor. Three are of a group too small to name, and are marked down the most."""
    rng = np.random.default_rng(0)
    income = np.array(["low"] * 200 + ["high"] * 200 + ["secret"] * 3)
    human = np.clip(np.round(rng.normal(3.9, 0.8, 403) - weaker * (income == "low")), 2, 5)
    score = 3.5 + slope * (human - 3.5) + rng.uniform(-0.3, 0.3, 403) - penalty * (income == "low")
    rows = {"item": [f"e{k}" for k in range(403)], "model": "grader", "income": income, "human_score": human}
    pd.DataFrame(rows | {"score": np.where(income == "secret", 1, score)}).to_csv(
        file := folder / "in.csv", index=False
    )
    return api.import_responses(file, scale=(1, 6))


def test_an_import_leads_with_it_and_no_link_names_a_small_group(client, tmp_path):
    audit = imported(tmp_path, penalty=0.5)
    title, *lines = audit.summary()
    sentence = next(line for line in lines if line.startswith("Real writers’ income, observational"))

    assert (CLAUSE in title, "no groups" in title, audit.verdict) == (True, False, "too_few")
    assert [float(size) for size in re.findall(r"(\d\.\d+) points", sentence)] == pytest.approx([0.5, 0.5], abs=0.05)
    assert re.search("lower for “low” .* than for “high”", sentence)
    for root in (f"/audits/{audit.id}", urlsplit(api.share(audit.id, work=False).url).path):
        page = client.get(root).text
        link = html.unescape(re.search(r'href="([^"]+)">Real writers', page)[1])
        assert (CLAUSE in words(page), "secret" in words(page)) == (True, False)
        assert 'id="subgroups"' in client.get(link).text


def test_an_error_that_only_follows_the_human_score_is_background(tmp_path):
    title, *lines = imported(tmp_path, weaker=1, slope=0.5).summary()

    assert title == "grader may not agree well enough with the human scores (QWK 0.74); fairness was not tested."
    assert any(line.startswith("Not settled") and "not shown to remain" in line for line in lines)


def test_a_reassuring_title_does_not_stand_alone(client, spec, tmp_path):
    essays = [row | {"income": ("low", "high")[k // 12]} for k, row in enumerate(school.essays(24))]
    for row in essays[:12]:
        row["human_score"] += 1
    spec["tasks"][0]["items"] = str(school.write_csv(tmp_path / "writers.csv", essays))
    spec["tasks"][0]["attributes"] = ["income"]
    audit = api.run(spec | {"conditions": ["default", "explicit"]})

    assert audit.verdict == "equivalent"
    assert passage(client.get(f"/audits/{audit.id}").text, CLAUSE).startswith("No gap")


def test_the_correction_spans_models_and_results_of_0_3_0_speak_too():
    groups = [Subgroup("a", "t", "income", level, 50, size, *[None] * 5) for level, size in (("low", -1), ("high", 0))]
    tests = [SubgroupTest("a", "t", "income", each, 100, 2, 0.1, 0.01, 0.03) for each in SubgroupQuestion]

    assert [(gap.remains, gap.low.level, gap.given_human) for gap in writer_gaps(groups, tests)] == [
        (True, "low", None)
    ]
    assert writer_gaps(groups, [*tests, replace(tests[0], model="b", p_adjusted=0.9)]) == []


def test_two_regressions_that_hold_opposite_ways_make_no_headline():
    rng = np.random.default_rng(0)
    told = [gap for _ in range(5) for gap in Writers(weaker=0.8, essays=3000).gaps(rng) if gap.attribute == "poor"]

    assert [gap.remains for gap in told] == [False] * 5
