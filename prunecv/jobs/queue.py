"""A bounded queue of jobs, each run in a child process and kept for a while for its owner."""

import os
import re
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from prunecv import paths
from prunecv.jobs.folder import Job, Task
from prunecv.reading.errors import InputError

_NAME = re.compile(r"[a-z]+-[0-9a-f]{16,64}")
_POLL_SECONDS = 0.1
_SWEEP_SECONDS = 300


@dataclass(frozen=True)
class Bounds:
    """`kept` is for each owner and kind of job; `disk` is for everyone together."""

    seconds: int = 120
    memory: int = 2 * 2**30
    running: int = max(1, min(4, (os.cpu_count() or 2) - 1))
    busy: int = 12
    busy_each: int = 2
    kept: int = 8
    lifetime: float = 6 * 60 * 60
    disk: int = 2**30


class Queue:
    def __init__(self, root: Path, bounds: Bounds | None = None) -> None:
        self.root, self.bounds = root, bounds or Bounds()
        self._admission = threading.Lock()
        self._places = threading.Semaphore(self.bounds.running)

    def place(self, owner: str, name: str) -> Job:
        return Job(self.root / f"{owner}.{name}")

    def find(self, owner: str, name: str) -> Job | None:
        """A name is a kind and a token, as in "upload-3f…". Another owner's job is not found."""
        if not (_NAME.fullmatch(owner) and _NAME.fullmatch(name)):
            return None
        job = self.place(owner, name)
        return job if job.age("label") < self.bounds.lifetime else None

    def owned(self, owner: str, kind: str) -> dict[str, Job]:
        """By name, the newest first."""
        names = (path.suffix[1:] for path in self.root.glob(f"{owner}.{kind}-*"))
        found = {name: job for name in names if (job := self.find(owner, name))}
        return dict(sorted(found.items(), key=lambda pair: pair[1].age("label")))

    def submit(self, owner: str, name: str, label: str, task: Task) -> Job:
        """A job of that name that is under way or done is left as it is."""
        with self._admission:
            self.sweep()
            job = self.find(owner, name)
            if job and job.status().state != "failed":
                return job
            self._check_room(owner)
            for old in list(self.owned(owner, name.partition("-")[0]).values())[
                self.bounds.kept - 1 :
            ]:
                old.remove()
            job = self.place(owner, name)
            job.remove()
            job.path.mkdir(mode=0o700, parents=True)
            job.write("label", label)
            job.write("task", task)
            job.write("pulse", identity := secrets.randbits(64))
        threading.Thread(target=self._supervise, args=(job, identity), daemon=True).start()
        return job

    def sweep(self) -> None:
        for path in self.root.glob("*"):
            job = Job(path)
            if job.age("label" if job.has("label") else ".") >= self.bounds.lifetime:
                job.remove()

    def keep_swept(self) -> None:
        """Removes expired jobs from now on, even if nobody visits."""

        def sweep_for_ever() -> None:
            while True:
                self.sweep()
                time.sleep(_SWEEP_SECONDS)

        threading.Thread(target=sweep_for_ever, daemon=True).start()

    def _check_room(self, owner: str) -> None:
        jobs = [Job(path) for path in self.root.glob("*")]
        busy = [job for job in jobs if job.status().busy]
        if sum(job.path.stem == owner for job in busy) >= self.bounds.busy_each:
            raise InputError("You have other runs under way. Wait for one, or cancel it.")
        if len(busy) >= self.bounds.busy:
            raise InputError("The lab is busy with other people’s runs. Try again in a minute.")
        if sum(job.size() for job in jobs) >= self.bounds.disk:
            raise InputError("The lab’s storage is full. Delete an upload, or try again later.")

    def _supervise(self, job: Job, identity: int) -> None:
        def wanted() -> bool:
            """Whether the job still exists, and is not a later one of the same name."""
            with suppress(OSError):
                os.utime(job.path / "pulse")
                return bool(job.read("pulse") == identity)
            return False

        while not self._places.acquire(timeout=_POLL_SECONDS):
            if not wanted():
                return
        try:
            problem = self._run(job, wanted)
        finally:
            self._places.release()
        if wanted() and job.status().busy:
            with suppress(OSError):
                job.write("problem", problem)

    def _run(self, job: Job, wanted: Callable[[], bool]) -> str:
        """What to say if the child leaves no result of its own."""
        bounds = self.bounds
        arguments = (str(job.path), str(bounds.seconds), str(bounds.memory))
        search = os.pathsep.join(filter(None, [str(paths.PACKAGE.parent), os.getenv("PYTHONPATH")]))
        # More threads would only take cores from the pages, and each reserves memory.
        environment = {**os.environ, "PYTHONPATH": search, "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "prunecv.jobs.child", *arguments]
        deadline = time.monotonic() + bounds.seconds
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as child:
            while child.poll() is None and time.monotonic() < deadline and wanted():
                time.sleep(_POLL_SECONDS)
            child.kill()
        if time.monotonic() < deadline:
            return "The run stopped before it had a result. It may have run out of memory."
        return (
            f"That took longer than the limit of {bounds.seconds} seconds. Try fewer records, "
            "folds or repetitions. The command line has no such limit."
        )
