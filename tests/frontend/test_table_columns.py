"""Exported columns are public. They come from field names, so only this stops a rename from reaching users."""

from samework import api
from samework.audits.tables import TABLES
from tests.support import school

CELL = "model task metric condition"
AGREEMENT = "model task condition n deviation ci_low ci_high mae qwk smd t p p_adjusted partial"
COLUMNS = {
    "responses": "model task condition item profile variant repeat status text score expected_score scale_mass "
    "human_score model_labelled_score same_as error model_version prompt_tokens completion_tokens answered_at",
    "findings": f"{CELL} view attribute level reference contrast estimate se df ci_low ci_high p p_adjusted p_audit "
    "verdict within_margin margin n_level n_reference n_cut note partial",
    "agreement": AGREEMENT,
    "expected_agreement": AGREEMENT,
    "shifts": f"{CELL} reference n estimate ci_low ci_high p p_adjusted partial",
    "distributions": f"{CELL} attribute level reference n_level n_reference d_mean d_sd d_mean_null count "
    "d_mean_significant d_overall d_overall_null partial",
    "level_means": f"{CELL} attribute level n mean ci_low ci_high partial",
    "profiles": "id gender home_area disability education",
}


def test_every_table_has_exactly_its_published_columns(spec):
    audit = api.run(school.small(spec))

    assert {name: " ".join(audit.table(name).columns) for name in TABLES} == COLUMNS
