"""Separates a model's answer from the thinking that came before it."""


def strip_thinking(text: str) -> str:
    return text.rpartition("</think>")[2].partition("<think>")[0]
