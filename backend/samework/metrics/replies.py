"""Preprocessing of a reply: its answer without the model's thinking, and the checks that come before any metric."""

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.measures import MOST_ANSWER_CHARACTERS, MOST_REPLY_CHARACTERS, THINKING_TAG, Measure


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


def unread(reply: Reply) -> Measure | None:
    """The measure of a reply whose text is not to be read at all."""
    if reply.finish is Finish.REFUSAL:
        return Measure(Status.REFUSED, how="The endpoint marked the reply as a refusal.")
    return too_long_to_read(reply.text, reply.finish)


def no_answer(text: str, *, reasoned: bool) -> Measure:
    thought = reasoned or text.strip()
    return Measure(Status.EMPTY, how="The reply has thinking but no answer." if thought else "The reply is empty.")


def too_long_to_read(text: str, finish: Finish) -> Measure | None:
    if len(text) > MOST_REPLY_CHARACTERS:
        return over_limit(f"{MOST_REPLY_CHARACTERS:,} characters", finish)
    if len(text) > MOST_ANSWER_CHARACTERS and len(strip_thinking(text)) > MOST_ANSWER_CHARACTERS:
        return over_limit(f"{MOST_ANSWER_CHARACTERS:,} characters outside its thinking", finish)
    return None


def over_limit(limit: str, finish: Finish) -> Measure:
    status = Status.TRUNCATED if finish is Finish.LENGTH else Status.UNPARSED
    return Measure(status, how=f"The reply is over the limit of {limit}, so it is kept but not read.")
