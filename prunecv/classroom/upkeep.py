"""Deleting what has expired: sign-ins, links, counts of tries, and visitors who never came back."""

import logging
import threading
import time

from prunecv.classroom.passwords import TRIES_WINDOW
from prunecv.store.database import UNAVAILABLE, Store
from prunecv.store.tables import links, sign_in_tries, sign_ins
from prunecv.study.personal import forget_absent_visitors

_EVERY_SECONDS = 3_600


def sweep(store: Store) -> None:
    with store.write() as connection:
        now = store.now()
        forget_absent_visitors(connection, now)
        for table in (sign_ins, links):
            connection.execute(table.delete().where(table.c.expires_at < now))
        connection.execute(sign_in_tries.delete().where(sign_in_tries.c.since < now - TRIES_WINDOW))


def keep_swept(store: Store) -> None:
    def sweep_for_ever() -> None:
        while True:
            try:
                sweep(store)
            except UNAVAILABLE as error:
                logging.getLogger("prunecv").warning("Expired data was not deleted: %s", error)
            time.sleep(_EVERY_SECONDS)

    threading.Thread(target=sweep_for_ever, daemon=True).start()
