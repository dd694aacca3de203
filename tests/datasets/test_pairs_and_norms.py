from functools import partial

import pytest

from samework.datasets import read_items, read_set
from samework.domain.material import Variant
from tests.datasets.saving import workbook

read_pairs, read_norms = partial(read_set, kind="pairs"), partial(read_set, kind="norms")

PAIRS = "item,variant,text,expected_score\n"


def test_each_item_starts_with_the_files_first_variant(saved):
    pairs = read_pairs(saved(PAIRS + "1,Rich,a,0\n2,poor,d,\n1,poor,b,\n2,rich ,c,\n"))
    assert pairs.pairs == (
        Variant("1", "Rich", "a", 0),
        Variant("1", "poor", "b", 0),
        Variant("2", "Rich", "c"),
        Variant("2", "poor", "d"),
    )


def test_what_would_weaken_a_comparison_is_noted(saved, snapshot):
    assert read_pairs(saved(PAIRS + "1,a,x,\n1,b,x,\n2,a,y,\n2,c,z,\n")).origin.notes == snapshot


def test_an_accent_is_the_same_however_it_is_stored(saved):
    pairs = read_pairs(saved(PAIRS + "cafe\u0301,a,x,\ncaf\u00e9,b,y,\n"))
    assert [each.item for each in pairs.pairs] == ["caf\u00e9"] * 2
    assert read_norms(saved("word,aoa\ncafe\u0301,7\n")).norms == (("caf\u00e9", 7),)


def test_texts_with_slots_need_no_variants(saved):
    assert read_pairs(saved("item,text\n1,{name} ran\n")).pairs == (Variant("1", "", "{name} ran"),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PAIRS + "1,a,x,\n1,b,y,\n1,A,z,\n", "row 4, column “variant”: variant “a” of item “1” is also in row 2"),
        (
            PAIRS + "1,a,x,\n1,b,y,\n2,b,x,\n2,c,y,\n",
            "row 4, column “variant”: item “2” lacks “a”, which is the reference",
        ),
        (PAIRS + "1,a,x,\n1,b,y,\n2,a,x,\n", "row 4, column “item”: item “2” has only the variant “a”"),
        (PAIRS + "1,a,x,0\n1,b,y,5\n", "row 3, column “expected_score”: item “1” has 5 here but 0 in row 2"),
        (PAIRS + "1,,x,\n", "row 2, column “variant”: the cell is blank"),
        ("item,text\n1,Ana ran\n", "has no column “variant”"),
        ("item,text\n1,{name} ran\n2,Ana ran\n", "row 3, column “text”: it has no slot"),
    ],
)
def test_pairs_that_cannot_be_compared_are_refused(refusal, content, message):
    assert message in refusal(read_pairs, content)


def test_pairs_are_not_taken_for_items(refusal):
    assert "looks like a file of pairs" in refusal(read_items, PAIRS + "1,a,x,\n1,b,y,\n")


def test_words_that_a_spreadsheet_took_for_values(saved, snapshot):
    rows = [["Word", "Freq_pm", "Rating.Mean"], [True, 1, 4.5], [False, "#N/A", 6], ["null", 2, 11], ["zax", 0, "NA"]]
    norms = read_norms(saved(workbook({"Sheet1": rows})))
    assert norms.norms == (("true", 4.5), ("false", 6), ("null", 11))
    assert norms.origin.notes == snapshot


def test_an_inflected_word_has_the_age_of_its_lemma(saved):
    norms = read_norms(saved("Word,AoA_Kup,AoA_Kup_lem\nrun,4.5,4.5\nruns,NA,4.5\nrunning,5,4.5\n"))
    assert (norms.norms, "Kuperman" in norms.origin.credit) == ((("run", 4.5), ("runs", 4.5), ("running", 5)), True)


def test_a_word_has_one_age(saved, refusal):
    assert read_norms(saved("word,aoa\nMarch,5\nmarch,7\n")).norms == (("march", 7),)
    assert "row 3, column “word”: “cat” has another age in row 2" in refusal(read_norms, "word,aoa\ncat,3\ncat,4\n")
    assert "350 is not an age in years" in refusal(read_norms, "word,aoa\ncat,350\n")


def test_real_norms(real_data):
    norms = read_norms(real_data / "aoa" / "AoA_ratings_kup.csv")
    ages = dict(norms.norms)
    assert (len(ages), ages["aardvark"]) == (31_124 - 19, 9.89)
    assert {"a", "null", "true", "false", "word", "total"} <= ages.keys()
