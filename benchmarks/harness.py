"""Running whole processes and measuring them, children included."""

import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

type Command = Sequence[object]
MENLEI = [Path(sys.executable).with_name("menlei")]
_SAMPLE_SECONDS = 0.1


def module(name: str) -> list[str]:
    return [sys.executable, "-m", name]


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    #: The greatest sum of the processes' memory, with what they share counted once where the system can tell.
    megabytes: float
    output: str = ""


def _memory(process: psutil.Process) -> float:
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            memory = member.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def _environment(settings: Mapping[str, object] | None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    return inherited | {name: str(value) for name, value in (settings or {}).items()}


def measure(command: Command, settings: Mapping[str, object] | None = None) -> Measure:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as sampler:
        before, started = os.times(), time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=_environment(settings))
        peak = sampler.submit(_peak_memory, process)
        process.wait()
        seconds, after = time.perf_counter() - started, os.times()
        for stream in (output, errors):
            stream.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {errors.read().decode()[-2000:]}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Measure(seconds, cpu, peak.result(), output.read(2**24).decode(errors="replace"))


def _peak_memory(process: subprocess.Popen[bytes]) -> float:
    peak, pause = 0.0, _SAMPLE_SECONDS / 8
    with suppress(psutil.Error):
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            time.sleep(pause := min(pause * 1.3, _SAMPLE_SECONDS * 3))
            peak = max(peak, _memory(watched))
    return peak


def side_by_side(contenders: Mapping[str, Callable[[], Measure]], runs: int) -> dict[str, Measure]:
    """Medians of runs that take turns, so that a change in the machine's load meets every side."""
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(runs)]
    return {
        name: Measure(
            statistics.median(measures[name].seconds for measures in rounds),
            statistics.median(measures[name].cpu_seconds for measures in rounds),
            max(measures[name].megabytes for measures in rounds),
            rounds[-1][name].output,
        )
        for name in contenders
    }


@contextmanager
def background(command: Command, ready: str, settings: Mapping[str, object] | None = None) -> Iterator[re.Match[str]]:
    """Keep a server running for the block. Yields the first line of its output that matches `ready`."""
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, encoding="utf-8", env=_environment(settings)) as process:
        try:
            yield next(filter(None, (re.search(ready, line) for line in process.stdout or ())))
        finally:
            process.terminate()


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_machine() -> None:
    memory = psutil.virtual_memory().total / 2**30
    print(
        f"{os.cpu_count()} cores, {memory:.0f} GB, {platform.system()} {platform.machine()}, Python {sys.version[:4]}"
    )
