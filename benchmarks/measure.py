"""What the benchmarks share: timing a command, and judging it against a peer."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

FITLIMITS = [sys.executable, "-m", "fitlimits"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest single process


def cost(*command: object, cwd: object = None) -> Cost:
    """Run a command to its end."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), cwd=cwd, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss / unit)


def cpu_cost(*command: object) -> Cost:
    """Run a command, and count the CPU seconds of its processes, not the time that passes."""
    before = sum(os.times()[2:4])
    megabytes = cost(*command).megabytes
    return Cost(sum(os.times()[2:4]) - before, megabytes)


def least_costs(*commands: list[object]) -> list[Cost]:
    """Return each command's least `cpu_cost` of three. They take turns, to meet the same load."""
    rounds = [[cpu_cost(*command) for command in commands] for _ in range(3)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


def judge(name: str, ours: Cost, peer: Cost, most: float) -> bool:
    """Print a line, and return whether it took at most `most` times the peer, in under 1 GB."""
    ratio = ours.seconds / peer.seconds
    met = ratio <= most and ours.megabytes < 1000
    print(
        f"{name:46}{ours.seconds:7.1f} s{ours.megabytes:6.0f} MB   peer {peer.seconds:5.1f} s"
        f"   ratio {ratio:5.2f} of at most {most:g}{'' if met else '   MISSED'}",
        flush=True,
    )
    return met
