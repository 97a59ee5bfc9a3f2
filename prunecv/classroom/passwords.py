"""Hashing passwords, and checking them at a limited rate."""

import threading
import unicodedata
from datetime import timedelta
from functools import cache

from sqlalchemy import Connection
from werkzeug.security import check_password_hash, generate_password_hash

from prunecv.reading.errors import InputError
from prunecv.store.database import Record, Store, find, upsert
from prunecv.store.tables import people, sign_in_tries
from prunecv.study.people import digest, new_token

MOST_TRIES = 10
TRIES_WINDOW = timedelta(minutes=10)

# Each hash takes 32 MB and a whole core, and a lecture hall signs in at once.
_HASHING = threading.Semaphore(2)


class TooManyTriesError(InputError):
    pass


def plain_username(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def hashed(password: str) -> str:
    with _HASHING:
        return generate_password_hash(unicodedata.normalize("NFC", password))


@cache
def _nobodys() -> str:
    return hashed(new_token())


def forget_tries(connection: Connection, username: str) -> None:
    connection.execute(sign_in_tries.delete().filter_by(account=digest(username)))


def check(store: Store, username: str, password: str) -> Record:
    """The account. A name that has none takes as long and is limited alike, so it tells nothing.

    Tries are counted by account, since a class shares an address, and before the hash is checked,
    so that sending many at once gains nothing.
    """
    username, now = plain_username(username), store.now()
    with store.write() as connection:
        own = sign_in_tries.c.account == digest(username)
        connection.execute(
            sign_in_tries.delete().where(own, sign_in_tries.c.since <= now - TRIES_WINDOW)
        )
        first = upsert(connection, sign_in_tries).values(
            account=digest(username), tries=1, since=now
        )
        counting = first.on_conflict_do_update(
            index_elements=["account"], set_={"tries": sign_in_tries.c.tries + 1}
        )
        tries = connection.execute(counting.returning(sign_in_tries)).one()
        account = find(connection, people, username=username)
    if tries.tries > MOST_TRIES:
        minutes = 1 + (tries.since + TRIES_WINDOW - now) // timedelta(minutes=1, microseconds=1)
        raise TooManyTriesError(
            f"There have been too many tries for this username. Wait {minutes} min, "
            "or ask your instructor for a link to choose a new password."
        )
    known = account.password if account else _nobodys()
    with _HASHING:
        matches = check_password_hash(known, unicodedata.normalize("NFC", password))
    if not (account and matches):
        raise InputError("That username and password do not match.")
    return account
