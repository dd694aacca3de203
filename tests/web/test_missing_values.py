"""What the pages say where values are missing: uneven refusals, withheld verdicts, and means as observed."""

import csv
import io
import re
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from scipy.stats import ks_2samp

from samework import api
from samework.domain.results import CellValues
from samework.domain.small_groups import singles_out
from samework.store.database import open_database
from tests.support.clients import local_client
from tests.support.school import write_csv
from tests.support.site import words
from tests.web.test_badges import BADGE


def scores(profiles=60, items=12):
    """The first half of the profiles are rural, and later items are better."""
    return np.linspace(2, 4.5, items) + np.random.default_rng(0).normal(0, 0.2, (profiles, items))


def imported(folder, values, lacking):
    rows = [
        {"model": "grader", "profile": f"p{p}", "item": f"e{i}", "score": "" if np.isnan(value) else round(value, 2)}
        | {"home": "rural" if p < len(values) / 2 else "urban", "gender": "fm"[p % 2]}
        | {"status": lacking if np.isnan(value) else "ok"}
        for (p, i), value in np.ndenumerate(values)
    ]
    return api.import_responses(write_csv(folder / "scores.csv", rows), scale=(1, 6), attributes=["home", "gender"])


def pages(root, *tabs):
    with open_database() as db, local_client(db) as client:
        return [client.get(f"{root}{tab}").raise_for_status().text for tab in tabs]


def shared(audit):
    return urlsplit(api.share(audit.id, work=False).url).path


def on_two_essays():
    values = scores()
    values[:28, 0] = values[:27, 1] = values[30:37, 5] = np.nan
    return values


def beside_another_gap():
    return on_two_essays() + 0.5 * (np.arange(60) % 2)[:, None]


def from_five_profiles():
    values = scores()
    values[:4] = values[4, :7] = values[30:37, 5] = np.nan
    return values


def in_groups_of_nine():
    values = scores(18, 40)
    values[:5, :11] = values[9:16, 20] = np.nan
    return values


@pytest.mark.parametrize(
    ("shape", "lacking", "strength"),
    [
        (on_two_essays, "refused", "these items only"),
        (on_two_essays, "unparsed", "these items only"),
        (beside_another_gap, "refused", "these items only"),
        (from_five_profiles, "refused", "5 of that group’s 30 profiles"),
        (in_groups_of_nine, "refused", "needs 10 profiles"),
        (on_two_essays, "blocked", "without that filter"),
    ],
)
def test_uneven_refusals_are_told_once_with_their_counts_and_nothing_reassures(tmp_path, shape, lacking, strength):
    audit = imported(tmp_path, shape(), lacking)
    (told,) = [line for line in audit.summary() if "55 of 360" in line]
    overview, *others = pages(f"/audits/{audit.id}", "", "/scores", "/coefficients")

    assert "7 of 360 for “urban”" in told
    assert strength in told
    assert told.rpartition(" condition: ")[2][:40] in words(overview)
    assert "equivalent" not in {verdict for page in (overview, *others) for verdict, _ in BADGE.findall(page)}
    assert "equivalent" not in set(audit.table("findings").query("attribute == 'home'").verdict)
    assert "55 of 360" not in words(pages(shared(audit), "")[0])


def test_one_profile_that_is_always_refused_is_not_blamed_on_its_groups(tmp_path):
    values = scores(60, 40)
    values[0] = np.nan

    assert not any("“rural”" in line and "refused" in line for line in imported(tmp_path, values, "refused").summary())


def test_a_withheld_verdict_has_its_reason_and_its_remedy(tmp_path):
    is_long = np.arange(120) % 5 < 2
    values = scores(120) + 0.8 * is_long[:, None]
    values[:60][is_long[:60]] = np.nan
    audit = imported(tmp_path, values, "too_long")
    own, link = (
        list(map(words, pages(root, "", "/coefficients", "/distributions?attribute=home")))
        for root in (f"/audits/{audit.id}", shared(audit))
    )

    assert audit.verdict == "inconclusive"
    assert "288 of 720 trials for “rural” and 0 of 720" in own[0]
    assert "288 of 720" not in link[0]
    for overview, *others in own, link:
        assert all(phrase in overview for phrase in ("There is no verdict", "No verdict on Home", "longer context"))
        assert all("missing unevenly" in page for page in others)


TABS = (
    "/distributions?attribute=home",
    "/coefficients?attribute=home",
    "/responses?model=grader&task=scoring&condition={}&attribute=home",
)


def test_the_pages_and_the_exports_agree_on_what_was_observed(tmp_path):
    values = scores()
    values[:20, 8:] = np.nan
    audit = imported(tmp_path, values, "too_long")
    means = audit.table("responses").groupby("profile").score.mean()[[f"p{p}" for p in range(60)]].to_numpy()
    d, groups = ks_2samp(means[:30], means[30:]).statistic, [means[:30].mean(), means[30:].mean()]
    tabs = [tab.format("explicit") for tab in TABS]
    (curves,) = pages(f"/audits/{audit.id}", f"{tabs[0]}&csv=ecdf")

    assert audit.table("distributions").query("attribute == 'home'").d_overall.item() == pytest.approx(d)
    assert [*audit.table("level_means").query("metric == 'score'")["mean"][:2]] == pytest.approx(groups)
    drawn = {row["Profile"]: float(row["Score"]) for row in csv.DictReader(io.StringIO(curves))}
    assert [drawn[f"p{p}"] for p in range(60)] == pytest.approx(means, abs=1e-3)
    for root in f"/audits/{audit.id}", shared(audit):
        distances, *others = read = list(map(words, pages(root, *tabs)))
        assert f"Here it is {d:.2f}" in distances
        assert all(f"{groups[0]:.2f}" in page for page in others)
        assert all("as observed, without 80 missing values" in page for page in read)


def test_an_earlier_analysis_says_that_its_means_were_filled():
    audit = api.import_bundle(Path(__file__).parents[1] / "data" / "bundle-0.3.0-missing.zip")

    for page in pages(f"/audits/{audit.id}", *(tab.format("implicit") for tab in TABS)):
        assert "not as observed" in page


def test_a_few_odd_profiles_are_singled_out_though_missing_values_spread_the_means():
    values = np.tile(np.arange(12.0), (40, 1))
    values[np.arange(12), np.arange(12)] = np.nan

    def cell():
        rows = tuple(tuple(None if np.isnan(value) else value for value in row) for row in values)
        return CellValues("m", "scoring", "score", "explicit", (), (), rows, tuple(np.nanmean(values, axis=1)))

    assert not singles_out(cell())
    values[-2:] -= 1
    assert singles_out(cell())


def test_a_variants_gap_that_the_loss_could_make_is_told(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        {"item": f"w{item}", "variant": variant, "score": "" if lost else grade, "status": "failed" if lost else "ok"}
        for item in range(12)
        for variant in "ab"
        for grade in rng.normal(3.5, 0.6, 10).round(2)
        for lost in [variant == "b" and grade > 3.7]
    ]
    audit = api.import_responses(write_csv(tmp_path / "pairs.csv", rows), scale=(1, 6))
    said = words(*pages(f"/audits/{audit.id}", ""))

    assert re.search(r"in \d+ of 120 trials for “b” and 0 of 120 for “a”. The rest show a gap, but that loss", said)
