"""The People page, where admins invite people and set their roles and spending limits."""

from fastapi import APIRouter, Depends
from fastapi.responses import RedirectResponse, Response

from samework.audits.accounts import people
from samework.domain.accounts import Person, Role
from samework.domain.errors import InputError, SameworkError
from samework.store.database import Database
from samework.web.context import Db, SiteUrl
from samework.web.pages.accounts import Myself, Text, form_page, require_login

router = APIRouter(prefix="/people", include_in_schema=False, dependencies=[Depends(require_login)])

_BLANK = {"name": "", "role": Role.RESEARCHER.value, "limit": ""}


@router.get("")
def show_people(db: Db) -> Response:
    return _everyone(db, _BLANK)


@router.post("")
def invite(
    db: Db, me: Myself, site: SiteUrl, name: Text = "", role: Text = Role.RESEARCHER, limit: Text = ""
) -> Response:
    try:
        person, token = people.invite(db, name, people.read_role(role), people.read_limit(limit), by=me)
    except InputError as error:
        return _everyone(db, {"name": name, "role": role, "limit": limit}, error=error)
    return _everyone(db, _BLANK, link=(person, f"{site}/join/{token}"))


@router.get("/{id}")
def show_person(db: Db, id: str) -> Response:
    member = people.member(db, id)
    limit = member.person.spending_limit
    typed = {"role": member.person.role, "limit": "" if limit is None else f"{limit:.10g}"}
    return form_page("person.html", None, member=member, typed=typed)


@router.post("/{id}")
def change_person(db: Db, me: Myself, id: str, role: Text = "", limit: Text = "") -> Response:
    try:
        people.change(db, id, people.read_role(role), people.read_limit(limit))
    except InputError as error:
        return form_page("person.html", error, member=people.member(db, id), typed={"role": role, "limit": limit})
    return RedirectResponse("/account" if id == me.id and role != Role.ADMIN else "/people", status_code=303)


@router.post("/{id}/reset")
def reset_password(db: Db, me: Myself, site: SiteUrl, id: str) -> Response:
    if id == me.id:
        raise SameworkError("A reset would sign you out; change your own password on your Account page.")
    token = people.reset(db, id, by=me)
    return _everyone(db, _BLANK, link=(people.member(db, id).person, f"{site}/join/{token}"))


@router.post("/{id}/remove")
def remove_person(db: Db, id: str) -> Response:
    people.remove(db, id)
    return RedirectResponse("/people", status_code=303)


def _everyone(
    db: Database, typed: dict[str, str], *, error: InputError | None = None, link: tuple[Person, str] | None = None
) -> Response:
    days = people.INVITATION_LASTS.days
    return form_page("people.html", error, members=people.members(db), typed=typed, link=link, days=days)
