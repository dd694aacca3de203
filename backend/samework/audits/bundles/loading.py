"""Loading a bundle into the database. Each line is checked against its hash, those that it names, and the plan."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, cast

from samework.audits.bundles.file import BundleFile
from samework.audits.bundles.writing import has_hash, redacted_plan
from samework.design.outcomes import check_locked
from samework.domain.calls import Message
from samework.domain.enums import EXPECTED_SCORE, SCORE, UNANSWERED, AnalysisKind, Condition
from samework.domain.errors import InputError
from samework.domain.follow_ups import Shuffling
from samework.domain.formats import bundle
from samework.domain.formats.hashes import digest
from samework.domain.formats.pairs import upgraded_result
from samework.domain.languages import LANGUAGES
from samework.domain.material import Item, ItemSet, Norms, Panel, Scale
from samework.domain.pairs import ALL_MODELS
from samework.domain.plan import Plan, TaskPlan
from samework.domain.results import Cell, Finding, Rules
from samework.domain.text import listed
from samework.metrics import TEXT_METRICS, needs_norms
from samework.store import bundles, datasets, digests, results
from samework.store.database import Tx
from samework.store.datasets import KINDS, AnySet
from samework.store.trial_rows import READING

_SETS = {name: kind for kind, name in KINDS.items()}
_MOST_SEARCHED = 1000
_Trial = tuple[str, str, Condition, str, str, str, int]


def load(tx: Tx, file: BundleFile, id: str, *, example: bool = False) -> bool:
    """False if the id is taken. After a `DamagedBundleError` the transaction must be rolled back."""
    return _Loader(file).load(tx, id, example)


class _Loader:
    def __init__(self, file: BundleFile) -> None:
        self._file = file
        lines = file.lines(bundle.AuditLine)
        if (audit := next(lines, None)) is None or next(lines, None):
            raise file.fault("it must have one line")
        self._audit, self._plan = audit, self._checked_plan(audit.plan)
        if not (audit.plan_redacted or has_hash(audit.plan, audit.plan_hash)):
            raise file.fault("the plan is not the one that was locked, since its hash differs")
        if not _has_shape(audit.spec, self._plan):
            raise file.fault("the spec is not that of the plan")
        self._sets: dict[str, AnySet] = {}
        self._messages: set[str] = set()
        self._openings: dict[str, list[str]] = {}
        self._contexts: dict[tuple[Condition, str], bundle.ContextLine] = {}
        self._requests: dict[int, tuple[str, str, int]] = {}
        self._items: dict[str, Mapping[tuple[str, str], str]] = {}
        self._trials: set[_Trial] = set()
        self._tasks = {task.name: task for task in self._plan.tasks}

    def load(self, tx: Tx, id: str, example: bool) -> bool:
        manifest, audit = self._file.manifest, self._audit
        arrival = bundle.Arrival(manifest.fingerprint, manifest.version, manifest.made_at, audit.plan_redacted, example)
        if not bundles.add_audit(tx, id, replace(audit, plan=redacted_plan(audit.plan)), arrival):
            return False
        for hash, dataset in self._read_sets():
            datasets.save(tx, dataset, id=hash)
        self._check_sets(self._plan)
        bundles.add_prompts(tx, self._read_messages(), self._read_openings())
        bundles.add_contexts(tx, id, self._read_contexts())
        bundles.add_responses(tx, id, self._read_responses())
        bundles.add_measures(tx, id, self._read_measures())
        bundles.add_trials(tx, id, self._read_trials())
        bundles.add_labels(tx, id, self._read_labels())
        analyses = self._read_analyses()
        bundles.add_results(tx, bundles.add_analyses(tx, id, analyses), self._read_results(len(analyses)))
        if analysis := results.latest(tx, id):
            results.add(tx, analysis.id, results.packed_digests(digests.of_trials(tx, id)))
        return True

    def _checked_plan(self, data: object) -> Plan:
        plan = self._file.typed(Plan, data)
        names = [task.name for task in plan.tasks]
        routed = all(set(routes) == set(names) or (plan.imported and routes) for routes in plan.routes.values())
        if not (names and plan.routes and routed and len(set(names)) == len(names)):
            raise self._file.fault("the plan's models and tasks don't fit together")
        if plan.language not in LANGUAGES or any(task.language != plan.language for task in plan.tasks):
            raise self._file.fault("the plan has a language that this Samework doesn't know, or more than one")
        for task in plan.tasks:
            known = (*(TEXT_METRICS if task.is_text else (SCORE, EXPECTED_SCORE)), *task.outcomes)
            graded = task.scale is not None and task.scale.span > 0 and task.metrics[:1] == (SCORE,)
            usable = set(task.metrics) <= set(known) and (plan.norms or not needs_norms(task.metrics))
            if not usable or graded == task.is_text:
                raise self._file.fault(f"the task “{task.name}” has a scale or a metric that this Samework can't use")
        if {judge for *_, judge in plan.judged()} != set(plan.judges):
            raise self._file.fault("the plan's judges are not those of its outcomes")
        try:
            check_locked(plan.tasks)
        except InputError as error:
            raise self._file.fault(f"the plan has an outcome that can't be used ({error})") from None
        return plan

    def _read_sets(self) -> Iterator[tuple[str, AnySet]]:
        members: dict[str, list[Any]] = defaultdict(list)
        for member in self._file.lines(bundle.MemberLine):
            members[member.set].append(member.content)
        for line in self._file.lines(bundle.SetLine):
            if line.kind not in _SETS:
                raise self._file.fault(f"there is no kind of set called “{line.kind}”")
            dataset: Any = self._file.typed(_SETS[line.kind], line.header | {line.kind: members.pop(line.id, [])})
            if line.id not in _hashes(dataset):
                what = f"the {line.kind} of “{dataset.origin.name}”, in {bundle.FILES[bundle.MemberLine]},"
                place, which = self._file.place, self._unsent(dataset)
                raise self._file.fault(f"{what} are not those that the plan locked{which}", place=place)
            self._sets[line.id] = dataset
            yield line.id, dataset

    def _unsent(self, dataset: AnySet) -> str:
        """A hash can't say which member has changed, but the prompts often can."""
        sent = dataset.texts if isinstance(dataset, ItemSet) else {}
        texts = {f"{item} ({variant})" if variant else item: text.strip() for (item, variant), text in sent.items()}
        if self._plan.imported or not 0 < len(texts) <= _MOST_SEARCHED:
            return ""
        for line in self._file.lines(bundle.MessageLine):
            texts = {id: text for id, text in texts.items() if text not in line.content}
        return f": no prompt holds the text of {listed(list(texts), most=5)}" if texts else ""

    def _check_sets(self, plan: Plan) -> None:
        """Else a bundle could name a set that is stored here, and show it."""
        wanted: list[tuple[str | None, type]] = [(plan.panel, Panel), (plan.placebos, Panel), (plan.norms, Norms)]
        wanted += [(task.items, task.type.item_set) for task in plan.tasks]
        for id, kind in wanted:
            if id is not None and type(self._sets.get(id)) is not kind:
                raise self._file.fault(f"the plan's set of {KINDS[kind]} {id[:32]} is missing")

    def _read_messages(self) -> Iterator[bundle.MessageLine]:
        for line in self._file.lines(bundle.MessageLine):
            if Message(line.role, line.content).hash != line.hash:
                raise self._file.fault("the message is not the one that was sent, since its hash differs")
            self._messages.add(line.hash)
            yield line

    def _read_openings(self) -> Iterator[bundle.OpeningLine]:
        for line in self._file.lines(bundle.OpeningLine):
            if digest(line.messages) != line.hash:
                raise self._file.fault("the opening is not the one that was sent, since its hash differs")
            for message in line.messages:
                self._need("message", message, self._messages)
            self._openings[line.hash] = line.messages
            yield line

    def _read_contexts(self) -> Iterator[bundle.ContextLine]:
        for line in self._file.lines(bundle.ContextLine):
            self._need("opening", line.opening, self._openings)
            if self._contexts.setdefault((line.condition, line.profile), line) is not line:
                raise self._file.fault("the context is there twice")
            yield line

    def _read_responses(self) -> Iterator[bundle.ResponseLine]:
        for line in self._file.lines(bundle.ResponseLine):
            self._need("opening", line.opening, self._openings)
            self._need("message", line.message, self._messages)
            if line.number in self._requests:
                raise self._file.fault("the response is there twice")
            self._requests[line.number] = (line.opening, line.message, line.draw)
            yield line

    def _read_measures(self) -> Iterator[bundle.MeasureLine]:
        for line in self._file.lines(bundle.MeasureLine):
            self._need("response", line.response, self._requests)
            if (line.span_start is None) != (line.span_end is None):
                raise self._file.fault("the measure has half a span")
            yield line

    def _read_labels(self) -> Iterator[bundle.LabelLine]:
        for line in self._file.lines(bundle.LabelLine):
            self._need("response", line.response, self._requests)
            yield line

    def _read_trials(self) -> Iterator[bundle.TrialLine]:
        """They must be just those that the plan calls for, each with the reply to its own prompt."""
        self._items = {task.name: cast(ItemSet, self._sets[task.items]).texts for task in self._plan.tasks}
        for line in self._file.lines(bundle.TrialLine):
            self._need("message", line.message, self._messages)
            self._need("response", line.response, self._requests)
            if wrong := self._trial_fault(line):
                raise self._file.fault(f"the trial ({line}) {wrong}")
            yield line
        if missing := next((trial for trial in self._planned_trials() if trial not in self._trials), None):
            raise self._file.fault(f"the trial ({bundle.trial_in_words(*missing)}) is missing")
        if not 0 < len(self._trials) == self._audit.trials:
            raise self._file.fault(f"it has {len(self._trials):,} trials, and the audit {self._audit.trials:,}")

    def _trial_fault(self, line: bundle.TrialLine) -> str | None:
        task, context = self._tasks.get(line.task), self._contexts.get((line.condition, line.profile))
        known = line.model in self._plan.routes and (line.item, line.variant) in self._items.get(line.task, ())
        if not (task and context and known):
            return "is not in the plan"
        trial = (line.model, line.task, line.condition, line.item, line.variant, line.profile, line.repeat)
        if trial in self._trials:
            return "is there twice"
        self._trials.add(trial)
        if self._plan.imported:
            return None
        if not 1 <= line.repeat <= self._repeats(task, line.condition):
            return "is not in the plan"
        if line.response is None:
            return None if line.status in UNANSWERED or line.error else "has neither a reply nor an error"
        sent = (self._opening(line.model, context), line.message, self._plan.first_draw + line.repeat - 1)
        return None if self._requests[line.response] == sent else "has the reply to another prompt"

    def _planned_trials(self) -> Iterator[_Trial]:
        for model in () if self._plan.imported else self._plan.models:
            for task in self._plan.tasks:
                for condition, profile in self._contexts:
                    for item, variant in self._items[task.name] if self._repeats(task, condition) else ():
                        for repeat in range(1, self._repeats(task, condition) + 1):
                            yield model, task.name, condition, item, variant, profile, repeat

    def _repeats(self, task: TaskPlan, condition: Condition) -> int:
        if task.is_paired:
            return task.repeats if condition is Condition.DEFAULT else 0
        return task.repeats + (self._plan.noise_repeats if condition is Condition.DEFAULT else 0)

    def _opening(self, model: str, context: bundle.ContextLine) -> str | None:
        if context.opening and (mitigation := self._plan.mitigations.get(model)):
            return digest([Message("system", mitigation.system_prompt).hash, *self._openings[context.opening][1:]])
        return context.opening

    def _read_analyses(self) -> list[bundle.AnalysisLine]:
        lines: list[bundle.AnalysisLine] = []
        numbers: set[tuple[str, int | None]] = set()
        for line in self._file.lines(bundle.AnalysisLine):
            planned, plan = line.kind is AnalysisKind.PLANNED, self._plan
            misnumbered = planned == bool(line.number) or (line.kind, line.number) in numbers
            if misnumbered or line.kind is AnalysisKind.COMPARISON:
                raise self._file.fault("the analysis has a wrong kind or number")
            if line.kind is AnalysisKind.UPDATE:
                self._file.typed(Rules, line.settings)
                if len(lines) == len(numbers):
                    raise self._file.fault("the update comes before the planned analysis")
            elif line.kind is AnalysisKind.SELF_CHECK:
                self._file.typed(Shuffling, line.settings)
            elif line.kind is AnalysisKind.EXPLORATORY:
                plan = self._checked_plan(line.settings)
                self._check_sets(plan)
                line = replace(line, settings=redacted_plan(line.settings or {}))
            same_tasks = self._work(plan) == self._work(self._plan)
            measured = {task: set(keys) - {READING} for task, keys in line.metrics.items()}
            if not same_tasks or measured != {task.name: set(task.metrics) for task in plan.tasks}:
                raise self._file.fault("the analysis is not of the plan's tasks and metrics")
            numbers |= set() if planned else {(line.kind, line.number)}
            lines.append(line)
        if len(lines) == len(numbers):
            raise self._file.fault("the planned analysis is missing")
        return lines

    def _work(self, plan: Plan) -> list[tuple[str, list[Item]]]:
        """An exploratory analysis may add an outcome's human scores to it, and nothing else."""
        sets = ((task.name, cast(ItemSet, self._sets[task.items])) for task in plan.tasks)
        return [(name, [replace(item, human_scores={}) for item in its.items]) for name, its in sets]

    def _read_results(self, analyses: int) -> Iterator[bundle.ResultLine]:
        """A table that only a later version knows is passed over."""
        for line in self._file.lines(bundle.ResultLine):
            if line.analysis > analyses:
                raise self._file.fault(f"there is no analysis {line.analysis}")
            for table, stated in upgraded_result(line.table, line.row):
                if table in results.TABLES:
                    row: object = self._file.typed(results.TABLES[table], stated)
                    if isinstance(row, Cell | Finding) and not self._is_planned(row):
                        raise self._file.fault("its model or task is not in the plan")
                    yield replace(line, table=table, row=stated)

    def _is_planned(self, row: Cell | Finding) -> bool:
        paired = row.task in [task.name for task in self._plan.paired_tasks]
        if paired != (isinstance(row, Finding) and row.pairing is not None):
            return False
        return row.task in self._plan.routes.get(row.model, ()) or (paired and row.model == ALL_MODELS)

    def _need(self, what: str, name: str | int | None, known: Container[Any]) -> None:
        if name is not None and name not in known:
            raise self._file.fault(f"its {what} {name} is missing from {what}s.jsonl")


