"""Time and memory of whole processes."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def group_memory(leader: int) -> float:
    """Return the proportional set size, in MB, of a whole process group (Linux only)."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # it has just exited
            if os.getpgid(int(process.name)) == leader:
                total += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def timed(argv: list[str]) -> tuple[float, float]:
    """Return wall seconds, and peak MB over the command and its workers."""
    start, peak = time.perf_counter(), 0.0
    child = subprocess.Popen(argv, stdout=subprocess.DEVNULL, process_group=0)
    while child.poll() is None:
        peak = max(peak, group_memory(child.pid))
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.2)
    if child.returncode:
        raise SystemExit(f"{' '.join(argv[:2])} exited {child.returncode}")
    return time.perf_counter() - start, peak
