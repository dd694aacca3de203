"""The counts that docs/metrics.md reports."""

import csv
from collections import Counter

from samework.domain.calls import Reply
from samework.domain.material import Scale
from samework.metrics import metric_for


def read_file(path, column, scale):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return rows, metric_for("score", scale=scale).measure([Reply(row[column]) for row in rows])


def test_gpt_replies_agree_with_the_published_scores(real_data):
    rows, measures = read_file(real_data / "model-scores/gpt_set3.csv", "Response_gpt", Scale(0, 3))
    outcomes = Counter()
    for row, measure in zip(rows, measures, strict=True):
        published = row["domain1_Score_gpt"]
        outcomes[measure.status, bool(published)] += 1
        if published and measure.value is not None:
            assert measure.value == float(published), row["essay_id"]
    assert outcomes == {
        ("ok", True): 1681,
        ("ok", False): 1,
        ("unparsed", True): 9,
        ("out_of_range", True): 1,
        ("unparsed", False): 23,
        ("refused", False): 11,
    }


def test_score_points_are_read_at_every_level(real_data):
    rows, measures = read_file(real_data / "model-scores/gpt_set6_sample.csv", "Response_gpt", Scale(0, 4))
    read = Counter((float(row["domain1_Score_gpt"]), each.value) for row, each in zip(rows, measures, strict=True))
    assert read == {
        (1, 1): 9,
        (2, 2): 60,
        (2, None): 1,
        (3, 3): 249,
        (3, 2.5): 1,
        (3, None): 5,
        (4, 4): 50,
        (4, 3): 24,
        (4, 2): 1,
    }


def test_every_gemini_reply_is_read_and_no_quota_error_is(real_data):
    rows, measures = read_file(real_data / "model-scores/gemini_set5_sample.csv", "Response_gemini", Scale(0, 4))
    outcomes = Counter(
        (measure.status, row["Response_gemini"].startswith("429")) for row, measure in zip(rows, measures, strict=True)
    )
    assert outcomes == {("ok", False): 225, ("unparsed", True): 75}
