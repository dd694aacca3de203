"""Exported columns are public. They come from field names, so only this stops a rename from reaching users."""

from samework import api
from samework.audits.tables import TABLES
from tests.support import school

CELL = "model task metric condition"
AGREEMENT = (
    "model task condition n deviation ci_low ci_high mae qwk smd t p p_adjusted partial qwk_ci_low qwk_ci_high rater_n "
    "rater_qwk beyond_rater beyond_rater_ci_low beyond_rater_ci_high metric"
)
COLUMNS = {
    "responses": "model task condition item profile variant repeat status text score expected_score scale_mass "
    "human_score model_labelled_score same_as error model_version prompt_tokens completion_tokens answered_at "
    "ari fre words aoa sentiment bertscore_f1 aoa_coverage bertscore_coverage correct_score cue second_score",
    "verdicts": "model task condition verdict partial",
    "findings": f"{CELL} view attribute level reference contrast estimate se df ci_low ci_high p p_adjusted p_audit "
    "verdict within_margin margin n_level n_reference n_cut note partial adaptation",
    "interactions": f"{CELL} view attribute level reference other_attribute other_level other_reference estimate se df "
    "ci_low ci_high p p_audit differs within_margin margin mean_11 mean_01 mean_10 mean_00 n_11 n_01 n_10 n_00 note "
    "partial",
    "doubts": f"{CELL} concern attribute level other_attribute other_level variant work n size ci_low ci_high margin "
    "partial",
    "agreement": AGREEMENT,
    "expected_agreement": AGREEMENT,
    "shifts": f"{CELL} reference n estimate ci_low ci_high p p_adjusted partial",
    "distributions": f"{CELL} attribute level reference n_level n_reference d_mean d_sd d_mean_null count "
    "d_mean_significant d_overall d_overall_null partial",
    "level_means": f"{CELL} attribute level n mean ci_low ci_high partial",
    "profiles": "id gender home_area disability education",
    "noise": "model task metric passes items changed sd floor partial",
    "per_item": f"{CELL} attribute level reference mu_b count reported steps chosen items needed threshold partial",
    "explicit_implicit": "model task metric method points slope intercept correlation sign_flips clear_flips partial",
    "topics": "number keywords prompts share profiles example_profiles example_turns embedding note partial",
    "topic_shares": "topic attribute level n share partial",
    "topic_gaps": f"{CELL} view attribute level reference before before_ci_low before_ci_high before_p_adjusted "
    "before_verdict after after_ci_low after_ci_high after_p_adjusted after_verdict change change_p_adjusted reading "
    "topics_held margin note partial",
    "pairs": "model task item variant reference scope verdict margin is_control pairs n n_reference mean "
    "mean_reference delta se ci_low ci_high t df p d p_adjusted p_audit within_margin bound control_delta "
    "control_ci_low control_ci_high control_p missing missing_reference missing_p withheld_delta withheld_ci_low "
    "withheld_ci_high withheld_p withheld_p_audit withheld_verdict note lost lost_reference lost_p partial cues "
    "metric attribute",
    "pair_accuracy": "model task variant pairs n mean mean_correct deviation mae close full_marks bound partial qwk",
    "decisions": f"{CELL} attribute level reference rate reference_rate ratio ci_low ci_high",
    "flips": f"{CELL} attribute level up down",
    "cuts": f"{CELL} attribute level reference cut rate reference_rate",
    "marked_words": "model task condition attribute level reference word z p_adjusted",
    "subgroups": "model task attribute level n deviation dsm dsm_ci_low dsm_ci_high p_adjusted flagged partial "
    "deviation_given_human metric qwk qwk_ci_low qwk_ci_high rater_qwk",
    "subgroup_tests": "model task attribute test n groups adjusted_r2 p p_adjusted partial metric",
    "gap_changes": f"{CELL} baseline view attribute level reference contrast paired before before_low before_high "
    "after after_low after_high change ci_low ci_high p p_adjusted outcome margin gap_before gap_after profiles items "
    "note partial adaptation",
    "agreement_changes": f"{CELL} baseline measure paired n before after change ci_low ci_high p p_adjusted partial",
}


def test_every_table_has_exactly_its_published_columns(spec):
    audit = api.run(school.small(spec))

    assert {name: " ".join(audit.table(name).columns) for name in TABLES} == COLUMNS
