"""Accounts, and the one-time links that create an instructor or reset a password."""

import re
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import Connection, select

from prunecv.classroom import passwords
from prunecv.reading.errors import InputError, quoted
from prunecv.store.database import Record, Store, change, find, lock, upsert
from prunecv.store.tables import links, people, sign_ins, students, teachers
from prunecv.study.people import Person, digest, new_token, sign_in, zone_or_utc

LIFETIMES = {"setup": timedelta(days=7), "invite": timedelta(days=7), "reset": timedelta(days=1)}
USED = "This link has been used, or has expired. Ask for a new one."


def _username(text: str) -> str:
    if not re.fullmatch(r"[\w.@+-]{2,100}", name := passwords.plain_username(text)):
        raise ValueError("use 2 to 100 letters, digits or . @ + - _ and no spaces")
    return name


Line = Annotated[str, Field(max_length=200), AfterValidator(lambda text: " ".join(text.split()))]


class NewPassword(BaseModel):
    password: str = Field(min_length=8, max_length=200)


class NewAccount(NewPassword):
    name: Line = Field(title="Your name")
    username: Annotated[str, Field(max_length=200), AfterValidator(_username)]
    zone: str = ""


def create(
    connection: Connection, details: NewAccount, password: str, role: str, now: datetime
) -> Person:
    """`password` is already hashed, which is too slow to do within a transaction."""
    values = {
        "role": role,
        "name": details.name,
        "username": details.username,
        "time_zone": zone_or_utc(details.zone),
    }
    insert = upsert(connection, people).values(
        **values, password=password, created_at=now, seen_at=now
    )
    person_id = connection.scalar(insert.on_conflict_do_nothing().returning(people.c.id))
    if person_id is None:
        raise InputError(
            f"The username {quoted(details.username)} is taken. If it is yours, sign in instead."
        )
    return Person(person_id, role, details.name, details.username, values["time_zone"])


def admit(connection: Connection, person_id: int, now: datetime) -> str:
    """The token of a new sign-in."""
    row, token = lock(connection, people, person_id), new_token()
    sign_in(connection, Person(row.id, row.role), token, now)
    passwords.forget_tries(connection, row.username)
    return token


def sign_in_with(store: Store, username: str, password: str) -> str:
    account = passwords.check(store, username, password)
    with store.write() as connection:
        if lock(connection, people, account.id).password != account.password:
            raise InputError("The password has just been changed.")
        return admit(connection, account.id, store.now())


def make_link(connection: Connection, purpose: str, now: datetime, **about: int | None) -> str:
    """The path of a new one-time link. A reset link replaces any earlier one."""
    if purpose == "reset":
        connection.execute(links.delete().filter_by(purpose=purpose, person_id=about["person_id"]))
    token = new_token()
    row = {
        "token": digest(token),
        "purpose": purpose,
        "expires_at": now + LIFETIMES[purpose],
        **about,
    }
    connection.execute(links.insert(), row)
    return f"/link/{token}"


def has_instructor(connection: Connection) -> bool:
    return find(connection, people, role="instructor") is not None


def setup_link(store: Store) -> str | None:
    with store.write() as connection:
        return None if has_instructor(connection) else make_link(connection, "setup", store.now())


def named(connection: Connection, username: str) -> Record:
    account = find(connection, people, username=passwords.plain_username(username))
    if account is None:
        raise InputError(f"There is no account named {quoted(username)}.")
    return account


def operator_link(store: Store, username: str | None) -> str:
    """For whoever runs the server: a reset link for any account, or else an invitation."""
    with store.write() as connection:
        if username is None:
            return make_link(connection, "invite", store.now())
        return make_link(connection, "reset", store.now(), person_id=named(connection, username).id)


def find_link(connection: Connection, token: str, now: datetime) -> Record | None:
    link = find(connection, links, token=digest(token))
    return link if link and link.expires_at > now else None


def _use(connection: Connection, link: Record) -> None:
    """Every set-up link goes with the first that is used, so there is one first instructor."""
    which = links.c.purpose == "setup" if link.purpose == "setup" else links.c.token == link.token
    if (
        link.token
        not in connection.scalars(links.delete().where(which).returning(links.c.token)).all()
    ):
        raise InputError(USED)


def become_instructor(store: Store, link: Record, details: NewAccount) -> str:
    password = passwords.hashed(details.password)
    with store.write() as connection:
        _use(connection, link)
        connection.execute(links.delete().filter_by(purpose="setup"))
        person = create(connection, details, password, "instructor", store.now())
        if link.class_id:
            connection.execute(
                teachers.insert(), {"class_id": link.class_id, "person_id": person.id}
            )
        return admit(connection, person.id, store.now())


def set_password(
    store: Store, person_id: int, chosen: NewPassword, link: Record | None = None
) -> str:
    """Ends all the account's sign-ins, and gives the token of a new one."""
    password = passwords.hashed(chosen.password)
    with store.write() as connection:
        if link:
            _use(connection, link)
        change(connection, people, person_id, password=password)
        connection.execute(sign_ins.delete().filter_by(person_id=person_id))
        connection.execute(links.delete().filter_by(purpose="reset", person_id=person_id))
        return admit(connection, person_id, store.now())


def delete(store: Store, person_id: int, with_grades: bool = False) -> None:
    """Grades are the instructors' record, so only the server's operator can take them too."""
    with store.write() as connection:
        lock(connection, people, person_id)
        if not with_grades and find(connection, students, person_id=person_id):
            raise InputError(
                "You are on a class’s roster. Ask its instructor to delete you from it first."
            )
        for class_id in connection.scalars(
            select(teachers.c.class_id).filter_by(person_id=person_id)
        ).all():
            if len(connection.execute(select(teachers).filter_by(class_id=class_id)).all()) == 1:
                raise InputError(
                    "This account is a class’s only instructor. Add another, or delete the class."
                )
        connection.execute(students.delete().filter_by(person_id=person_id))
        connection.execute(people.delete().filter_by(id=person_id))
