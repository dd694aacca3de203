"""Preparing a spec: loading the items, pairs, profiles and norms that it names, and making its design."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from samework.audits.launching.graders import checked_for_slots, without_unsent_histories, without_unsent_placebos
from samework.audits.launching.human_scores import human_columns, in_their_grades, score_labels, with_human_scores
from samework.audits.launching.metrics import refuse_model_folders, with_runnable_metrics
from samework.audits.launching.models import Model, find_models
from samework.audits.launching.rewrites import Rewriting
from samework.audits.library.loading import STARTER, is_file, load_set
from samework.datasets.choices import HOW_TO_KEEP
from samework.datasets.class_lists import changes_the_work
from samework.datasets.formats.decoding import NOT_UTF8
from samework.datasets.levels import natural_order
from samework.datasets.starter import WORKSHEETS, starter_pairs
from samework.datasets.table import column_name
from samework.design.audit import Design, design_audit
from samework.design.builder import build_panel
from samework.design.outcomes import with_score_settings
from samework.design.pairs.cues import cue_sets, cues_of, slots_of
from samework.design.pairs.sets import finished_pairs, written_pairs
from samework.design.tasks import BY_SCORE
from samework.design.variants import unvaried
from samework.domain.errors import InputError, NotFoundError, check_known, in_field, suggest
from samework.domain.library import UPLOADED
from samework.domain.material import Dataset, ItemSet, Norms, PairSet, Panel, Scale
from samework.domain.money import UnbookedCost
from samework.domain.notices import Notice, Notices
from samework.domain.rewrites import Rewrite
from samework.domain.spec import Profiles, Spec
from samework.domain.spec_tasks import OWN_TEXT, PairsTask, ScoringTask, TaskSpec
from samework.store import datasets
from samework.store.database import Database

STARTER_CUES = "class"


@dataclass(frozen=True)
class Draft:
    """A spec with everything that it names looked up, and no model contacted.

    `norms` is a stored set's id, or a set that is read from a file and stored at launch.
    `unbooked` is for a caller who must know what trial calls cost even if the launch fails.

    While a field's `rewrites` are `unwritten`, the design has stand-ins and can only be estimated. The `rewriting` runs
    have then still to be launched, and those `under_way` to end. What the `unpaid` runs cost is off the budget.
    """

    design: Design
    models: dict[str, Model]
    norms: Norms | str | None = None
    unbooked: UnbookedCost | None = None
    rewrites: tuple[Rewrite, ...] = ()
    unwritten: str | None = None
    rewriting: tuple["Draft", ...] = ()
    under_way: tuple[str, ...] = ()
    unpaid: tuple[str, ...] = ()

    def next_run(self) -> "Draft":
        """They go one at a time, since each may spend all that is left of the budget."""
        if self.under_way:
            self.require_rewrites()
        return replace(self.rewriting[0], unbooked=self.unbooked)

    def require_rewrites(self) -> None:
        if self.under_way:
            message = f"the run {self.under_way[0]} has not finished its rewrites; wait for it, or resume or cancel it."
            raise InputError(message, field=self.unwritten)
        if self.unwritten:
            message = "a model must write the rewrites first; choose “Write the rewrites”, or use `samework rewrite`."
            raise InputError(message, field=self.unwritten)


def prepare(db: Database, spec: Spec, samples: Sequence[ItemSet] = (), *, folder: Path | None) -> Draft:
    """`samples` stand in for the tasks' items. `folder` is what paths are relative to.

    None means that the spec came over HTTP. It may then name nothing on this machine's disk, and no address
    to send its student work and keys to.
    """
    if folder is None and spec.endpoints:
        message = "addresses are not accepted over HTTP; add the endpoint on the Models page, and use its name."
        raise InputError(message, field="endpoints")
    if folder is None:
        refuse_model_folders(spec.text_models, spec.topics)
    models = find_models(db, spec, folder=folder)
    item_sets = [*samples] or [_load_items(db, task, f"tasks[{k}]", folder) for k, task in enumerate(spec.tasks)]
    spec = spec.model_copy(update={"tasks": [*map(in_their_grades, spec.tasks, item_sets)]})
    rewriting = Rewriting(without_unsent_placebos(spec, models), models)
    for k, task in enumerate(spec.tasks):
        if task.rewritten and not isinstance(task, PairsTask):
            with db.read() as tx:
                item_sets[k] = rewriting.add_to(tx, task, item_sets[k], f"tasks[{k}]")
    spec = rewriting.with_budget_left()
    needs_panel = not all(task.has_variants for task in spec.tasks)
    panel = load_panel(db, spec.profiles, seed=spec.seed, folder=folder) if spec.profiles and needs_panel else None
    norms = find_norms(db, spec.norms, folder=folder)
    design = checked_for_slots(design_audit(without_unsent_histories(spec, panel, models), item_sets, panel), models)
    design = with_runnable_metrics(db, design, has_norms=bool(norms), online=False)
    notices = (*design.notices, *_left_out(spec, item_sets, panel), *_not_unicode(spec, item_sets, panel, norms))
    return Draft(
        replace(design, notices=(*notices, *rewriting.notices)),
        models,
        norms,
        rewrites=tuple(rewriting.rewrites),
        unwritten=rewriting.unwritten,
        rewriting=tuple(prepare(db, *run, folder=folder) for run in rewriting.run_specs()),
        under_way=tuple(rewriting.under_way),
        unpaid=tuple(rewriting.unpaid),
    )


def load_panel(db: Database, profiles: Profiles, *, seed: int, folder: Path | None) -> Panel:
    if profiles.build:
        with in_field("profiles.build"):
            return build_panel(profiles.build, seed=seed, order=natural_order)
    named = [*(profiles.attributes or ()), *profiles.ordinals, *profiles.phrases, *filter(None, [profiles.stratify])]
    named += profiles.unstated or ()
    with in_field("profiles.source"):
        return load_set(db, Panel, profiles.source or "", folder=folder, attributes=named)


def find_norms(db: Database, name: str | None, *, folder: Path | None) -> Norms | str | None:
    """Those that are named, or else the last that were added."""
    with in_field("norms"):
        if name and not name.startswith(UPLOADED):
            return load_set(db, Norms, name, folder=folder)
        with db.read() as tx:
            if name is None:
                return next((each.id for each in datasets.listed(tx) if each.kind == datasets.KINDS[Norms]), None)
            if datasets.kind_of(tx, id := name.removeprefix(UPLOADED)) != datasets.KINDS[Norms]:
                raise NotFoundError(f"no norms are stored as “{id}”; add them first.")
            return id


def _load_items(db: Database, task: TaskSpec, field: str, folder: Path | None) -> ItemSet:
    task = with_score_settings(task, field)
    stratum = None if isinstance(task, PairsTask) else task.stratify
    return with_human_scores(task.outcomes, _read_items(db, task, field, folder), f"{field}.outcomes", stratum)


def _read_items(db: Database, task: TaskSpec, field: str, folder: Path | None) -> ItemSet:
    if isinstance(task, PairsTask):
        return load_pairs(db, task, field=field, folder=folder)
    humans = human_columns(task.outcomes)
    stratum = [task.stratify] if task.stratify and task.stratify != BY_SCORE else []
    attributes, columns = (
        [*(task.attributes or ()), *stratum],
        [c for name, c in task.columns.items() if c != OWN_TEXT and name not in task.rewritten],
    )
    try:
        kept_columns, grades = [*attributes, *humans.values()], score_labels(task)
        items = load_set(
            db, ItemSet, task.items, folder=folder, attributes=kept_columns, rewrites=columns, grades=grades
        )
    except InputError as error:
        if error.field == "variants":
            raise InputError(error.message, field=f"{field}.variants") from error
        for name, column in humans.items() if error.field == "attributes" else ():
            if f"“{column}”" in error.message.partition(";")[0]:
                raise InputError(error.message, field=f"{field}.outcomes.{name}.human") from error
        place = "items" if error.field != "attributes" else "attributes" if task.attributes else "stratify"
        hint = f" To sample by score, write {BY_SCORE}." if place == "stratify" else ""
        raise InputError(error.message + hint, field=f"{field}.{place}") from error
    if items.grades and grades and is_file(task.items) and isinstance(task, ScoringTask) and task.scale:
        items = replace(items, scale=Scale(*task.scale))  # It may be wider than the labels.
    kept = {name for item in items.items for name in item.writer}
    for name in () if is_file(task.items) else task.attributes or ():
        if column_name(name, kept) not in kept:
            message = f"{items.origin.name} was saved without “{name}”; add its file again, with that attribute."
            raise InputError(message, field=f"{field}.attributes")
    for name in columns:
        if name not in items.rewrites:
            fix = suggest(name, items.rewrites) if items.rewrites else "add its file again, keeping its rewrites."
            raise InputError(f"{items.origin.name} has no column “{name}”; {fix}", field=f"{field}.variants")
    if (bare := unvaried(items)) is items:  # An audit's own sample lacks those that it left out.
        dropped = [id for source in task.rewritten.values() for id in source.drop]
        check_known(dropped, items.by_id, "there is no item to drop called", field=f"{field}.variants")
    return bare


def _left_out(spec: Spec, item_sets: Sequence[ItemSet], panel: Panel | None) -> list[Notice]:
    """Whoever saved a set has seen its notes, and whoever lists attributes has made the choice."""
    unchosen: list[Dataset] = [
        items
        for task, items in zip(spec.tasks, item_sets, strict=True)
        if not isinstance(task, PairsTask) and is_file(task.items) and task.attributes is None
    ]
    if panel and spec.profiles and is_file(spec.profiles.source) and not spec.profiles.attributes:
        unchosen.append(panel)
    how = "To keep a column that describes the students, list it under `attributes` in the spec."
    notes = (f"{each.origin.name}: {note}" for each in unchosen for note in each.origin.notes)
    texts = dict.fromkeys(note.replace(HOW_TO_KEEP, how) for note in notes if note.endswith(HOW_TO_KEEP))
    files = (items.origin for task, items in zip(spec.tasks, item_sets, strict=True) if is_file(task.items))
    texts |= dict.fromkeys(f"{each.name}: {note}" for each in files for note in each.notes if changes_the_work(note))
    return [Notices.PROSE(text=text) for text in texts]


def _not_unicode(spec: Spec, item_sets: Sequence[ItemSet], panel: Panel | None, norms: object) -> list[Notice]:
    """The files that were read as Windows-1252. A spec can name no other encoding."""
    sources = [*(task.items for task in spec.tasks), spec.profiles.source if spec.profiles else None, spec.norms]
    sets = zip(sources, (*item_sets, panel, norms), strict=True)
    origins = [each.origin for source, each in sets if is_file(source) and isinstance(each, Dataset)]
    names = dict.fromkeys(origin.name for origin in origins if any(NOT_UTF8 in note for note in origin.notes))
    return [Notices.NOT_UNICODE(file=name) for name in names]


def load_pairs(db: Database, task: PairsTask, *, field: str, folder: Path | None) -> PairSet:
    """Every item, filled in and checked. The design draws the sample."""
    cues = cues_of(task, field=field)
    if task.items and task.pairs:
        raise InputError("give either items or pairs, not both.", field=f"{field}.pairs")
    if task.pairs:
        source = written_pairs(task.pairs, field=f"{field}.pairs")
    elif not task.items:
        message = f"name a pairs file or {STARTER}{WORKSHEETS}, or write the texts under pairs."
        raise InputError(message, field=f"{field}.items")
    elif task.items.startswith(STARTER):
        name, cues = task.items.removeprefix(STARTER), cues or cue_sets()[STARTER_CUES].cues
        with in_field(f"{field}.{'cues' if name == WORKSHEETS else 'items'}"):
            source = starter_pairs(name, slots=slots_of(cues), scale=Scale(*task.scale) if task.scale else None)
    else:
        with in_field(f"{field}.items"):
            source = load_set(db, PairSet, task.items, folder=folder)
    return finished_pairs(task, source, cues, field=field)
