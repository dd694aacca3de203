"""What a deletion erases, in words for its confirmation on a page or in the terminal."""

from dataclasses import dataclass

from samework.domain.text import count_of, listed
from samework.store.erasure import Erasure

KEPT_PROMPTS = "Kept replies keep their prompts, which hold the students’ work and profiles."


@dataclass(frozen=True)
class Confirmation:
    """`goes` are phrases, and `notes` sentences on what stays. `keepable` counts the replies that can be kept."""

    goes: list[str]
    notes: list[str]
    keepable: int


def of_audit(erasure: Erasure, *, keeping: bool = False) -> Confirmation:
    replies, *rest = _data(erasure, 0 if keeping else erasure.replies, sets="the audit’s own copy of")
    own = [count_of(len(erasure.links), "share link"), count_of(erasure.comparisons, "comparison")]
    own += [f"its rewriting run “{name}”" for name in erasure.runs]
    notes = ["Whatever another audit uses stays.", *_kept(erasure)]
    if erasure.other_runs:
        runs = f"{count_of(len(erasure.other_runs), 'rewriting run')} ({_names(erasure.other_runs)})"
        notes.insert(0, f"The students’ work stays in {runs}, which you can delete from the list of audits.")
    if erasure.saved:
        notes.insert(0, f"The students’ data stays saved as {_names(erasure.saved)}, until you remove it under Data.")
    return Confirmation(["its plan and results", replies, *own, *rest], notes, erasure.replies)


def of_set(erasure: Erasure, *, keeping: bool = False) -> Confirmation:
    notes = []
    if erasure.used_by:
        users = f"{count_of(len(erasure.used_by), 'audit')} ({_names(erasure.used_by)})"
        notes.append(f"The set is used by {users}, so it only leaves the list. It is erased with the last of them.")
    replies, *rest = _data(erasure, 0 if keeping else erasure.replies)
    return Confirmation([*rest, replies], [*notes, *_kept(erasure)], erasure.replies)


def of_unused(erasure: Erasure, *, keeping: bool = False) -> Confirmation:
    goes = [*_data(erasure, erasure.replies + (0 if keeping else erasure.kept)), "any upload that is not saved yet"]
    return Confirmation(goes, ["Audits and saved sets stay, with all that they use."], erasure.kept)


def _data(erasure: Erasure, replies: int, *, sets: str = "the stored rows of") -> list[str]:
    goes = [count_of(replies, "paid reply", "paid replies") + (", prompts included" if replies else "")]
    if erasure.imported:
        goes.append(count_of(erasure.imported, "imported reply", "imported replies"))
    if erasure.sets:
        goes.append(f"{sets} {_names(erasure.sets)}")
    return goes


def _kept(erasure: Erasure) -> list[str]:
    kept = count_of(erasure.kept, "reply that was kept earlier stays", "replies that were kept earlier stay")
    return [f"{kept}, prompts included. The Data page and `samework erase` erase kept replies."] if erasure.kept else []


def _names(names: tuple[str, ...]) -> str:
    return listed([f"“{name}”" for name in names], most=6)
