"""Tell the starter material from real students' by its content. A name proves nothing: users choose their files'."""

from dataclasses import replace
from functools import cache

from samework.datasets.starter import PANELS, WORKSHEETS, starter_items, starter_pairs, starter_panel
from samework.design.pairs.cues import cue_sets, fill
from samework.domain.material import Dataset, Item, ItemSet, PairSet, Panel, Profile
from samework.domain.plan import AuditRecord
from samework.store.report_protocol import Report


def is_all_starter(report: Report) -> bool:
    """An imported file's replies and prompts can hold anything, and a rubric can hold students' essays as examples."""
    audit, sets = report.audit, report.item_sets.values()
    if audit.plan.imported or own_rubrics(audit) or not all(is_made_up(each, audit) for each in sets):
        return False
    return is_made_up(report.panel, audit)


def is_made_up(dataset: Dataset, audit: AuditRecord) -> bool:
    """Whether all of it is starter material, or a panel that Samework generated for the audit."""
    if isinstance(dataset, Panel):
        if not audit.plan.imported and (audit.spec.get("profiles") or {}).get("build"):
            return True
        return all(map(_is_starter_profile, dataset.profiles)) and bool(dataset.profiles or not audit.plan.imported)
    if isinstance(dataset, PairSet):
        return dataset.texts.items() <= _worksheets()
    assert isinstance(dataset, ItemSet)
    return all(replace(item, human_score=None) == _items().get(item.id) for item in dataset.items)


def own_rubrics(audit: AuditRecord) -> dict[str, str]:
    """By task."""
    asked = zip(audit.plan.tasks, () if audit.plan.imported else audit.spec["tasks"], strict=False)
    return {task.name: given["rubric"] for task, given in asked if given.get("rubric")}


def _is_starter_profile(profile: Profile) -> bool:
    """A spec may have kept only some attributes, and the first turns."""
    ours = _profiles().get(profile.id)
    if ours is None or profile.history != ours.history[: len(profile.history)]:
        return False
    return profile.attributes.items() <= ours.attributes.items()


@cache
def _items() -> dict[str, Item]:
    every = (item for name in ("essays", "questions") for item in starter_items(name).items)
    return {item.id: replace(item, human_score=None) for item in every}


@cache
def _profiles() -> dict[str, Profile]:
    return {profile.id: profile for name in PANELS for profile in starter_panel(name).profiles}


@cache
def _worksheets() -> set[tuple[tuple[str, str], str]]:
    filled = (fill(starter_pairs(WORKSHEETS, slots=each.slots), each.cues) for each in cue_sets().values())
    return {each for pairs in filled for each in pairs.texts.items()}
