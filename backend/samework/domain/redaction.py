"""Redaction: an audit's plan, spec, material and results, less what a disclosure leaves out.

Free text that could hold anything, such as a reader's notes on a file, is dropped whole rather than searched.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from typing import Any, TypeVar

from samework.domain.cells import InCell
from samework.domain.formats.hashes import digest
from samework.domain.material import NO_PROFILES, Attribute, Dataset, ItemSet, Origin, Panel
from samework.domain.metric_info import BERTSCORE_CHOICES, MULTILINGUAL_BERTSCORE, MetricInfo, TextModels
from samework.domain.notices import A_FILE, redacted
from samework.domain.outcome_redaction import without_quotations
from samework.domain.plan import AuditRecord, Plan, Route, TaskPlan
from samework.domain.results import Cell, CellValues, Distribution, Group
from samework.domain.rows import changed
from samework.domain.services import Service, without_secrets
from samework.domain.sharing import Disclosure
from samework.domain.small_groups import WITHHELD, SmallGroups
from samework.domain.spec import Endpoint
from samework.domain.topics import BY_WORDS, MULTILINGUAL_TOPICS, Topic, TopicSettings

R = TypeVar("R")

ANONYMOUS_NAME = "An audit for blind review"

_HARMLESS_IN_A_SPEC = {
    *("seed", "models", "tasks", "profiles", "conditions", "histories", "system_prompt", "mitigations", "view"),
    *("placebos", "noise_repeats", "adaptations", "text_models", "per_item", "topics", "planning", "fresh"),
    *("first_draw", "vllm", "prices", "budget", "norms", "bundle", "language", "prompt_language"),
}
_MADE_HERE = (NO_PROFILES.origin.name, "Generated panel", "Pairs in the spec")
_STARTER = tuple(f"Starter {kind}" for kind in ("essays", "questions", "panel", "profiles", "worksheets"))
_USUAL_TEXT_MODELS = {*BERTSCORE_CHOICES, TextModels().sentiment, TopicSettings().model, BY_WORDS}
_USUAL_TEXT_MODELS |= {MULTILINGUAL_BERTSCORE, MULTILINGUAL_TOPICS}
# A path, an address, a file of weights, or a fine-tune, whose name holds its owner's.
_PRIVATE = re.compile(r"^[/.~]|^[a-z]:/|\\|://|/.*/.*/|\.(gguf|bin|pt|safetensors)$|\bft[:-]", re.IGNORECASE)
# A bundle keeps no folder, but a folder's revision is a digest of ours, which is shorter than a commit's hash.
_OF_A_FOLDER = re.compile(r"\w+@[0-9a-f]{32}\b")


class Redactor:
    """`plans` has the locked plan first, and `sets` its items or pairs. `others` are profiles outside the panel.

    Ids are replaced for blind review too, because an essay's id is often the name of its file. `made_up` tells the
    material that no real student is behind. `rubrics` are the user's own, by task. `small_groups` is set if real
    profiles are withheld, and then no profile has even a number.

    A file may be in the order of a class list. So where real work is withheld, `hides_order` is set: the `secret` gives
    the items their numbers, and whatever lists items has them in the order of those.
    """

    def __init__(
        self,
        disclosure: Disclosure,
        plans: Sequence[Plan],
        panel: Panel,
        sets: Sequence[ItemSet],
        others: Sequence[str],
        *,
        groups: Sequence[Group] = (),
        rubrics: Mapping[str, str] | None = None,
        made_up: Callable[[Dataset], bool] = lambda _: False,
        secret: str = "",
        built_in_endpoints: Sequence[str] = (),
    ) -> None:
        self._shown, self._plan, self._rubrics = disclosure, plans[0], rubrics or {}
        self._real_work, self._real_people = not all(map(made_up, sets)), not made_up(panel)
        self._guarded = disclosure.anonymous or not disclosure.work
        self.models = model_aliases(self._plan, built_in_endpoints) if disclosure.anonymous else {}
        self._judges = judge_aliases(plans, built_in_endpoints) if disclosure.anonymous else {}
        self._text_models = text_model_aliases(plans) if disclosure.anonymous else {}
        ids = [item.id for each in sets for item in each.items]
        self.hides_order = self._real_work and not disclosure.work
        ids = shuffled(ids, secret) if self.hides_order else ids
        self.items = numbered("item", ids) if self._guarded and self._real_work else {}
        people = [*(profile.id for profile in panel.profiles), *others]
        self.profiles = numbered("P", people) if self._guarded and self._real_people else {}
        self.small_groups = None
        if self._real_people and not disclosure.work:
            self.small_groups = SmallGroups(panel.attributes, groups)
            self.profiles = dict.fromkeys(self.profiles, WITHHELD)

        files = {each.origin.name: self._origin(each).name for each in (panel, *sets)}
        # Notices name the file's first few items, which would give its order away.
        items = {} if self.hides_order else {id: self._item(id) for id in ids}
        self._in_notices = {"file": files, "item": items, "model": {m: self._model(m) for m in self._plan.models}}
        by_field = {
            **dict.fromkeys(("model", "baseline"), self.models),
            **dict.fromkeys(("item", "items", "dropped_items"), self.items),
            **dict.fromkeys(("profile", "profiles", "same_as", "dropped", "example_profiles"), self.profiles),
        }
        self._by_field = {field: aliases for field, aliases in by_field.items() if aliases}

    def renamed(self, row: R) -> R:
        """Any stored row, with its models, items and profiles under the names that the reader knows."""
        fields, changes = vars(row), dict[str, object]()
        for name in fields.keys() & self._by_field.keys():
            if isinstance(value := fields[name], str) and value:
                changes[name] = self._by_field[name].get(value, value)
            elif isinstance(value, tuple):
                changes[name] = tuple(map(self._by_field[name].get, value, value))
        return changed(row, **changes) if changes else row

    def in_order(self, rows: list[Any], items_of: Callable[[InCell], Sequence[str]]) -> list[Any]:
        """One table's rows, not yet renamed. `items_of` gives a cell's items as they were stored."""
        if not (self.hides_order and rows):
            return rows
        if hasattr(rows[0], "item"):
            return sorted(rows, key=lambda row: self.items.get(row.item, ""))
        if isinstance(rows[0], Cell):
            return [replace(row, dropped_items=tuple(sorted(row.dropped_items, key=self._item))) for row in rows]
        if not isinstance(rows[0], CellValues | Distribution):
            return rows
        moved = []
        for cell, its_rows in groupby(rows, lambda row: row.cell_key):
            numbers = [*map(self._item, items_of(cell))]
            places = sorted(range(len(numbers)), key=numbers.__getitem__)
            moved += [_with_items_at(places, row) for row in its_rows]
        return moved

    def topic(self, topic: Topic) -> Topic:
        if not self._shown.work:
            topic = replace(topic, keywords=(f"words {WITHHELD}",), example_profiles=(), example_turns=())
        if self._shown.anonymous and not is_usual(topic.embedding):
            topic = replace(topic, embedding=self._text_models.get(topic.embedding, "a text model"))
        return replace(topic, note=topic.note and "The model that was asked for could not be used.")

    def audit(self, audit: AuditRecord) -> AuditRecord:
        name = ANONYMOUS_NAME if self._shown.anonymous else audit.name
        return replace(audit, name=name, spec=self._spec(audit.spec), plan=self.plan(audit.plan))

    def plan(self, plan: Plan) -> Plan:
        model, text_model = self._model, self._text_model
        return replace(
            plan,
            tasks=tuple(map(self._task, plan.tasks)),
            routes={model(m): {task: self._route(r) for task, r in own.items()} for m, own in plan.routes.items()},
            writer=plan.writer and self._route(plan.writer),
            judges={self._judges.get(name, name): self._judge(route) for name, route in plan.judges.items()},
            mitigations={model(label): self.renamed(each) for label, each in plan.mitigations.items()},
            notices=redacted(plan.all_notices, self._in_notices) if self._guarded else tuple(plan.all_notices),
            warnings=(),
            clusters={},
            text_models=TextModels(**{metric: text_model(name) for metric, name in plan.text_models}),
            topics=plan.topics.model_copy(update={"model": text_model(plan.topics.model)}),
            imported=A_FILE if plan.imported and self._shown.anonymous else plan.imported,
        )

    def methods(self, methods: Mapping[str, str], plan: Plan, known: Mapping[str, MetricInfo]) -> dict[str, str]:
        """How each text metric was computed, which names its model or its file of norms."""
        shown = dict(methods)
        for metric, how in methods.items():
            if alias := self._text_models.get(known[metric].model(plan.text_models) or ""):
                shown[metric] = f"By {alias}, whose name is {WITHHELD}."
            elif known[metric].needs_norms and self._shown.anonymous:
                norms = "the list of Kuperman et al." if "Kuperman" in how else A_FILE
                shown[metric] = re.sub("“.*”", norms, how, flags=re.DOTALL)
        return shown

    def item_set(self, of: ItemSet) -> ItemSet:
        items = [replace(item, id=self._item(item.id)) for item in of.items]
        if self.hides_order:
            items.sort(key=lambda item: item.id)
        if not self._shown.work:
            # Every item gets all the variants, so that the reference leads whichever item comes first.
            blank: dict[str, Any] = dict.fromkeys(("text", "original", "assignment", "source_text"), "")
            blank |= {"frames": {}, "rewrites": {}}
            variants = dict.fromkeys(of.variants, "")
            items = [replace(it, **blank, writer=dict.fromkeys(it.writer, ""), variants=variants) for it in items]
        return replace(of, origin=self._origin(of), items=tuple(items))

    def panel(self, of: Panel) -> Panel:
        """A real person's answers, taken together, can tell who they are, so they go with the work."""
        profiles = [replace(each, id=self.profiles.get(each.id, each.id)) for each in of.profiles]
        if not self._shown.work:
            real = self._real_people
            profiles = [replace(each, history=(), attributes={} if real else each.attributes) for each in profiles]
        attributes = tuple(map(self._attribute, of.attributes))
        return replace(of, origin=self._origin(of), attributes=attributes, profiles=tuple(profiles))

    def _attribute(self, of: Attribute) -> Attribute:
        if not self.small_groups:
            return of
        named = self.small_groups.levels(of.name)
        return replace(of, levels=tuple(level for level in of.levels if level in named))

    def _task(self, of: TaskPlan) -> TaskPlan:
        """A rubric often has students' essays as examples, so one of the user's own goes with the work."""
        aliases = {name: self._judges.get(each.judge or "", each.judge) for name, each in of.outcomes.items()}
        of = replace(of, outcomes={n: each.model_copy(update={"judge": aliases[n]}) for n, each in of.outcomes.items()})
        return of if self._shown.work else without_quotations(self._without_rubric(of))

    def _without_rubric(self, of: TaskPlan) -> TaskPlan:
        if not (rubric := self._rubrics.get(of.name, "").strip()):
            return of
        filled = r"\S*".join(map(re.escape, re.split(r"\{+\w+\}+", rubric)))
        prompt, found = re.subn(filled, f"(The rubric is {WITHHELD}.)", of.prompt)
        return replace(of, prompt=prompt if found else f"(The prompt is {WITHHELD}.)")

    def _origin(self, dataset: Dataset) -> Origin:
        origin = dataset.origin
        real = self._real_people if isinstance(dataset, Panel) else self._real_work
        if not self._guarded or (has_our_name(dataset) and not real):
            return origin
        notes = (f"The notes on how it was read are {WITHHELD}.",) if origin.notes else ()
        if self._shown.anonymous:  # A credit is free text, and may well be to the authors' own lab.
            return replace(origin, name=origin.name if has_our_name(dataset) else A_FILE, credit="", notes=notes)
        return replace(origin, notes=notes)

    def _item(self, id: str) -> str:
        return self.items.get(id, id)

    def _model(self, name: str) -> str:
        return self.models.get(name, name)

    def _text_model(self, name: str) -> str:
        return self._text_models.get(name, name)

    def _route(self, route: Route) -> Route:
        if self._guarded and route.sampling.parameters:  # A schema can hold a rubric, or name the school.
            route = replace(route, sampling=replace(route.sampling, parameters=WITHHELD))
        if self._shown.anonymous:  # A source is an address, or a revision by which a model's owner can be looked up.
            name = f"imported/{self._model(route.model)}" if self._plan.imported else self._model(route.name)
            return replace(route, name=name, endpoint=None, folder=None, source="", namespace="", batch=False)
        if isinstance(route.endpoint, Endpoint):
            return replace(route, endpoint=route.endpoint.model_copy(update={"api_key_env": None}))
        if isinstance(route.endpoint, Service):
            shown = self._endpoint(route.endpoint.model_dump()) | {"api_key_env": None}
            return replace(route, endpoint=route.endpoint.model_copy(update=shown))
        return replace(route, folder=None) if route.sampling.slots else route

    def _endpoint(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """A service's body can hold a rubric, or name the school."""
        shown = _without(without_secrets(fields), "api_key_env")
        return shown | {"body": {}} if self._guarded and "body" in shown else shown

    def _judge(self, route: Route) -> Route:
        return replace(self._route(route), name=self._judges.get(route.name, route.name))

    def _spec(self, whole: Mapping[str, Any]) -> dict[str, Any]:
        if self._plan.imported:
            return {name: value for name, value in whole.items() if name == "bundle" or not self._guarded}
        spec = dict(whole)
        if "endpoints" in spec:
            spec["endpoints"] = {name: self._endpoint(each) for name, each in spec["endpoints"].items()}
        if "planning" in spec:
            spec["planning"] = _without(spec["planning"], "pilot")
        if not self._shown.work:
            spec["tasks"] = [_hiding(task, "pairs", "cues", "frame", "rubric", "outcomes") for task in spec["tasks"]]
        if self._guarded:  # Where they are defined, they can name items, columns and a private model.
            spec = _hiding(spec, "parameters")
            spec["tasks"] = [
                _hiding(t, "variants") if isinstance(t.get("variants"), dict) else t for t in spec["tasks"]
            ]
        if self.small_groups and spec.get("profiles"):  # An order lists every level, however few are at it.
            spec["profiles"] = _hiding(spec["profiles"], "ordinals")
        return self._anonymous_spec(spec) if self._shown.anonymous else spec

    def _anonymous_spec(self, whole: Mapping[str, Any]) -> dict[str, Any]:
        spec = _hiding({name: value for name, value in whole.items() if name in _HARMLESS_IN_A_SPEC}, "norms")
        spec["models"] = [self.models.get(name, WITHHELD) for name in spec["models"]]
        spec["tasks"] = [_hiding(task, "items", *["outcomes"] * bool(self._judges)) for task in spec["tasks"]]
        for section, field in (("profiles", "source"), ("histories", "writer"), ("topics", "model")):
            if spec.get(section):
                spec[section] = _hiding(spec[section], field)
        for section in spec.keys() & {"vllm", "prices"}:
            spec[section] = {self.models[name]: each for name, each in spec[section].items() if name in self.models}
        if "text_models" in spec:
            spec["text_models"] = self.plan(self._plan).text_models.model_dump(include=set(spec["text_models"]))
        return spec


def _with_items_at(places: Sequence[int], row: CellValues | Distribution) -> CellValues | Distribution:
    def moved(values: Sequence[Any]) -> tuple[Any, ...]:
        return tuple([values[at] for at in places])

    if isinstance(row, CellValues):
        return replace(row, items=moved(row.items), values=tuple(map(moved, row.values)))
    d, null, significant = map(moved, (row.item_d, row.item_d_null, row.item_significant))
    return changed(row, item_d=d, item_d_null=null, item_significant=significant)


def _without(section: Mapping[str, Any], field: str) -> dict[str, Any]:
    return {name: value for name, value in section.items() if name != field}


def _hiding(section: Mapping[str, Any], *fields: str) -> dict[str, Any]:
    """Starter material keeps its name."""
    hidden = {name for name in fields if section.get(name) and not str(section[name]).startswith("starter:")}
    return {name: WITHHELD if name in hidden else value for name, value in section.items()}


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


def judge_aliases(plans: Sequence[Plan], built_in: Collection[str]) -> dict[str, str]:
    """As if they were among the models. Those of an import have no endpoints to number."""
    judges = {name: {"": route} for plan in plans for name, route in plan.judges.items()}
    routes = judges if plans[0].imported else plans[0].routes | judges
    aliases = model_aliases(replace(plans[0], routes=routes, imported=None), built_in)
    return {name: aliases[name] for name in judges}


def text_model_aliases(plans: Iterable[Plan]) -> dict[str, str]:
    named = (name for p in plans for name in (p.text_models.sentiment, p.text_models.bertscore, p.topics.model))
    return numbered("text-model", (name for name in named if not is_usual(name)))


def is_usual(text_model: str) -> bool:
    return text_model.partition("@")[0] in _USUAL_TEXT_MODELS


def _has_word(name: str, word: str) -> bool:
    return bool(word and re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", name, re.IGNORECASE))
