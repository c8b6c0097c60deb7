"""Replays the schedule on a small model of PostgreSQL's snapshots and row locks. SQLite evaluates the expressions.

The model covers only the statement forms that the task uses. PostgreSQL 15.18 gives the same results.
"""

import re
import sqlite3
from itertools import count

import pytest


class SqlError(Exception):
    pass


def evaluate(sql, rows):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE bins (id, sku, qty, state)")
    db.executemany("INSERT INTO bins (rowid, id, sku, qty, state) VALUES (?, ?, ?, ?, ?)", rows)
    result = db.execute(sql).fetchall()
    db.close()
    return result


class Server:
    """Rows have a key of their own, so that a deleted bin and its replacement are different rows."""

    def __init__(self, rows):
        self.rows = {row[0]: (0, row) for row in rows}  # key: (version, values, or None once deleted)
        self.serial, self.move_ids = count(100), count(1)
        self.sessions, self.moves, self.counts = [], [], []


class Session:
    def __init__(self, server, isolation):
        self.server, self.repeatable = server, isolation == "repeatable read"
        server.sessions.append(self)
        self.reset()

    def reset(self):
        self.log, self.savepoint, self.snapshot, self.in_block, self.failed = [], 0, None, False, False

    def entries(self, kind):
        return [entry for entry_kind, entry in self.log if entry_kind == kind]

    def commit(self):
        for key, row in self.entries("write"):
            self.server.rows[key] = (next(self.server.serial), row)
        self.server.moves += self.entries("move")
        self.server.counts += self.entries("count")
        self.reset()

    def execute(self, sql):
        """A generator that yields while the statement waits, and returns its rows or its SQLSTATE."""
        if sql == "BEGIN":
            self.in_block = True
        elif sql == "COMMIT":
            self.reset() if self.failed else self.commit()
        elif sql.startswith("ROLLBACK TO"):
            self.log, self.failed = self.log[: self.savepoint], False
        elif self.failed:
            return "25P02"
        elif sql.startswith("SAVEPOINT"):
            self.savepoint = len(self.log)
        else:
            try:
                result = yield from self.statement(sql)
            except SqlError as error:
                self.log, self.failed, result = self.log[: self.savepoint], True, str(error)
            if not self.in_block:
                self.commit()
            return result
        return None

    def statement(self, sql):
        if self.snapshot is None or not self.repeatable:
            self.snapshot = dict(self.server.rows)
        own = dict(self.entries("write"))
        visible = {key: row for key, (_, row) in self.snapshot.items()} | own
        seen = [(key, *row) for key, row in visible.items() if row]

        if insert := re.fullmatch(r"INSERT INTO (bins|counts) (.*)", sql):
            (row,) = evaluate(insert[2], seen)
            if None in row:
                raise SqlError("23502")
            self.log.append(("count", row) if insert[1] == "counts" else ("write", (next(self.server.serial), row)))
            return None

        # Subqueries keep the statement's snapshot, even when the row is checked again after a wait.
        sql = re.sub(r"\((SELECT (?:\(\S+\)|[^()])*)\)", lambda m: str(evaluate(m[1], seen)[0][0]), sql)
        head, where, order, limit = re.match(
            r"(.*) WHERE (.*?)( ORDER BY .*?)?(?: LIMIT (\d+))?(?: FOR UPDATE.*)?$", sql
        ).groups()
        result = []
        for (key,) in evaluate(f"SELECT rowid FROM bins WHERE {where}{order or ''}", seen):
            if limit and len(result) == int(limit):
                break
            if sql.endswith("SKIP LOCKED") and self.blocked(key):
                continue
            if head.startswith("UPDATE"):
                self.updated(key, visible[key], head)  # constraints are checked before the row is locked, too
            while self.blocked(key):
                yield
            if key not in own and self.repeatable and self.server.rows[key] != self.snapshot[key]:
                raise SqlError("40001")
            row = own.get(key) or self.server.rows[key][1]
            self.log.append(("lock", key))  # kept even if the row fails the recheck
            if not row or not evaluate(f"SELECT 1 FROM bins WHERE {where}", [(key, *row)]):
                continue
            if head.startswith("SELECT"):
                result += evaluate(head, [(key, *row)])
            elif head.startswith("DELETE"):
                self.log.append(("write", (key, None)))
            else:
                result.append(self.update(key, row, head))
        return result

    def blocked(self, key):
        return any(key in other.entries("lock") for other in self.server.sessions if other is not self)

    def updated(self, key, row, head):
        column, expression = head.removeprefix("UPDATE bins SET ").split(" = ", 1)
        columns = "id, sku, qty, state".replace(column, expression)
        (new,) = evaluate(f"SELECT {columns} FROM bins", [(key, *row)])
        if new[2] < 0:
            raise SqlError("23514")
        return new

    def update(self, key, row, head):
        new = self.updated(key, row, head)
        self.log.append(("write", (key, new)))
        if new[2] != row[2]:
            self.log.append(("move", (next(self.server.move_ids), row[0], new[2] - row[2])))
        return new[0], new[2]


