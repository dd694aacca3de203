"""The pages of accounts: signing in and out, joining by a link, one's own account, and the admins' People page."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response

from samework.audits import accounts
from samework.audits.accounts import people
from samework.audits.accounts.passwords import SHORTEST, ThrottledError
from samework.domain.accounts import Person, Role
from samework.domain.errors import InputError, NotFoundError, SameworkError
from samework.domain.text import storable
from samework.frontend.render import render
from samework.store.database import Database
from samework.web.dependencies import Db, HasLogin, Me, SiteUrl, Text, redirect
from samework.web.security import sessions

# Browsers read a second slash or a backslash as the start of another site's name, and skip tabs and line ends.
_OWN_PAGE = re.compile(r"/(?!/)[!-\[\]-~]*")


def require_login(login: HasLogin) -> None:
    if not login:
        raise NotFoundError("On loopback there are no accounts. Set SAMEWORK_PUBLIC_URL to serve others, with a login.")


def _person(me: Me) -> Person:
    assert me.person, "The guard lets no stranger in."
    return me.person


SignedIn = Annotated[Person, Depends(_person)]

router = APIRouter(include_in_schema=False, dependencies=[Depends(require_login)])


@router.get("/sign-in")
def show_sign_in(db: Db) -> Response:
    return _sign_in_page(db, "", None)


@router.post("/sign-in")
def sign_in(request: Request, db: Db, name: Text = "", password: Text = "", next: str = "") -> Response:
    try:
        secret = accounts.sign_in(db, name, password, browser=sessions.BROWSER.read(request))
    except InputError as error:
        return _sign_in_page(db, name, error)
    return _start_session(request, db, next if _OWN_PAGE.fullmatch(next) else "/", secret)


@router.post("/sign-out")
def sign_out(request: Request, db: Db) -> Response:
    accounts.sign_out(db, sessions.SIGN_IN.read(request))
    response = redirect("/sign-in")
    response.headers["Clear-Site-Data"] = '"storage"'  # Other tabs may hold drafts of New audit.
    return sessions.SIGN_IN.write(request, response, "")


@router.get("/join/{token}")
def show_invitation(db: Db, token: str) -> Response:
    """Opening a link does not use it up, since mail programs open links by themselves."""
    return _join_page(db, token, "", None)


@router.post("/join/{token}")
def join(request: Request, db: Db, token: str, name: Text = "", password: Text = "", again: Text = "") -> Response:
    try:
        secret = accounts.join(db, token, name=name, password=_confirmed(password, again))
    except InputError as error:
        return _join_page(db, token, name, error)
    return _start_session(request, db, "/", secret)


@router.get("/account")
def show_account(db: Db, me: SignedIn, changed: bool = False) -> Response:
    return _account_page(db, me, changed=changed)


@router.post("/account/password")
def change_password(
    request: Request, db: Db, me: SignedIn, current: Text = "", password: Text = "", again: Text = ""
) -> Response:
    try:
        secret = accounts.change_password(db, me, current=current, password=_confirmed(password, again))
    except InputError as error:
        return _account_page(db, me, error=error)
    return _start_session(request, db, "/account?changed=1", secret)


@router.post("/account/tokens")
def make_token(db: Db, me: SignedIn, site: SiteUrl, label: Text = "") -> Response:
    try:
        return _account_page(db, me, token=accounts.new_api_token(db, me, label), site=site)
    except InputError as error:
        return _account_page(db, me, error=error)


@router.post("/account/tokens/{id}/revoke")
def revoke_token(db: Db, me: SignedIn, id: str) -> Response:
    accounts.revoke_api_token(db, me, id)
    return redirect("/account#tokens")


def form_page(template: str, error: InputError | None, **context: object) -> Response:
    status = 429 if isinstance(error, ThrottledError) else 422 if error else 200
    return HTMLResponse(storable(render(template, error=error, SHORTEST=SHORTEST, **context)), status_code=status)


def _confirmed(password: str, again: str) -> str:
    if password != again:
        raise InputError("the two passwords differ; type them again.", field="again")
    return password


def _start_session(request: Request, db: Database, page: str, secret: str) -> Response:
    response = sessions.SIGN_IN.write(request, redirect(page), secret)
    mark = accounts.remember_browser(db, secret, earlier=sessions.BROWSER.read(request))
    return sessions.BROWSER.write(request, response, mark)


def _sign_in_page(db: Database, name: str, error: InputError | None) -> Response:
    return form_page("sign_in.html", error, name=name, has_admin=accounts.has_admin(db))


def _join_page(db: Database, token: str, name: str, error: InputError | None) -> Response:
    return form_page("join.html", error, person=accounts.invited(db, token), name=name)


def _account_page(
    db: Database, me: Person, *, error: InputError | None = None, changed: bool = False, token: str = "", site: str = ""
) -> Response:
    facts = {"member": people.member(db, me.id), "tokens": accounts.api_tokens(db, me)}
    return form_page("account.html", error, changed=changed, token=token, site=site, **facts)


_BLANK = {"name": "", "role": Role.RESEARCHER.value, "limit": ""}


@router.get("/people")
def show_people(db: Db) -> Response:
    return _people_page(db, _BLANK)


@router.post("/people")
def invite(
    db: Db, me: SignedIn, site: SiteUrl, name: Text = "", role: Text = Role.RESEARCHER, limit: Text = ""
) -> Response:
    try:
        person, token = people.invite(db, name, people.read_role(role), people.read_limit(limit), by=me)
    except InputError as error:
        return _people_page(db, {"name": name, "role": role, "limit": limit}, error=error)
    return _people_page(db, _BLANK, link=(person, f"{site}/join/{token}"))


@router.get("/people/{id}")
def show_person(db: Db, id: str) -> Response:
    member = people.member(db, id)
    limit = member.person.spending_limit
    typed = {"role": member.person.role, "limit": "" if limit is None else f"{limit:.10g}"}
    return form_page("person.html", None, member=member, typed=typed)


@router.post("/people/{id}")
def change_person(db: Db, me: SignedIn, id: str, role: Text = "", limit: Text = "") -> Response:
    try:
        people.change(db, id, people.read_role(role), people.read_limit(limit))
    except InputError as error:
        return form_page("person.html", error, member=people.member(db, id), typed={"role": role, "limit": limit})
    return redirect("/account" if id == me.id and role != Role.ADMIN else "/people")


@router.post("/people/{id}/reset")
def reset_password(db: Db, me: SignedIn, site: SiteUrl, id: str) -> Response:
    if id == me.id:
        raise SameworkError("A reset would sign you out; change your own password on your Account page.")
    token = people.reset(db, id, by=me)
    return _people_page(db, _BLANK, link=(people.member(db, id).person, f"{site}/join/{token}"))


@router.post("/people/{id}/remove")
def remove_person(db: Db, id: str) -> Response:
    people.remove(db, id)
    return redirect("/people")


def _people_page(
    db: Database, typed: dict[str, str], *, error: InputError | None = None, link: tuple[Person, str] | None = None
) -> Response:
    days = people.INVITATION_LASTS.days
    return form_page("people.html", error, members=people.members(db), typed=typed, link=link, days=days)
