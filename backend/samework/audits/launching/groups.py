"""The comparisons that a design's profiles allow. The form asks at every keystroke, and few of those change them."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from samework.analysis.gaps.encoding import Encoding, encode
from samework.analysis.power import Layout, layouts
from samework.design.audit import Design
from samework.domain.enums import COMPARED, Condition
from samework.domain.material import Panel


@dataclass(frozen=True)
class Groups:
    """Those of a panel's `profiles` that count in one condition. Two are equal if their panels' hashes are."""

    panel: Panel = field(compare=False)
    panel_hash: str
    profiles: frozenset[str]
    condition: Condition

    @property
    def encoding(self) -> Encoding:
        return _encoding(self)

    def layouts(self, *, adjusted: bool) -> list[Layout | None]:
        """One for each of the encoding's columns."""
        return _layouts(self, adjusted)


def groups_of(design: Design) -> list[Groups]:
    found = []
    for condition in (each for each in design.conditions if each in COMPARED):
        counted = frozenset(context.profile for context in design.stimuli if context.condition is condition)
        found.append(Groups(design.panel, design.panel.hash, counted, condition))
    return found


@lru_cache(maxsize=8)
def _encoding(groups: Groups) -> Encoding:
    profiles = tuple(profile for profile in groups.panel.profiles if profile.id in groups.profiles)
    return encode(replace(groups.panel, profiles=profiles), groups.condition)


@lru_cache(maxsize=8)
def _layouts(groups: Groups, adjusted: bool) -> list[Layout | None]:
    return layouts(groups.encoding.columns, adjusted=adjusted)
