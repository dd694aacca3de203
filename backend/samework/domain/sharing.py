"""Share links, and what each discloses to a reader outside the lab."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from samework.domain.spec_fields import Name, Section, Text, Whole
from samework.domain.text import count_of

MOST_DAYS = 3650
_LONGEST_VIEW = 4000
PAGES = (
    "scores",
    "coefficients",
    "distributions",
    "pairs",
    "decisions",
    "words",
    "judge",
    "topics",
    "mitigations",
    "responses",
    "methods",
    "checks",
)
_VIEW = re.compile(rf"({'|'.join(PAGES)}|progress|responses/[0-9]{{1,18}})?(\?.*)?")


@dataclass(frozen=True)
class Disclosure:
    """`anonymous` is for blind review. `replies` is what the models wrote, and `work` what the students did."""

    anonymous: bool = False
    replies: bool = False
    work: bool = False


EVERYTHING = Disclosure(replies=True, work=True)


def _view(view: str) -> str:
    view = view.strip().lstrip("/").partition("#")[0].removesuffix("?")
    if len(view) > _LONGEST_VIEW or not _VIEW.fullmatch(view):
        raise ValueError("give what follows the audit’s id in its address, such as coefficients?condition=explicit.")
    return view


class ShareRequest(Section):
    """`view` is the page to open on, as in `coefficients?model=…`. `analysis` numbers an exploratory one."""

    anonymous: bool = False
    replies: bool | None = None
    work: bool | None = None
    label: Name | None = None
    expires_in_days: Annotated[Whole, Field(ge=1, le=MOST_DAYS)] | None = None
    view: Annotated[Text, AfterValidator(_view)] = ""
    analysis: Annotated[Whole, Field(ge=0)] | None = None

    def disclosure(self, *, starter: bool) -> Disclosure:
        """Only `starter` material is shown without asking. Replies quote the work, so by default they go with it."""
        work = starter if self.work is None else self.work
        return Disclosure(self.anonymous, work if self.replies is None else self.replies, work)


@dataclass(frozen=True)
class Share:
    """A link, without its token: only the token's hash is stored. The `label` is for the author alone."""

    id: str
    audit_id: str
    label: str
    disclosure: Disclosure
    view: str
    analysis: int | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None
    state: Literal["live", "expired", "revoked"]


def deletion_warnings(states: Iterable[str]) -> list[str]:
    """For an audit whose links are in these states."""
    if not (live := sum(state == "live" for state in states)):
        return []
    return [f"It has {count_of(live, 'live share link')}, which a reviewer may still need and which will stop working."]
