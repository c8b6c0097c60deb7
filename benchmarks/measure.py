"""Times a whole process, as a user meets it. Measuring its memory needs a POSIX system."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    """`megabytes` is the peak of the largest process; `cpu_seconds` covers them all."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run_process(command: list, folder: Path, env: dict[str, str] | None = None) -> Usage:
    """Run a command that must succeed, with a configuration and a cache of its own."""
    private = {"XDG_CONFIG_HOME": str(folder / ".config"), "XDG_CACHE_HOME": str(folder / ".cache")}
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=os.environ | private | (env or {}), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{command} failed:\n{output.read().decode()[-2000:]}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def run_bb(folder: Path, *arguments: object, env: dict[str, str] | None = None) -> Usage:
    """Run `bb` in a workspace."""
    return run_process([sys.executable, "-m", "bridgebench", *arguments], folder, env)
