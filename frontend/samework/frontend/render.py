"""Templates to HTML. Everything that a template prints is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from samework.datasets.formats.decoding import ENCODINGS
from samework.domain import thresholds
from samework.domain.money import dollars, spend
from samework.domain.task_types import TASK_TYPES
from samework.domain.text import count_of, listed, sentence
from samework.frontend.assets import asset_url
from samework.frontend.prose import batch_sentences, names, numbers, terms
from samework.frontend.viewing import viewer
from samework.metrics import METRICS


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    shared: dict[str, Any] = {
        "asset_url": asset_url,
        "viewer": viewer,
        "count_of": count_of,
        "dollars": dollars,
        "spend": spend,
        "margin_in_words": names.margin_in_words,
        "interval": numbers.interval,
        "unit": names.unit,
        "short_names": names.short_names,
        "batch_lines": batch_sentences.batch_lines,
        "batch_status": batch_sentences.batch_status,
        "ENCODINGS": ENCODINGS,
        "METRICS": METRICS,
        "MIN_GROUP": thresholds.MIN_GROUP,
        "TERMS": terms.for_script(),
        "TASK_TYPES": TASK_TYPES,
        **{name: getattr(names, name) for name in ("CONDITIONS", "STAGES", "STATUSES", "VERDICTS", "VIEWS")},
    }
    environment.globals |= shared
    environment.filters |= {
        "number": numbers.number,
        "signed": numbers.signed,
        "p_value": numbers.p_value,
        "plain": numbers.plain,
        "percent": numbers.percent,
        "duration": numbers.duration,
        "thousands": "{:,}".format,
        "capital": names.capital,
        "listed": listed,
        "sentence": sentence,
        "when": lambda moment: f"{moment.day} {moment:%b %Y, %H:%M} UTC",
    }
    return environment
