import re
from collections import Counter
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
    assert counters["uploaded"] == len(present)


def test_the_dump_holds_what_was_committed_when_it_started(task):
    log = task.artifacts["db-log"]
    started = re.findall(r"T(\S+)Z logical-dump: starting", task.artifacts["backup-log"])[-1]
    before = int(re.search(r"held (\d+) rows", log)[1])
    dumped = before + sum(int(row["rows"]) for row in rows(log) if row["committed_utc"] < started)
    assert f"9. {dumped} rows" in task.resolution
    assert f"invoices {before + sum(int(row['rows']) for row in rows(log))}" in task.artifacts["bucket"]


def payment_commits(task):
    """Yield the segment, time and net change in rows of each commit that changed payments."""
    pending = Counter()
    for xid, lsn, record in re.findall(r"^tx: +(\d+), lsn: (\S+), desc: (.*)", task.artifacts["db-log"], re.M):
        if record.endswith("rel 16410"):
            many = re.search(r"ntuples: (\d+)", record)
            pending[xid] += int(many[1]) if many else {"INSERT": 1, "DELETE": -1, "HOT_UPDATE": 0}[record.split()[0]]
        elif record.startswith("COMMIT"):
            change = sum(pending[member] for member in (xid, *re.findall(r"\d{7}", record)))
            yield segment(lsn), re.search(r"\d\d:\d\d:\d\d", record)[0], change


def test_the_payments_that_commit_before_the_gap(task):
    gap = min(set(range(min(stored(task)), max(stored(task)))) - stored(task))
    before = int(re.search(r"payments held (\d+)", task.artifacts["db-log"])[1])
    total = before + sum(change for number, _, change in payment_commits(task) if number < gap)
    assert f"`payments` returns {total}" in " ".join(task.resolution.split())


def test_the_dumped_payments_depend_on_when_the_manifest_was_counted(task):
    pattern = r"T(\S+)Z logical-dump: starting\n\S+T(\S+)Z logical-dump: billing-(\d\d)(\d\d) OK"
    started, finished, hour, minute = re.findall(pattern, task.artifacts["backup-log"])[-1]
    manifest = int(re.findall(r"payments (\d+)", task.artifacts["bucket"])[-1])
    low, high = (
        manifest - sum(change for _, time, change in payment_commits(task) if started < time < counted)
        for counted in (finished, f"{hour}:{minute}:00")
    )
    assert f"10. Either {low} or {high}" in task.resolution


def ledger(task):
    """The base backups that reach consistency, and the restore points that one of them leads to."""
    size = int(re.search(r"--wal-segsize=(\d+)", task.artifacts["scripts"])[1]) << 20

    def position(lsn):
        high, low = (int(half, 16) for half in lsn.split("/"))
        return (high << 32) + low

    present = set()
    for run in re.findall(r"^00000001(\w{16}) 00000001(\w{16})$", task.artifacts["bucket"], re.M):
        first, last = (int(name[:8], 16) * (2**32 // size) + int(name[8:], 16) for name in run)
        present.update(range(first, last + 1))

    def unbroken(start, end):
        return present.issuperset(range(position(start) // size, position(end) // size + 1))

    usable = [
        row
        for row in rows(task.artifacts["backup-log"])
        if row["backup"] in task.artifacts["bucket"]
        and row["KEY_ID"] in task.artifacts["key-records"]
        and row["end_point"] != "-"
        and unbroken(row["start_point"], row["end_point"])
    ]
    points = [
        name
        for name, lsn in re.findall(r"(P\d\d) (\S+)", task.artifacts["monitor"])
        if any(position(row["end_point"]) <= position(lsn) and unbroken(row["start_point"], lsn) for row in usable)
    ]
    return ", ".join(row["backup"] for row in usable), ", ".join(points)


def test_the_ledger_cluster(task):
    backups, points = ledger(task)
    resolution = " ".join(task.resolution.split())
    assert f"5. {backups}." in resolution
    assert f"8. {points}." in resolution
