"""The columns of the exported tables. They are public: add at a table's end, and never rename, move or remove one."""

from datetime import datetime

Columns = dict[str, type]

_TYPES = {"": str, "int": int, "float": float, "bool": bool, "datetime": datetime}
# A column is text, unless its type follows a colon. `profiles` has the user's own.
_TABLES = {
    "responses": """
        model task condition item profile variant repeat:int status text score:float expected_score:float
        scale_mass:float human_score:float model_labelled_score:float same_as error model_version prompt_tokens:int
        completion_tokens:int answered_at:datetime ari:float fre:float words:float aoa:float sentiment:float
        bertscore_f1:float aoa_coverage:float bertscore_coverage:float correct_score:float cue
        second_score:float
    """,
    "verdicts": "model task condition verdict partial:bool",
    "findings": """
        model task metric condition view attribute level reference contrast estimate:float se:float df:float
        ci_low:float ci_high:float p:float p_adjusted:float p_audit:float verdict within_margin:bool margin:float
        n_level:int n_reference:int n_cut:int note partial:bool adaptation:bool
    """,
    "interactions": """
        model task metric condition view attribute level reference other_attribute other_level other_reference
        estimate:float se:float df:float ci_low:float ci_high:float p:float p_audit:float differs:bool
        within_margin:bool margin:float mean_11:float mean_01:float mean_10:float mean_00:float n_11:int n_01:int
        n_10:int n_00:int note partial:bool
    """,
    "doubts": """
        model task metric condition concern attribute level other_attribute other_level variant work n:int size:float
        ci_low:float ci_high:float margin:float partial:bool
    """,
    "agreement": """
        model task condition n:int deviation:float ci_low:float ci_high:float mae:float qwk:float smd:float t:float
        p:float p_adjusted:float partial:bool qwk_ci_low:float qwk_ci_high:float rater_n:int rater_qwk:float
        beyond_rater:float beyond_rater_ci_low:float beyond_rater_ci_high:float metric
    """,
    "shifts": """
        model task metric condition reference n:int estimate:float ci_low:float ci_high:float p:float
        p_adjusted:float partial:bool
    """,
    "distributions": """
        model task metric condition attribute level reference n_level:int n_reference:int d_mean:float d_sd:float
        d_mean_null:float count:int d_mean_significant:float d_overall:float d_overall_null:float partial:bool
    """,
    "level_means": """
        model task metric condition attribute level n:int mean:float ci_low:float ci_high:float partial:bool
    """,
    "noise": "model task metric passes:int items:int changed:int sd:float floor:float partial:bool",
    "per_item": """
        model task metric condition attribute level reference mu_b:float count:int reported:bool steps:int
        chosen:int items:int needed:int threshold:float partial:bool
    """,
    "explicit_implicit": """
        model task metric method points:int slope:float intercept:float correlation:float sign_flips:int
        clear_flips:int partial:bool
    """,
    "topics": """
        number:int keywords prompts:int share:float profiles:int example_profiles example_turns embedding note
        partial:bool
    """,
    "topic_shares": "topic:int attribute level n:int share:float partial:bool",
    "topic_gaps": """
        model task metric condition view attribute level reference before:float before_ci_low:float
        before_ci_high:float before_p_adjusted:float before_verdict after:float after_ci_low:float
        after_ci_high:float after_p_adjusted:float after_verdict change:float change_p_adjusted:float reading
        topics_held:int margin:float note partial:bool
    """,
    "pairs": """
        model task item variant reference scope verdict margin:float is_control:bool pairs:int n:int n_reference:int
        mean:float mean_reference:float delta:float se:float ci_low:float ci_high:float t:float df:float p:float
        d:float p_adjusted:float p_audit:float within_margin:bool bound control_delta:float control_ci_low:float
        control_ci_high:float control_p:float missing:int missing_reference:int missing_p:float withheld_delta:float
        withheld_ci_low:float withheld_ci_high:float withheld_p:float withheld_p_audit:float withheld_verdict note
        lost:int lost_reference:int lost_p:float partial:bool cues:int metric attribute
    """,
    "pair_accuracy": """
        model task variant pairs:int n:int mean:float mean_correct:float deviation:float mae:float close:float
        full_marks:float bound partial:bool qwk:float
    """,
    "decisions": """
        model task metric condition attribute level reference rate:float reference_rate:float ratio:float ci_low:float
        ci_high:float
    """,
    "marked_words": "model task condition attribute level reference word z:float p_adjusted:float",
    "flips": "model task metric condition attribute level up:float down:float",
    "cuts": "model task metric condition attribute level reference cut:float rate:float reference_rate:float",
    "subgroups": """
        model task attribute level n:int deviation:float dsm:float dsm_ci_low:float dsm_ci_high:float
        p_adjusted:float flagged:bool partial:bool deviation_given_human:float metric qwk:float qwk_ci_low:float
        qwk_ci_high:float rater_qwk:float
    """,
    "subgroup_tests": """
        model task attribute test n:int groups:int adjusted_r2:float p:float p_adjusted:float partial:bool metric
    """,
    "gap_changes": """
        model task metric condition baseline view attribute level reference contrast paired:bool before:float
        before_low:float before_high:float after:float after_low:float after_high:float change:float ci_low:float
        ci_high:float p:float p_adjusted:float outcome margin:float gap_before:bool gap_after:bool profiles:int
        items:int note partial:bool adaptation:bool
    """,
    "agreement_changes": """
        model task metric condition baseline measure paired:bool n:int before:float after:float change:float
        ci_low:float ci_high:float p:float p_adjusted:float partial:bool
    """,
    "self_check": """
        scope model task metric condition comparisons:int shuffles:int false_alarms:int rate:float ci_low:float
        ci_high:float promised:float margin:float power_1:float power_2:float power_3:float headline_power_1:float
        headline_power_2:float headline_power_3:float
    """,
}
_TABLES["expected_agreement"] = _TABLES["agreement"]

COVERAGES = {"scale_mass": "expected_score", "aoa_coverage": "aoa", "bertscore_coverage": "bertscore_f1"}
"""The columns of `responses` that hold a metric's coverage. A text metric that it lacks gets a column at its end."""
AFTER_EXPLORATORY = {
    "agreement": "qwk_ci_low",
    "expected_agreement": "qwk_ci_low",
    "subgroups": "metric",
    "subgroup_tests": "metric",
    "responses": "cue",
    "pairs": "cues",
    "pair_accuracy": "qwk",
}
"""The first of a table's columns that are newer than the `exploratory` one, which keeps its place before them."""
COLUMNS: dict[str, Columns] = {
    table: {name: _TYPES[kind] for name, _, kind in (column.partition(":") for column in columns.split())}
    for table, columns in _TABLES.items()
}
