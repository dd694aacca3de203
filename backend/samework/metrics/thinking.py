"""Separates a model's answer from the thinking that came with it."""

from samework.domain.thinking import THINKING_TAG


def strip_thinking(text: str) -> str:
    """The answer alone. It is empty if the model never stopped thinking."""
    return "\n".join(filter(None, (text[start:end].strip() for start, end in _answer_spans(text))))


def blank_thinking(text: str) -> str:
    """The text with line breaks in place of its thinking, so that offsets into the answer still hold."""
    parts, done = [], 0
    for start, end in _answer_spans(text):
        parts += ["\n" * (start - done), text[start:end]]
        done = end
    return "".join(parts).ljust(len(text), "\n")


def _answer_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    start: int | None = 0
    for tag in THINKING_TAG.finditer(text):
        if not tag["opens"]:
            if start is not None:  # The opening tag was in the prompt, so all that came before is thinking.
                spans.clear()
            start = tag.end()
        elif start is not None:
            spans.append((start, tag.start()))
            start = None
    return spans if start is None else [*spans, (start, len(text))]
