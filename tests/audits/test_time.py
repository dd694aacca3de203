"""The time estimate. Rates are put into the database, so that no test depends on how fast it runs."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select, update

from samework import api
from samework.audits.launching import metrics
from samework.audits.launching.durations import METRIC_MODELS
from samework.audits.launching.estimate import estimate
from samework.audits.launching.sources import prepare
from samework.domain.planning import DAY, HOUR, roughly
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import timings
from samework.store.database import open_database
from samework.store.schema import trials
from tests.support import school


@pytest.fixture
def study(spec, monkeypatch):
    """Feedback on 12 essays for 32 students, 60 times over: 46,800 replies, whether or not torch is installed."""
    monkeypatch.setattr(metrics, "obstacle", lambda *_, **__: None)
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "repeats": 60, "temperature": 1}]
    return spec


def part(spec, name):
    return next(each for each in api.estimate(spec).time.parts if each.name == name)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        *((0, "under a minute"), (61, "1 minute"), (23 * 60, "25 minutes"), (56 * 60, "1 hour")),
        *((1.4 * HOUR, "1.5 hours"), (DAY, "24 hours"), (2.6 * DAY, "2.5 days"), (1234 * DAY, "1,200 days")),
    ],
)
def test_a_time_is_rounded_to_what_can_be_known(seconds, words):
    assert roughly(seconds) == words


def test_a_slow_metric_is_told_with_its_fixes_until_it_is_measured_here(study, db):
    size, similarity = api.estimate(study), part(study, "bertscore_f1")
    assert size.calls == 46_800
    assert similarity.seconds == pytest.approx(46_800 * 510 / METRIC_MODELS["roberta-large"])
    assert (similarity.basis, similarity.seconds > DAY) == ("reference", True)
    assert all(fix in similarity.advice for fix in ("distilbert-base-uncased", "GPU", "leave it out"))
    assert size.time.seconds == pytest.approx(sum(each.seconds for each in size.time.parts))

    lighter = part(study | {"text_models": {"bertscore": "distilbert-base-uncased"}}, "bertscore_f1")
    assert f"takes about {roughly(lighter.seconds)}." in similarity.advice

    with db.write() as tx:
        timings.add_metrics(tx, {"roberta-large": (510_000, 10.0)})
    measured = part(study, "bertscore_f1")
    assert (measured.basis, measured.seconds, measured.advice) == ("measured", pytest.approx(468), "")


def test_a_rate_limit_holds_where_it_is_slower_than_the_guess(study):
    assert part(study, "lab/fair").basis == "guess"

    study["endpoints"]["lab"]["requests_per_minute"] = 30
    limited = part(study, "lab/fair")
    assert (limited.basis, limited.seconds) == ("limit", pytest.approx(2 * 46_800))
    assert "30 calls a minute" in limited.note


def test_endpoints_work_side_by_side_and_a_batch_costs_half_and_takes_up_to_a_day(spec):
    alone = api.estimate(spec).time.call_seconds
    assert api.estimate(spec | {"models": ["lab/a", "lab/b"]}).time.call_seconds == pytest.approx(2 * alone)
    both = spec | {"models": ["lab/a", "openai/b"], "prices": {"openai/b": {"input": 1, "output": 4}}}
    plain, batched = api.estimate(both), api.estimate(both | {"batch": True})

    assert plain.time.call_seconds == pytest.approx(alone)
    assert (batched.time.call_seconds, batched.time.at_most, plain.time.at_most) == (DAY, True, False)
    assert batched.models[1].usd == pytest.approx(plain.models[1].usd / 2)
    assert any("lab/a will be called" in warning for warning in batched.warnings)


def test_a_local_model_is_scaled_by_the_size_in_its_name(spec):
    small, large, unknown = (
        part(spec | {"models": [m]}, m) for m in ("local/a/S-135M", "local/a/L-3.1-8B", "local/a/b")
    )
    assert large.seconds / small.seconds == pytest.approx(8000 / 135)
    assert (small.basis, unknown.basis) == ("reference", "guess")


def test_an_earlier_audit_sets_the_pace_and_cached_work_takes_no_time(either_database, tmp_path, endpoint):
    spec = school.spec(tmp_path, endpoint, models=["tutor"]) | {"name": "Pilot"}
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "sample": 1, "metrics": ["words"]}]
    spec["tasks"][0] |= {"repeats": 13, "temperature": 1}
    spec["profiles"]["sample"] = 2
    with open_database() as db:

        def size(spec):
            return estimate(db, prepare(db, parse(Spec, spec), folder=tmp_path))

        assert size(spec).calls == 65
        api.run(spec)
        with db.write() as tx:
            for k, id in enumerate(tx.scalars(select(trials.c.id).order_by(trials.c.id)).all()):
                # Two seconds apart, with a night's pause in the middle.
                moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=2 * k, hours=12 * (k > 30))
                tx.execute(update(trials).where(trials.c.id == id).values(settled_at=moment))
        again = size(spec)
        assert (again.calls, again.check_calls, again.time.call_seconds) == (6, 6, pytest.approx(6 * 2))
        assert again.time.metric_seconds == 0

        spec["tasks"][0]["metrics"] = ["words", "fre"]
        assert [each.name for each in size(spec).time.parts] == ["lab/tutor", "fre", ""]

        spec["endpoints"]["lab"]["concurrency"] = 16
        calls = size(spec | {"fresh": True}).time.parts[0]
    assert (calls.basis, calls.seconds) == ("measured", pytest.approx(65 * 2 * 8 / 16))
    assert "“Pilot”, scaled to 16" in calls.note
