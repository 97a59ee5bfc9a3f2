"""The child process: `python -m prunecv.jobs.child FOLDER SECONDS BYTES` runs one job."""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from prunecv.jobs.folder import Job
from prunecv.reading.errors import InputError

OUT_OF_MEMORY = "That needs more memory than one run may use. Try fewer records, columns or folds."

_REPORT_SECONDS = 0.2


def _confine(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    signal.alarm(seconds + 5)  # In case the server, which keeps the deadline, has gone.
    with suppress(ValueError):  # macOS does not take this limit.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def work(job: Job) -> None:
    reported = 0.0

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            with suppress(PermissionError):  # Windows, while the server is reading the last report.
                job.write("progress", share)

    report(0.0)
    try:
        task = job.read("task")
        (job.path / "task").unlink()
        job.write("result", task(report))
    except InputError as error:
        job.write("problem", str(error))
    except MemoryError:
        job.write("problem", OUT_OF_MEMORY)


if __name__ == "__main__":
    _confine(int(sys.argv[2]), int(sys.argv[3]))
    work(Job(Path(sys.argv[1])))
