"""Group membership: the profiles at each level of an attribute."""

from samework.domain.results import Group
from samework.frontend.pages.page_context import PageContext


def groups_of(ctx: PageContext, attribute: str, condition: str | None) -> dict[str, list[str]]:
    """The profiles at each level: as the analysis grouped them where it did, and otherwise as they answered."""
    profiles = ctx.report.roster.profiles
    levels = next(each.levels for each in ctx.report.roster.attributes if each.name == attribute)
    members = {level: [p.id for p in profiles if level in p.attributes.get(attribute, ())] for level in levels}
    if condition:
        analysed = ctx.report.rows(Group, condition=condition)
        members |= {group.level: list(group.profiles) for group in analysed if group.attribute == attribute}
    elif not any(members.values()):  # Their answers are withheld.
        for group in ctx.report.rows(Group):
            if group.attribute == attribute:
                members[group.level] = list(dict.fromkeys([*members.get(group.level, ()), *group.profiles]))
    return {level: ids for level, ids in members.items() if ids}


def is_opposite(level: str, option: str) -> bool:
    """Whether `level` names those who did not choose `option`."""
    return level.removesuffix(" (rest)") == f"not {option}"
