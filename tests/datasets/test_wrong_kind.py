import pytest

from samework.datasets import read_items, read_panel

PERSUADE = "id,essay_id_comp,full_text,holistic_essay_score,gender\n1,A1,Cars are loud.,3,F\n"
AI_GAP = "id,gender,know_nlp,use_nlp,would_nlp,prompt1\n1,Female,Chatbots,Chatbots,Chatbots,Hello\n"


@pytest.mark.parametrize(
    ("read", "content", "what", "wanted"),
    [
        (read_panel, PERSUADE, "the PERSUADE corpus of essays", "profiles"),
        (read_panel, PERSUADE.replace("id,", "row,", 1), "the PERSUADE corpus of essays", "profiles"),
        (read_panel, "Spring essays,2024\n" + PERSUADE, "the PERSUADE corpus of essays", "profiles"),
        (read_panel, "id,text,prompt1\n1,Cars.,Hello\n", "a file of items, since it has a column “text”", "profiles"),
        (read_items, AI_GAP, "the AI Gap survey of people", "items"),
        (read_items, "id,gender,prompt1\n1,F,Hello\n", "a file of profiles, since it has a column “prompt1”", "items"),
    ],
)
def test_a_file_of_the_other_kind_is_refused_for_what_it_is(refusal, read, content, what, wanted):
    assert refusal(read, content) == f"data.csv looks like {what}; choose a file of {wanted} here."


def test_items_with_an_id_and_no_text_are_told_of_the_column(refusal):
    assert "has no column “text”" in refusal(read_items, "id,essay\n1,Cars are loud.\n")


@pytest.mark.parametrize(
    ("read", "folder", "what"), [(read_panel, "persuade", "PERSUADE"), (read_items, "ai-gap", "AI Gap")]
)
def test_the_real_corpora_are_refused_the_wrong_way_round(refusal, real_data, read, folder, what):
    assert f"looks like the {what}" in refusal(read, min((real_data / folder).glob("*.csv")).read_bytes())
