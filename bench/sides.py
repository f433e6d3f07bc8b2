"""Runs the contestants of a benchmark, each in fresh processes with caches of its own."""

import copy
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
BUILD = REPOSITORY / "build"

Row = dict[str, str | float]


@dataclass
class Run:
    milliseconds: float
    cpu_milliseconds: float
    mebibytes: float
    output: str


class Side:
    """One contestant, with caches of its own: the driver's is in there too."""

    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.home = tempfile.TemporaryDirectory(prefix="halation-bench-")

    def variant(self, command: list[str]) -> "Side":
        """Returns another command that shares these caches."""
        other = copy.copy(self)
        other.command = command
        return other

    def run(self, text: str = "", *, cold: bool = False, memory: bool = False) -> Run:
        home = Path(self.home.name)
        if cold:
            shutil.rmtree(home / "cache", ignore_errors=True)
        (home / "cache").mkdir(exist_ok=True)
        (home / "in").write_text(text)
        environment = dict(os.environ, XDG_CACHE_HOME=str(home / "cache"), XDG_DATA_DIRS=str(home))
        if "VK_ICD_FILENAMES" not in environment:
            environment["XDG_DATA_DIRS"] += ":/usr/share"
        # A child's own figure for memory includes this interpreter's, so GNU time measures that.
        command = ["time", "-o", str(home / "memory"), "-f", "%M"] * memory + self.command
        with (home / "in").open() as stdin, (home / "out").open("w") as stdout:
            files = [(os.POSIX_SPAWN_DUP2, f.fileno(), n) for n, f in enumerate([stdin, stdout])]
            files.append((os.POSIX_SPAWN_DUP2, stdout.fileno(), 2))
            start = time.perf_counter()
            child = os.posix_spawnp(command[0], command, environment, file_actions=files)
            _, status, usage = os.wait4(child, 0)
            seconds = time.perf_counter() - start
        output = (home / "out").read_text(errors="replace")
        if status != 0:
            raise ChildProcessError(f"{' '.join(self.command)} failed: {output[-500:]}")
        mebibytes = int((home / "memory").read_text()) / 1024 if memory else 0
        cpu = usage.ru_utime + usage.ru_stime
        return Run(seconds * 1000, cpu * 1000, mebibytes, output.splitlines()[-1])


def in_turns(sides: list[Side], repeats: int, run: Callable[[Side], Run]) -> list[list[Run]]:
    turns = [[run(side) for side in sides] for _ in range(repeats)]
    return [list(runs) for runs in zip(*turns, strict=True)]
