"""Commands that manage who can sign in. Whoever can run them has the database, so they ask for no password."""

import sys
from typing import Annotated

import typer

from samework.cli.common import database, emit, make_output_private, people, printable, say
from samework.domain.money import dollars

app = typer.Typer(help="Manage who can sign in to a dashboard that has a login.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What they sign in with.")]
_ROLE = typer.Option(help="researcher or admin.")
_LIMIT = typer.Option(metavar="USD", help="The most that they may spend in all, or “none”.")


@app.command()
def add(name: Name, role: Annotated[str, _ROLE] = "researcher", limit: Annotated[str, _LIMIT] = "none") -> None:
    """Invite someone, and print the link at which they choose a password."""
    with database() as db:
        person, token = people.invite(db, name, people.read_role(role), people.read_limit(limit))
        _show_link(person.name, db.settings.public_url, token)


@app.command("list")
def list_people() -> None:
    """List everyone, with their role and spending."""
    with database() as db:
        for member in people.members(db):
            person = member.person
            limit = "" if person.spending_limit is None else f" of {dollars(person.spending_limit)}"
            state = "" if person.joined else "  invited" if member.invited else "  link expired"
            emit(f"{printable(person.name)}  {person.role}  {dollars(member.spending.spent)}{limit} spent{state}")


@app.command("set")
def set_(name: Name, role: Annotated[str | None, _ROLE] = None, limit: Annotated[str | None, _LIMIT] = None) -> None:
    """Change someone's role or spending limit."""
    with database() as db:
        person = people.called(db, name)
        usd = person.spending_limit if limit is None else people.read_limit(limit)
        people.change(db, person.id, person.role if role is None else people.read_role(role), usd)


@app.command()
def reset(name: Name) -> None:
    """End someone's password, sign-ins and API tokens, and print a link at which they choose a new password."""
    with database() as db:
        person = people.called(db, name)
        _show_link(person.name, db.settings.public_url, people.reset(db, person.id))


@app.command()
def remove(name: Name) -> None:
    """Remove someone. Their audits become the admins'."""
    with database() as db:
        people.remove(db, people.called(db, name).id)


def _show_link(name: str, site: str, token: str) -> None:
    where = "" if site else " Put the dashboard's address in front of it."
    say(f"Send this link to {name}. It works once, for {people.INVITATION_LASTS.days} days.{where}")
    make_output_private(sys.stdout)
    emit(f"{site}/join/{token}")
