"""How long each view of `bb dashboard` takes on a large journal: at rest, after an append, and during a run.

python -m benchmarks.dashboard [MATCHES]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import httpx

from benchmarks.journals import append_matches, write_workspace
from bridgebench.workspace import Workspace

BUDGET_SECONDS = 0.2
SECONDS_A_PHASE = 6
HISTORY = "/matches/reasoning"


def main() -> None:
    """Print each view's median and worst time, and the worst as a share of the budget."""
    matches = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with tempfile.TemporaryDirectory() as scratch:
        workspace = write_workspace(Path(scratch), matches, simulated=True)
        private = {"XDG_CONFIG_HOME": f"{scratch}/.config", "XDG_CACHE_HOME": f"{scratch}/.cache"}
        command = [sys.executable, "-m", "bridgebench", "dashboard", "--port", "0"]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=scratch, env=os.environ | private, stdout=subprocess.PIPE) as server:
            try:
                url = re.search(r"http://[\d.:]+", server.stdout.readline().decode())[0]
                print(f"{matches:,} matches: audited and serving after {time.perf_counter() - started:.2f} s")
                with httpx.Client(base_url=url, headers={"Origin": url}, timeout=120, trust_env=False) as client:
                    _measure(client, workspace, matches)
            finally:
                server.terminate()


def _measure(client: httpx.Client, workspace: Workspace, matches: int) -> None:
    oldest = client.get(HISTORY, params={"page": matches}).text
    views = {
        "arena": "/",
        "leaderboard": "/leaderboard/reasoning",
        "matches": HISTORY,
        "filtered": f"{HISTORY}?outcome=decided&split=1&page=9",
        "one match": re.findall(rf'href="({HISTORY}/[^"]+)"', oldest)[-1],
    }
    _time_views(client, views, "At rest")
    append_matches(workspace, 12)
    started = time.perf_counter()
    while f"{matches + 12:,} matches" not in client.get(HISTORY).text:
        time.sleep(0.02)
    print(f"12 appended matches are shown after {time.perf_counter() - started:.2f} s")
    append_matches(workspace, 12)
    _time_views(client, views, "After an append")
    client.post("/api/runs", json={"matches": 1000, "maxCostUsd": 1e6}).raise_for_status()
    _time_views(client, views, "During a run")
    client.post("/api/runs/cancel", json={}).raise_for_status()
    _time_views(client, views, "While its report is rebuilt")


def _time_views(client: httpx.Client, views: dict[str, str], phase: str) -> None:
    times, end = defaultdict(list), time.perf_counter() + SECONDS_A_PHASE
    while time.perf_counter() < end:
        for name, path in views.items():
            times[name].append(client.get(path).raise_for_status().elapsed.total_seconds())
            time.sleep(0.02)
    print(f"{phase}: at worst {max(map(max, times.values())) / BUDGET_SECONDS:.2f} of the 200 ms budget")
    for name, own in times.items():
        print(f"  {name:<12} median {median(own) * 1000:4.0f} ms, worst {max(own) * 1000:4.0f} ms")


if __name__ == "__main__":
    main()
