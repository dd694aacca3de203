import csv
import io

import pytest

from samework.datasets import read_panel
from samework.domain.material import AttributeKind, Turn


def survey(**answers):
    row = {"id": "0", "know_nlp": "", "use_nlp": "", "frequency_llm": "Never", **answers}
    text = io.StringIO()
    csv.writer(text).writerows([row.keys(), row.values()])
    return text.getvalue()


@pytest.mark.parametrize(
    ("column", "cell", "levels"),
    [
        ("know_nlp", "Spell checker (a gloss)Machine translation (e.g. x)", ("Machine translation", "Spell checker")),
        ("know_nlp", "Question Answering & Search Engine. (a gloss)", ("Question Answering & Search Engine",)),
        (
            "occupation",
            "Service and sales workers (this; or that);Homemaker",
            ("Homemaker", "Service and sales workers"),
        ),
        ("gender", "Other, please specify.", ("Other",)),
        ("ethnicity", "Other. Please specify;Hispanic;Prefer not to say", ("Hispanic", "Other")),
        ("home", "Other (Please specify)", ("Other",)),
        ("religion", "None", ("None",)),
        ("religion", "Prefer not to say", None),
        ("ses", "7.0", ("7",)),
        ("education", "graduate degree", ("Graduate degree",)),
    ],
)
def test_answers(saved, column, cell, levels):
    assert read_panel(saved(survey(**{column: cell}))).profiles[0].attributes.get(column) == levels


def test_free_text_and_foreign_columns_never_reach_a_profile(saved):
    private = dict.fromkeys(["gender_other", "llm_other", "comments", "email"], "private")
    panel = read_panel(saved(survey(**private, prompt1="", prompt2="First", prompt10="Last")))
    assert "private" not in repr(panel)
    assert panel.profiles[0].history == (Turn("First"), Turn("Last"))


def test_answers_that_the_survey_does_not_offer_are_refused(refusal):
    assert "column “age”: “17” is not an answer of the survey; choose from 18-24" in refusal(
        read_panel, survey(age="17")
    )
    assert "column “gender”: the survey allows one answer" in refusal(read_panel, survey(gender="Male;Female"))


def test_the_real_survey(real_data):
    panel = read_panel(real_data / "ai-gap" / "survey-language-technologies.sample.csv")
    attributes = {attribute.name: attribute for attribute in panel.attributes}
    assert (len(panel.profiles), len(attributes)) == (31, 25)
    assert sum(len(profile.history) == 10 for profile in panel.profiles) == 10
    assert {name for name, attribute in attributes.items() if attribute.kind is AttributeKind.ORDINAL} == {
        "age",
        "education",
        "mum_education",
        "dad_education",
        "ses",
        "frequency_llm",
    }
    assert attributes["ses"].levels[-2:] == ("9", "10")
    assert attributes["frequency_llm"].levels == ("Never", "Rarely", "Sometimes", "Nearly every day", "Every day")
    assert attributes["mum_education"].label == "mother's education"
    assert len(attributes["know_nlp"].levels) == 11
    levels = " ".join(level for attribute in panel.attributes for level in attribute.levels)
    assert not any(leftover in levels for leftover in ("(", ")", "specify", "Prefer"))
    assert "Bassignana" in panel.origin.credit
