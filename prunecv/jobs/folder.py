"""One job's files, through which the server and the child process speak."""

import os
import pickle
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from prunecv.core.trees.arrays import Progress

Task = Callable[[Progress], object]
State = Literal["absent", "waiting", "running", "done", "failed"]

# A supervisor that has been silent this long went down with its server.
SILENCE_SECONDS = 20


@dataclass(frozen=True)
class Status:
    state: State
    share: float = 0.0
    problem: str = ""

    @property
    def busy(self) -> bool:
        return self.state in ("waiting", "running")


@dataclass(frozen=True)
class Job:
    """Only this program writes here, in a folder that is private to it, so pickles are safe."""

    path: Path

    def write(self, name: str, value: object) -> None:
        """The file appears whole or not at all."""
        draft = self.path / f"{name}.{os.getpid()}.draft"
        with draft.open("wb") as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        draft.replace(self.path / name)

    def read(self, name: str) -> Any:
        with (self.path / name).open("rb") as file:
            return pickle.load(file)

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def age(self, name: str) -> float:
        """Seconds since the file was last written; infinite if it is not there."""
        with suppress(OSError):
            return time.time() - (self.path / name).stat().st_mtime
        return float("inf")

    def status(self) -> Status:
        with suppress(OSError):
            if self.has("result"):
                return Status("done", 1.0)
            if self.has("problem"):
                return Status("failed", problem=self.read("problem"))
            if self.age("pulse") < SILENCE_SECONDS:
                started = self.has("progress")
                return Status("running", self.read("progress")) if started else Status("waiting")
            if self.has("pulse"):
                return Status("failed", problem="The server restarted during this run.")
        return Status("absent")

    def size(self) -> int:
        with suppress(OSError):
            return sum(file.stat().st_size for file in self.path.iterdir())
        return 0

    def remove(self) -> None:
        """This is also how a job is cancelled: its supervisor sees that it has gone."""
        shutil.rmtree(self.path, ignore_errors=True)
