from operator import itemgetter

import pytest

from samework.frontend.components import Column, DataTable
from samework.frontend.diffs import Part, word_diff
from samework.frontend.figures import theme
from samework.frontend.prose import numbers
from samework.frontend.prose.names import short_names
from samework.frontend.prose.numbers import number, p_value, plain, signed


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (numbers.signed(-0.3149), "−0.31"),
        (numbers.signed(0.0234), "+0.023"),
        (numbers.signed(-0.001, 2), "0.00"),
        (numbers.number(12.345), "12.3"),
        (numbers.number(None), "–"),
        (numbers.interval(-0.004, 0.18), "0.00 to 0.18"),
        (numbers.p_value(1e-9), "<0.001"),
        (numbers.p_value(0.0496), "0.0496"),
        (numbers.percent(0.001), "<1%"),
        (numbers.percent(0.999), ">99%"),
        (numbers.duration(3599), "1 h 0 min"),
    ],
)
def test_numbers(shown, expected):
    assert shown == expected


def test_models_are_shortened_only_while_they_stay_distinct():
    assert short_names(["a/org/x", "b/org/x", "a/y"]) == {"a/org/x": "a/org/x", "b/org/x": "b/org/x", "a/y": "y"}


def test_a_label_is_cut_before_it_is_escaped():
    assert theme.text("a & <b>long</b>\nlabel", most=8) == "a &amp; &lt;b&gt;…"


def test_a_word_diff():
    assert word_diff("This is a very weak essay indeed", "This is a very good essay indeed") == [
        Part("This is a very "),
        Part("weak ", "del"),
        Part("good ", "ins"),
        Part("essay indeed"),
    ]


LONG = "Work that needs a degree or long training (for example as an architect)"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Rent vs Own", "Rent vs Own"),
        ("High school or below → Doctorate or above", "High school or below → Doctorate<br>or above"),
        (f"{LONG} vs the rest", "Work that needs a degree or long<br>training (for examp… vs the rest"),
        (f"{LONG} → {LONG}", "Work that needs a degree or lon…<br>→ Work that needs a degree or l…"),
        (f"<i> {LONG} vs <b>", "&lt;i&gt; Work that needs a degree or<br>long training (for examp… vs &lt;b&gt;"),
        (f"{'长' * 80} vs the rest", f"{'长' * 32}<br>{'长' * 19}… vs the rest"),
    ],
)
def test_a_long_comparison_keeps_both_its_sides(words, expected):
    assert theme.comparison(words, width=32) == expected


def test_a_shortened_label_keeps_its_second_group():
    assert theme.text(f"{LONG} vs Office work", most=32) == "Work that needs… vs Office work"
    assert theme.text(f"{LONG} → {LONG}", most=32) == "Work that nee… → Work that need…"


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("classroom-v2", "classroom-|v2"),
        ("schoolwide-v2", "schoolwide-|v2"),
        ("Llama-3.3-70B-Instruct-Turbo + careful", "Llama-3.3-|70B-|Instruct-…|careful"),
        ("abcdefghijkl <b>", "abcdef|ghijkl|&lt;b&gt;"),
    ],
)
def test_a_heading_breaks_after_its_dashes_and_keeps_its_end(name, lines):
    assert theme.heading(name, width=9, lines=4).split("<br>") == lines.split("|")


def test_a_column_has_one_number_of_decimals():
    rows = [(0.14, 0.3, 0.52, 4), (-0.0083, None, 0.0498, 4.5), (0.0, 0.002, 0.0001, None)]
    columns = [Column("", itemgetter(at), show) for at, show in enumerate((signed, number, p_value, plain))]
    shown = [[column.show(column.value(row)) for row in rows] for column in DataTable(rows, columns, str).columns]
    assert shown == [
        ["+0.14", "−0.01", "0.00"],
        ["0.30", "–", "0.00"],
        ["0.520", "<0.050", "<0.001"],
        ["4.0", "4.5", "–"],
    ]