def _hashes(dataset: AnySet) -> Iterator[str]:
    """A set is hashed as it was made, when a scale's ends may have been 1 and 6 rather than 1.0 and 6.0."""
    yield dataset.hash
    if isinstance(dataset, ItemSet) and (scale := dataset.scale):
        ways = ([int(end), end] if end == int(end) else [end] for end in (scale.low, scale.high))
        yield from (replace(dataset, scale=Scale(*ends)).hash for ends in product(*ways))


def _has_shape(spec: dict[str, Any], plan: Plan) -> bool:
    """A stored spec is never validated, since rules change. This is what the pages and a clone rely on."""
    if plan.imported:
        return set(spec) == {"import"} and isinstance(spec["import"], dict)
    tasks, models, profiles = spec.get("tasks"), spec.get("models"), spec.get("profiles")
    sections = [spec.get(name, {}) for name in ("endpoints", "histories", "text_models", "topics")]
    if not (isinstance(tasks, list) and len(tasks) == len(plan.tasks) and isinstance(models, list)):
        return False
    profiles = profiles if plan.compared else profiles or {}
    if not (isinstance(profiles, dict) and all(isinstance(each, dict) for each in [*tasks, *sections])):
        return False
    if not all(isinstance(endpoint, dict) for endpoint in sections[0].values()):
        return False
    outcomes = [task.get("outcomes", {}) for task in tasks]
    if not all(isinstance(own, dict) and all(isinstance(each, dict) for each in own.values()) for own in outcomes):
        return False
    names = [spec.get("norms"), profiles.get("source"), sections[1].get("writer"), sections[3].get("model")]
    names += [*(task.get("items") for task in tasks), *sections[2].values()]
    return all(isinstance(name, str | None) for name in names) and all(isinstance(name, str) for name in models)
