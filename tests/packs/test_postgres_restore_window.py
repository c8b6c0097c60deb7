import re
from datetime import datetime, timedelta

import pytest


@pytest.fixture
def task(load_task):
    return load_task("postgres-restore-window")


def rows(text):
    header, *body = ([cell.strip() for cell in line.split("|")] for line in text.splitlines() if "|" in line)
    return [dict(zip(header, row, strict=True)) for row in body]


def segment(lsn):
    return int(lsn.split("/")[1], 16) >> 24


def stored(task):
    runs = rows(task.artifacts["bucket"])
    return {number for run in runs for number in range(int(run["first"][-2:], 16), int(run["last"][-2:], 16) + 1)}


def newest_complete_base(task):
    pattern = r"start point: (\S+).*\n.*end point.*\n.*completed\n\S+ (\S+) OK"
    return re.findall(pattern, task.artifacts["backup-log"])[-1]


def test_replay_runs_from_the_last_complete_base_to_the_gap(task):
    start, name = newest_complete_base(task)
    last = segment(start)
    while last + 1 in stored(task):
        last += 1
    assert "pipefail" not in task.artifacts["scripts"].split("\n\n")[0]
    assert f"1. {name}." in task.resolution
    assert f"3. 000000030000004A{last:08X}." in task.resolution

    log = task.artifacts["db-log"]
    batches = [row for row in rows(log) if segment(row["commit_lsn"]) <= last]
    total = int(re.search(r"held (\d+) rows", log)[1]) + sum(int(row["rows"]) for row in batches)
    assert f"Batch {batches[-1]['batch']}, and {total} rows" in task.resolution


def test_the_commit_is_that_of_the_locking_transaction(task):
    log = task.artifacts["db-log"]
    xid = re.search(r"LOCK xid (\d+) .* rel 16402", log)[1]
    committed = re.search(rf"tx: {xid},.* COMMIT \S+ ([\d:]+)", log)[1]
    assert f"2. {committed} UTC" in task.resolution
    local = f"{datetime.strptime(committed, '%H:%M:%S') + timedelta(hours=1):%H:%M:%S}"
    assert max(re.findall(r"(\S+) WEST \S+ connection", log)) < local < min(re.findall(r"(\S+) WEST \S+ disc", log))


def test_every_uploaded_segment_is_still_there(task):
    counters = {name: int(count) for name, count in re.findall(r"wal_(\w+) +(\d+)", task.artifacts["monitor"])}
    present = stored(task)
    assert len(present) == sum(int(run["objects"]) for run in rows(task.artifacts["bucket"]))
    assert counters["archived"] == max(present) - min(present) + 1
    assert f"5. None ({counters['uploaded'] - len(present)})" in task.resolution


def test_the_drill_is_timed_until_writes(task):
    start, end = (
        datetime.strptime(re.search(rf"^(\S+) .*{event}", task.artifacts["drill"], re.M)[1], "%H:%M:%S")
        for event in ("store get", "ready to accept connections")
    )
    assert f"8. {(end - start).seconds // 60} minutes" in task.resolution


def test_the_dump_holds_what_was_committed_when_it_started(task):
    log = task.artifacts["db-log"]
    started = re.findall(r"T(\S+)Z logical-dump: starting", task.artifacts["backup-log"])[-1]
    before = int(re.search(r"held (\d+) rows", log)[1])
    dumped = before + sum(int(row["rows"]) for row in rows(log) if row["committed_utc"] < started)
    assert f"9. {dumped} rows" in task.resolution
    assert f"invoices {before + sum(int(row['rows']) for row in rows(log))}" in task.artifacts["bucket"]
