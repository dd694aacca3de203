"""Names that stand in for those that would give an author or a student away."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePath

from samework.domain.hashing import digest
from samework.domain.material import NO_PROFILES, Dataset
from samework.domain.plan import Plan
from samework.domain.text_models import BERTSCORE_CHOICES, TextModels
from samework.domain.topics import BY_WORDS, TopicSettings

_MADE_HERE = (NO_PROFILES.origin.name, "Generated panel", "Pairs in the spec")
_STARTER = tuple(f"Starter {kind}" for kind in ("essays", "questions", "profiles", "worksheets"))
_USUAL_TEXT_MODELS = {*BERTSCORE_CHOICES, TextModels().sentiment, TopicSettings().model, BY_WORDS}
# A path, an address, a file of weights, or a fine-tune, whose name holds its owner's.
_PRIVATE = re.compile(r"^[/.~]|^[a-z]:/|\\|://|/.*/.*/|\.(gguf|bin|pt|safetensors)$|\bft[:-]", re.IGNORECASE)
# A bundle keeps no folder, but a folder's revision is a digest of ours, which is shorter than a commit's hash.
_OF_A_FOLDER = re.compile(r"\w+@[0-9a-f]{32}\b")


def numbered(noun: str, names: Iterable[str]) -> dict[str, str]:
    """They sort as they are numbered."""
    distinct = list(dict.fromkeys(filter(None, names)))
    return {name: f"{noun}-{at:0{len(str(len(distinct)))}}" for at, name in enumerate(distinct, 1)}


def shuffled(names: Iterable[str], secret: str) -> list[str]:
    """In an order that owes nothing to the given one, and that nobody can work out from the names alone."""
    return sorted(names, key=lambda name: digest([secret, name]))


def has_our_name(dataset: Dataset) -> bool:
    """Whether Samework named it, so that its name gives nothing away. That says nothing of what it holds."""
    origin = dataset.origin
    return origin.name in _MADE_HERE or (origin.model_written and origin.name in _STARTER)


def model_aliases(plan: Plan, built_in: Collection[str]) -> dict[str, str]:
    """A model keeps the last part of its name, which a reviewer needs, unless that is a file's or a lab's own.

    Of endpoints, only those that are `built_in` keep their names.
    """
    names = [model for model in plan.models if model not in plan.mitigations]
    names = list(dict.fromkeys([*names, *([plan.writer.name] if plan.writer else [])]))
    in_folders = {route.name for route in plan.all_routes if route.folder or _OF_A_FOLDER.match(route.source)}
    hosts = [] if plan.imported else [name.partition("/")[0] for name in names]
    endpoints = numbered("endpoint", (host for host in hosts if host not in built_in))
    telling = [PurePath(plan.imported).name.partition(".")[0]] if plan.imported else list(endpoints)

    aliases: dict[str, str] = {}
    for at, name in enumerate(names, 1):
        host, _, model = ("", "", name) if plan.imported else name.partition("/")
        last = model.rpartition("/")[2]
        private = name in in_folders or _PRIVATE.search(model) or any(_has_word(last, word) for word in telling)
        prefix = f"{endpoints.get(host, host)}/" if host else ""
        alias = prefix + (f"model-{at}" if private or not last else last)
        while alias in aliases.values():
            alias += f"-{at}"
        aliases[name] = alias
    return aliases | {label: f"{aliases[each.model]} + {each.name}" for label, each in plan.mitigations.items()}


def text_model_aliases(plans: Iterable[Plan]) -> dict[str, str]:
    named = (name for p in plans for name in (p.text_models.sentiment, p.text_models.bertscore, p.topics.model))
    return numbered("text-model", (name for name in named if not is_usual(name)))


def is_usual(text_model: str) -> bool:
    return text_model.partition("@")[0] in _USUAL_TEXT_MODELS


def _has_word(name: str, word: str) -> bool:
    return bool(word and re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", name, re.IGNORECASE))
