import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.metrics import strip_thinking
from samework.metrics.replies import blank_thinking


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("I think it is good.", "I think it is good."),
        ("<think>Hmm.</think>\n\nGood.", "Good."),
        ("Hmm.</think>Good.", "Good."),
        ("Hmm.</think>More.</think>Good.", "Good."),
        ("<think>Hmm.", ""),
        ("<think>Hmm. <think> Hmm.</think>Good.", "Good."),
        ("Good.<THINKING>Hmm.</THINKING>Clear.<think>Hmm", "Good.\nClear."),
        ("[THINK]Hmm.[/THINK]Good.", "Good."),
        ("<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>Good.", "Good."),
    ],
)
def test_only_the_answer_is_left(text, answer):
    assert strip_thinking(text) == answer


@given(st.lists(st.sampled_from(["<think>", "</think>", "a", "b ", "\n"])).map("".join))
def test_blanking_keeps_the_answer_where_it_stood(text):
    blanked = blank_thinking(text)
    assert all(kept in (original, "\n") for kept, original in zip(blanked, text, strict=True))
    assert blanked.split() == strip_thinking(text).split()
