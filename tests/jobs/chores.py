"""Tasks for a child process to run."""

import os
import time

from prunecv.reading.errors import InputError


def answer(progress):
    return os.getpid()


def refuse(progress):
    raise InputError("Row 3 is odd.")


def hoard(progress):
    return bytearray(8 * 2**30)


def crash(progress):
    os._exit(3)


def dawdle(pid_file, progress):
    pid_file.write_text(str(os.getpid()))
    for _ in range(1200):
        progress(0.5)
        time.sleep(0.05)
