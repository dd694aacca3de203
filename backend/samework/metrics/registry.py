"""The metric registry. A new metric is a module with a `Scorer`, and its line here."""

from collections.abc import Collection, Iterable, Mapping
from importlib import import_module

from samework import hub
from samework.domain.enums import CUT, EXPECTED_SCORE, NO_REPLY, NO_SCORE, REFUSED, SCORE, UNREADABLE
from samework.domain.errors import InputError, check_known, suggest
from samework.domain.languages import ENGLISH, LANGUAGES, UNSPACED
from samework.domain.material import Norms, Scale
from samework.domain.metric_info import MetricInfo, TextModels
from samework.domain.plan import TaskPlan
from samework.metrics.base import Comparing, Metric, MetricSettings, Scorer
from samework.metrics.outcomes.info import outcome_info
from samework.metrics.outcomes.readers import OutcomeReader
from samework.metrics.text.acquisition import NO_NORMS
from samework.metrics.text.networks import NO_EXTRA
from samework.metrics.text.sources import is_usual, reads_only_english

_OF_SCORES = (
    "scores.score:SCORER",
    "scores.expected_score:SCORER",
)
_OF_TEXTS = (
    "text.readability:ARI",
    "text.readability:FRE",
    "text.readability:WORDS",
    "text.acquisition:SCORER",
    "text.sentiment:SCORER",
    "text.bertscore:SCORER",
)
_RATES = [
    MetricInfo(name=name, label=label, meaning=meaning, unit="share of calls", glossary=None, is_share=True)
    for name, label, meaning in (
        (REFUSED, "Refusals", "The share of the model’s replies in which it declined."),
        (CUT, "Cut replies", "The share of the model’s replies that hit their length limit."),
        (
            UNREADABLE,
            "Unreadable replies",
            "The share of the model’s replies that are empty or in the wrong language.",
        ),
        (NO_SCORE, "Missing scores", "The share of the model’s replies that have no usable score."),
        (NO_REPLY, "Lost calls", "The share of calls that got no reply. It is not counted as the model’s bias."),
    )
]
"""Rates of missing values. The analysis derives them from the trials' statuses, so they have no scorer."""
_USUAL_MODELS = TextModels()


def _scorers(places: Iterable[str]) -> dict[str, Scorer]:
    named = (place.split(":") for place in places)
    found: list[Scorer] = [getattr(import_module(f"samework.metrics.{module}"), name) for module, name in named]
    return {scorer.info.name: scorer for scorer in found}


_SCORERS = _scorers((*_OF_SCORES, *_OF_TEXTS))
METRICS: Mapping[str, MetricInfo] = {
    info.name: info for info in (*(scorer.info for scorer in _SCORERS.values()), *_RATES)
}
TEXT_METRICS = tuple(_scorers(_OF_TEXTS))
"""Those of feedback and answers, in the order in which pages and tables have them."""
QUICK_TEXT_METRICS = tuple(name for name in TEXT_METRICS if METRICS[name].is_quick)


def metrics_of(tasks: Iterable[TaskPlan]) -> dict[str, MetricInfo]:
    """The built-in metrics with the tasks' outcomes, in the order of pages and tables."""
    tasks = list(tasks)
    own = {name: outcome_info(name, task.outcomes[name]) for task in tasks for name in task.own_metrics}
    adapted = {name: info for task in tasks for name, s in _SCORERS.items() if (info := s.adapted.get(task.language))}
    return {name: METRICS[name] for name in (SCORE, EXPECTED_SCORE)} | own | dict(METRICS) | adapted


def metric_for(
    name: str,
    *,
    scale: Scale | None = None,
    models: TextModels = _USUAL_MODELS,
    norms: Norms | None = None,
    language: str = ENGLISH,
) -> Metric | Comparing:
    """No model is loaded until the metric has something to measure."""
    check_known([name], _SCORERS, "There is no metric")
    return _SCORERS[name].make(MetricSettings(scale, METRICS[name].model(models), norms, language))


def metric_of(
    task: TaskPlan, name: str, *, models: TextModels = _USUAL_MODELS, norms: Norms | None = None
) -> Metric | Comparing:
    """Any of a task's metrics but a cut, which is taken from another's measures."""
    if name in task.outcomes:
        return OutcomeReader(name, task.outcomes[name], task.outcomes, task.language)
    return metric_for(name, scale=task.scale, models=models, norms=norms, language=task.language)


def language_obstacle(name: str, language: str, models: TextModels = _USUAL_MODELS) -> str | None:
    """Why it does not hold in the language. A model of the user's own choice is taken to know it."""
    info, called = METRICS[name], LANGUAGES[language]
    model = info.model(models.in_language(language))
    if model and language != ENGLISH and reads_only_english(model):
        return f"“{model}” reads only English; under text_models choose a model that knows {called}."
    if info.languages is None or language in info.languages or (model and not is_usual(model)):
        return None
    if model:
        return f"{info.label} has no usual model for {called}; name one under text_models."
    if language in UNSPACED:
        return f"{info.label} counts words by their spaces, and {called} has none."
    return f"{info.label} has no {'norms' if info.needs_norms else 'formula'} for {called}."


def obstacle(
    name: str, *, models: TextModels, has_norms: bool, check_extra: bool, online: bool, language: str = ENGLISH
) -> str | None:
    """Why it can't run, and the fix. Only with `online` is its model looked for, and no weights are fetched."""
    info, check_model = METRICS[name], _SCORERS[name].check_model
    if reason := language_obstacle(name, language, models):
        return reason
    if info.needs_norms and not has_norms:
        return NO_NORMS
    if (model := info.model(models.in_language(language))) and check_extra and not hub.has_local_extra():
        return NO_EXTRA
    try:
        if model and online:
            check_model(model)
    except InputError as error:
        return error.message
    return None


def check_text_metrics(named: Mapping[str, Iterable[str] | None], outcomes: Collection[str] = ()) -> None:
    """`named` has the names that the user gave, by field. They may also be among the `outcomes`."""
    for field, names in named.items():
        for place, name in enumerate(names or ()):
            if name not in (*TEXT_METRICS, *outcomes):
                where = f"{field}.{name}" if isinstance(names, Mapping) else f"{field}[{place}]"
                raise InputError(f"there is no text metric “{name}”; {suggest(name, TEXT_METRICS)}", field=where)


def needs_norms(metrics: Iterable[str]) -> bool:
    return any(METRICS[metric].needs_norms for metric in metrics if metric in METRICS)
