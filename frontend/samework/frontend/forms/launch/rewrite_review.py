"""The review of a model's rewrites in the launch form: their diffs, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.rewrites import DROPPED, Rewrite
from samework.frontend.diffs import Part, word_diff
from samework.frontend.forms.launch.fields import Form

AT_ONCE = 10


@dataclass(frozen=True)
class Review:
    """`shown` has each rewrite with its value in the field that drops it. `elsewhere` are drops on other pages."""

    total: int
    usable: int
    pages: dict[str, str]
    shown: list[tuple[Rewrite, str, list[Part]]]
    elsewhere: list[str]


def review_of(form: Form, kind: str, rewrites: Sequence[Rewrite]) -> Review:
    ours = [each for each in rewrites if each.task == kind]
    pages = {str(k): f"{k + 1} to {min(k + AT_ONCE, len(ours))}" for k in range(0, len(ours), AT_ONCE)}
    start = int(page) if (page := form.line(f"{kind}.review_from")) in pages else 0
    shown = [
        (each, f"{each.variant} {each.item}", word_diff(each.original, each.text) or [Part(each.text)])
        for each in ours[start : start + AT_ONCE]
    ]
    ticked_here = {value for each, value, _ in shown if each.rejected in ("", DROPPED)}
    elsewhere = [value for value in form.all(f"{kind}.drop") if value not in ticked_here]
    return Review(len(ours), sum(not each.rejected for each in ours), pages, shown, elsewhere)
