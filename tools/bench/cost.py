"""What a whole process costs."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

Command = Sequence[object]


class Cost(NamedTuple):
    cpu_s: float
    """User and system."""
    wall_s: float
    peak_mb: float
    printed: bytes

    def __str__(self) -> str:
        return f"{self.wall_s:.0f} s, {self.cpu_s:.0f} s of CPU, {self.peak_mb:.0f} MB"


def cost(command: Command) -> Cost:
    began_s, words = time.monotonic(), list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"this failed: {' '.join(words)}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - began_s, usage.ru_maxrss / 1024, printed)


def best_costs(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """In turns, and the round of least CPU for each, so that a busy moment favours nobody."""
    return list(map(min, zip(*([cost(command) for command in commands] for _ in range(rounds)), strict=True)))
