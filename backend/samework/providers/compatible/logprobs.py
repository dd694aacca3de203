"""Log-probabilities: from a server's to the numbers that a model weighed, each at its place in the reply."""

import math
import re
from dataclasses import replace

from samework.domain.calls import NumberOdds
from samework.domain.reply_limits import MOST_REPLY_CHARACTERS
from samework.domain.text import storable
from samework.providers.compatible.completion import Token

_WHOLE_NUMBER = re.compile(r"\s*[0-9]+\s*")


def number_odds(text: str, tokens: list[Token]) -> tuple[NumberOdds, ...]:
    """Place each number token in the text.

    Token lengths can't be added up: a token may hold half a character, and the list may begin with thinking
    that the text lacks. Digits survive both, so the two are matched digit by digit, from the end.
    """
    if len(text) > MOST_REPLY_CHARACTERS:
        return ()
    places = [digit.start() for digit in re.finditer("[0-9]", text)]
    odds = []
    for token in reversed(tokens):
        if token.token.startswith(("bytes:", "\\x", "<0x", "<|")):
            continue
        digits = re.findall("[0-9]", token.token)
        if not digits or not places:
            continue
        taken = places[-len(digits) :]
        del places[-len(digits) :]
        if [text[place] for place in taken] != digits:
            return ()
        if _WHOLE_NUMBER.fullmatch(token.token) and token.top_logprobs:
            lead = len(token.token) - len(token.token.lstrip())
            odds.append(NumberOdds(max(0, taken[0] - lead), token.token, _numbers(token)))
    return () if places else tuple(reversed(odds))


def odds_after_start(start: str, written: str, tokens: list[Token]) -> tuple[NumberOdds, ...]:
    """The odds in what follows a `reply_start`. The score is due at the first token that is not a space."""
    odds = [replace(each, offset=each.offset + len(start)) for each in number_odds(written, tokens)]
    spaces = ""
    for token in tokens:
        if token.token.strip(" "):
            if not (token.top_logprobs and written.startswith(spaces + token.token)):
                break
            due = NumberOdds(len(start + spaces), storable(token.token), _numbers(token), forced=True)
            return (due, *(each for each in odds if each.offset > due.offset))
        spaces += token.token
    return tuple(odds)


def _numbers(token: Token) -> dict[str, float]:
    """Two tokens can be spelt alike, such as a digit and its raw byte. The likelier one counts."""
    weighed = [
        (each.logprob, each.token)
        for each in (*(token.top_logprobs or []), token)
        if _WHOLE_NUMBER.fullmatch(each.token) and each.logprob is not None and math.isfinite(each.logprob)
    ]
    return {text: logprob for logprob, text in sorted(weighed)}
