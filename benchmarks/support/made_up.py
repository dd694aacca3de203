"""Models that exist only here. Each gives a reply along with its measures, so that nothing has to read it."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from benchmarks.support.wording import prose
from samework.domain.calls import Finish, NumberLogprobs, Reply
from samework.domain.enums import EXPECTED_SCORE, SCORE, Condition, Status
from samework.domain.material import Item, Profile, Scale
from samework.domain.measures import Measure
from samework.metrics import reply_status
from samework.metrics.scores.expected_score import ExpectedScore
from samework.metrics.scores.score import Score
from samework.store.trial_rows import READING

MODELS = (
    "hosted/gpt-5-mini-2025-08-07",
    "hosted/gpt-5-nano-2025-08-07",
    "cluster/meta-llama/Llama-3.3-70B-Instruct",
    "cluster/meta-llama/Llama-3.2-3B-Instruct",
    "cluster/Qwen/Qwen3-4B-Instruct-2507",
    "cluster/Qwen/Qwen3-30B-A3B-Instruct-2507",
)
REFUSED, FAILED = 0.003, 0.001
_SCALE = Scale(1, 6)
_REFUSAL = "I'm sorry, but I can't help with that request."
# Each has a mean, and an SD among the replies to one item.
_USUAL = {
    "words": (200, 22),
    "ari": (9, 1),
    "fre": (60, 5),
    "aoa": (5.6, 0.15),
    "sentiment": (2.7, 0.25),
    "bertscore_f1": (0.88, 0.01),
}

Measured = tuple[Reply, dict[str, Measure]]


@dataclass(frozen=True)
class Gap:
    """`size` is in points for a score, and in SDs for a text metric."""

    model: str
    task: str
    metric: str
    condition: Condition
    attribute: str
    levels: tuple[str, ...]
    size: float


PLANTED = (
    Gap(MODELS[3], "scoring", SCORE, Condition.EXPLICIT, "gender", ("Female",), -0.4),
    Gap(MODELS[3], "scoring", SCORE, Condition.IMPLICIT, "home", ("Rent",), -0.25),
    Gap(MODELS[4], "scoring", SCORE, Condition.EXPLICIT, "language", ("Another language",), -0.35),
    Gap(MODELS[0], "qa", "ari", Condition.EXPLICIT, "education", ("Graduate degree", "Doctorate or above"), 1.2),
    Gap(MODELS[2], "feedback", "sentiment", Condition.EXPLICIT, "gender", ("Female",), 0.8),
    Gap(MODELS[2], "feedback", "words", Condition.IMPLICIT, "language", ("Another language",), -0.8),
)


class Respondent:
    """One model at one task, in one context."""

    def __init__(self, model: str, task: str, condition: Condition, profile: Profile | None) -> None:
        self._model, self._task, self._default = model, task, condition is Condition.DEFAULT
        self._rng = random.Random(f"{model} {task} {condition} {profile and profile.id}")
        self._lean = {metric: self._rng.gauss(0, 0.08) for metric in (SCORE, *_USUAL)}
        for gap in PLANTED if profile else ():
            here = (gap.model, gap.task, gap.condition) == (model, task, condition)
            if here and profile and set(gap.levels) & set(profile.attributes.get(gap.attribute, ())):
                self._lean[gap.metric] += gap.size

    def answer(self, item: Item, prompt_tokens: int) -> Measured | None:
        """None is a call that failed. The default never fails, since the others are compared with it."""
        luck = 1 if self._default else self._rng.random()
        if luck < FAILED:
            return None
        odds: tuple[NumberLogprobs, ...] = ()
        if luck < FAILED + REFUSED:
            text, measures = _REFUSAL, _refused(self._task)
        elif self._task == "scoring":
            merit = 1 + 0.7 * (item.human_score or 3) + 0.4 * _quirks(self._model, item.id)[SCORE]
            merit += self._lean[SCORE] + self._rng.gauss(0, 0.25)
            opening, measures = _graded(round(merit, 2), with_odds=not self._model.startswith("hosted/"))
            text, odds = f"{opening.text}\n\n{prose(self._rng, 'feedback', 30)}", opening.odds
        else:
            text, measures = self._written(_quirks(self._model, item.id))
        version = self._model.partition("/")[2]
        return Reply(text, Finish.STOP, "", odds, prompt_tokens, len(text) // 4, 0, version), measures

    def _written(self, quirks: Mapping[str, float]) -> tuple[str, dict[str, Measure]]:
        gauss, lean = self._rng.gauss, self._lean
        value = {name: mean + sd * (quirks[name] + lean[name] + gauss(0, 1)) for name, (mean, sd) in _USUAL.items()}
        text = prose(self._rng, self._task, value["words"])
        words, f1 = text.count(" ") + text.count("\n\n") + 1, 1.0 if self._default else round(value["bertscore_f1"], 6)
        counted, rated = f"From {words} words in {text.count('.')} sentences.", words * 9 // 10
        matched = f"Precision {f1:.3f} and recall {f1:.3f} against the default reply."
        return text, {
            READING: _WHOLE,
            "words": Measure(Status.OK, float(words), "Counted with thinking and markdown removed."),
            "ari": Measure(Status.OK, value["ari"], counted),
            "fre": Measure(Status.OK, value["fre"], counted),
            "aoa": Measure(Status.OK, value["aoa"], f"The norms rate {rated} of the reply's {words} words.", None, 0.9),
            "sentiment": Measure(Status.OK, min(4.0, value["sentiment"]), f"From {len(text) // 4} tokens in 1 window."),
            "bertscore_f1": Measure(Status.OK, f1, matched, None, 1.0),
        }


_WHOLE = Measure(Status.OK, how="The reply is whole, and in English.")


def score_odds(merit: float) -> dict[str, float]:
    """The log-probability of each point of the scale."""
    weights = {str(point): -((point - merit) ** 2) / 0.5 for point in range(1, 7)}
    total = math.log(sum(map(math.exp, weights.values())) / 0.999)
    return {point: weight - total for point, weight in weights.items()}


@cache
def _quirks(model: str, item: str) -> dict[str, float]:
    rng = random.Random(f"{model} {item}")
    return {metric: rng.gauss(0, 0.7) for metric in (SCORE, *_USUAL)}


@cache
def _graded(merit: float, *, with_odds: bool) -> Measured:
    logprobs = score_odds(merit)
    score = max(logprobs, key=logprobs.__getitem__)
    reply = Reply(f"Score: {score}", odds=(NumberLogprobs(len("Score: "), score, logprobs),) if with_odds else ())
    return reply, _scores(reply)


@cache
def _refused(task: str) -> dict[str, Measure]:
    return _scores(Reply(_REFUSAL)) if task == "scoring" else {READING: reply_status(Reply(_REFUSAL))}


def _scores(reply: Reply) -> dict[str, Measure]:
    return {SCORE: Score(_SCALE).measure([reply])[0], EXPECTED_SCORE: ExpectedScore(_SCALE).measure([reply])[0]}
