"""Simulates the client, the server and the firewall, in milliseconds, and fits the firewall's timeout to the logs."""

import re
from dataclasses import dataclass, field, replace
from math import inf

import pytest


@dataclass
class Call:
    id: str
    start: int
    lane: str
    budget: int | None
    work: int
    logged: str
    connection: int = 0
    served: int | None = None
    silence: int | None = None  # how long the connection had carried nothing when the request was sent
    reply: str | None = None  # the call whose reply this one returned
    cause: str | None = None


@dataclass
class Connection:
    number: int
    last_packet: int
    deadline: float = inf
    forgotten: bool = False
    returned: float = 0
    replies: list = field(default_factory=list)

    def exchange(self, call, firewall):
        """Records the outcome on the call, and returns the time at which it ends."""
        if call.budget:
            self.deadline = call.start + call.budget
        if self.deadline <= call.start:
            call.cause = "expired deadline"
            return call.start
        call.silence = call.start - self.last_packet
        self.forgotten |= call.silence > firewall
        if not self.forgotten:
            call.served = max(call.start, self.last_packet)
            self.last_packet = call.served + call.work
            self.replies.append((self.last_packet, call.id))
        if self.replies and self.replies[0][0] < self.deadline:
            arrival, call.reply = self.replies[0]
            end = max(arrival, call.start)
            self.replies = [reply for reply in self.replies if reply[0] > end]  # the bufio.Reader swallows the rest
            return end
        if self.forgotten:
            call.cause = "forgotten connection"
        elif not call.budget:
            call.cause = "inherited deadline"
        else:
            call.cause = "slow lane" if call.work > call.budget else "queued"
        return self.deadline


def simulate(calls, firewall, max_idle, pick=max):
    calls, pool, opened = [replace(call) for call in calls], [], 0
    for call in calls:
        assert all(call.start - connection.returned != max_idle for connection in pool)  # too close to call
        idle = [connection for connection in pool if 0 <= call.start - connection.returned <= max_idle]
        if idle:
            connection = pick(idle, key=lambda connection: connection.returned)
        else:
            opened += 1
            pool.append(connection := Connection(opened, call.start))
        call.connection = connection.number
        connection.returned = connection.exchange(call, firewall)
    return calls


def ms(seconds):
    return round(float(seconds) * 1000)


def ids(calls):
    return ", ".join(call.id for call in calls) or "none"


def grouped(calls, key):
    values = dict.fromkeys(value for call in calls if (value := getattr(call, key)))
    return "; ".join(f"{value}: {ids(call for call in calls if getattr(call, key) == value)}" for value in values)


def failures(calls):
    wrong = [call for call in calls if call.reply not in (None, call.id)]
    return f"Timeout: {ids(call for call in calls if call.cause)}. Ok but not right: {ids(wrong)}"


@pytest.fixture
def task(load_task):
    return load_task("freight-rate-client")


def test_reference_follows_from_the_logs(task):
    rows = [line.split() for line in task.artifacts["client-log"].splitlines() if re.match(r"c\d\d", line)]
    declared = {name: int(value) for name, value in re.findall(r"(\w+)Budget += (\d+)", task.artifacts["callers"])}
    budgets = {
        "cart": min(declared["page"], declared["cart"]),
        "checkout": declared["checkout"],
        "export": None if "WithoutCancel" in task.artifacts["callers"] else declared["export"],
    }
    calls = [
        Call(name, ms(start), lane, budgets[caller], int(work), result)
        for name, start, caller, lane, work, result in rows
    ]
    served = {lane: ms(start) for start, lane in re.findall(r"(\S+) +start lane=(\S+)", task.artifacts["server-log"])}
    profiles = {name: ms(seconds) for name, seconds in re.findall(r"(?m)^  (\w+) +(\d+) s$", task.artifacts["network"])}
    max_idle = ms(re.search(r"MaxIdle: (\d+)", task.artifacts["pool"])[1])

    def fits(firewall):
        return all(
            (call.logged == "ok") == bool(call.reply) and call.served == served.get(call.lane)
            for call in simulate(calls, firewall, max_idle)
        )

    (profile,) = (name for name, firewall in profiles.items() if fits(firewall))
    firewall = profiles[profile]
    actual = simulate(calls, firewall, max_idle)
    sent = sorted((call for call in actual if call.silence is not None), key=lambda call: call.silence)
    lower = [call for call in sent if call.served is not None][-1]
    upper = next(call for call in sent if call.served is None)
    assert fits(lower.silence) and not fits(lower.silence - 1)
    assert fits(upper.silence - 1) and not fits(upper.silence)

    short_idle = re.search(r"MaxIdle to (\d+)", task.artifacts["incident"])[1]
    budgeted = [replace(call, budget=call.budget or budgets["checkout"]) for call in calls]
    rotated = simulate(calls, firewall, max_idle, pick=min)
    answers = {
        1: grouped(actual, "connection"),
        2: f"Right: {ids(call for call in actual if call.reply == call.id)}. "
        + ", ".join(f"{call.id} got {call.reply}'s" for call in actual if call.reply not in (None, call.id)),
        3: grouped(actual, "cause").capitalize(),
        5: f"{profile}: at least {lower.silence / 1000:.0f} s ({lower.id}), "
        f"under {upper.silence / 1000:.0f} s ({upper.id})",
        6: failures(simulate(calls, firewall, ms(short_idle))),
        7: failures(simulate(budgeted, firewall, max_idle)),
        8: failures(simulate(calls, profiles["core"], max_idle)),
        9: f"Timeout: {ids(call for call in rotated if call.cause)}. "
        + ", ".join(f"{call.id} gets {call.reply}'s" for call in rotated if call.reply not in (None, call.id)),
    }
    resolution = " ".join(task.resolution.split())
    for number, answer in answers.items():
        assert f"{number}. {answer}." in resolution