def isolation(cluster, role, database):
    settings = dict(re.findall(r"ALTER (.*) SET default_transaction_isolation = '(.*)'", cluster))
    scopes = [f"ROLE {role} IN DATABASE {database}", f"ROLE {role}", f"DATABASE {database}"]
    return next((settings[scope] for scope in scopes if scope in settings), "read committed")


def listed(pairs, between=" "):
    return ", ".join(f"{left}{between}{right}" for left, right in pairs)


class Run:
    def __init__(self, artifacts, database):
        db = sqlite3.connect(":memory:")
        db.executescript("CREATE TABLE bins (id, sku, qty, state); CREATE TABLE moves (id, bin, delta);")
        db.executescript(artifacts["fixture"])
        server = Server(db.execute("SELECT * FROM bins"))
        sessions = {
            name: Session(server, isolation(artifacts["cluster"], role, database))
            for name, role in re.findall(r"^  ([A-Z]) +(\w+)$", artifacts["harness"], re.M)
        }
        queries = dict(re.findall(r"-- name: (\w+)\n(.*?);", artifacts["queries"], re.S))
        self.results, self.waits, running = {}, [], {}
        for line in artifacts["schedule"].splitlines():
            step, name, sql = line.split(None, 2)
            if call := re.fullmatch(r"(\w+)\((.*)\)", sql):
                sql = " ".join(queries[call[1]].split())
                for number, argument in enumerate(call[2].split(", "), 1):
                    sql = sql.replace(f"${number}", argument)
            assert name not in running
            running[name] = step, sessions[name].execute(sql)
            for who, (started, statement) in reversed(list(running.items())):
                try:
                    next(statement)
                except StopIteration as stop:
                    del running[who]
                    self.results[started] = stop.value
                    if started != step:
                        self.waits.append((started, step))
        assert not running

        rows = sorted(row for _, row in server.rows.values() if row)
        db.execute("DELETE FROM bins")
        db.executemany("INSERT INTO bins VALUES (?, ?, ?, ?)", rows)
        db.executemany("INSERT INTO moves VALUES (?, ?, ?)", server.moves)
        self.report = db.execute(artifacts["report"]).fetchall()
        db.close()
        self.bins = [(row[0], row[2]) for row in rows]
        self.move_ids = {move[0] for move in server.moves}
        self.counts = listed(server.counts)
        self.errors = listed(sorted(item for item in self.results.items() if isinstance(item[1], str)))


@pytest.fixture
def task(load_task):
    return load_task("depot-session-schedule")


def test_reference_states_the_results(task):
    run, staging = Run(task.artifacts, "depot"), Run(task.artifacts, "depot_staging")
    absent = sorted(set(range(1, max(run.move_ids))) - run.move_ids)
    differing = [pair for pair in staging.bins if pair not in run.bins]
    answers = [
        listed(sorted(run.waits), " until "),
        f"Step 09 sets bin {listed(run.results['09'], ' to ')}; step 15 sets bin {listed(run.results['15'], ' to ')}",
        ", ".join(map(str, run.results["26"])),
        "Ids " + ", ".join(str(row[0]) for row in run.results["28"]),
        run.errors,
        run.counts,
        listed(run.bins, "="),
        f"Highest {max(run.move_ids)}; absent {', '.join(map(str, absent))}",
        ", ".join(map(str, run.report)),
        f"Errors {staging.errors}; counts {staging.counts}; bins {listed(differing, '=')}",
    ]
    resolution = " ".join(task.resolution.split())
    for number, answer in enumerate(answers, 1):
        assert f"{number}. {answer}." in resolution
