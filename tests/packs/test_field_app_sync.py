"""Replay the task's logs and settings through a Python port of its TypeScript client and server."""

import re
from copy import deepcopy
from types import SimpleNamespace

import pytest
import yaml


def apply(order, op, stamp):
    if op.remove:
        order.removed_at = max(order.removed_at, stamp)
    for field, value in op.set.items():
        if stamp > order.stamps[field]:
            order.fields[field], order.stamps[field] = value, stamp
    order.hours += op.hours


def summary(order):
    shown = "visible" if max(order.stamps.values()) > order.removed_at else "hidden"
    return {**order.fields, "hours": order.hours, "visibility": shown}


def describe(orders):
    return "; ".join(f"{key}: {', '.join(map(str, summary(order).values()))}" for key, order in orders.items()) + "."


class Replay:
    def __init__(self, artifacts, change=None, until=None):
        config = yaml.load(artifacts["settings"], yaml.CSafeLoader)
        if change == "C3":
            del config["tenants"]["crew-north"]["maxAhead"]
        self.change, self.settings = change, config["defaults"] | config["tenants"]["crew-north"]
        self.orders = {
            key: SimpleNamespace(
                fields={field: order[field] for field in ("owner", "status")},
                stamps={"owner": 100, "status": 100},
                hours=order["hours"],
                removed_at=0,
                rev=order["rev"],
                writer="import",
            )
            for key, order in config["orders"].items()
        }
        devices = yaml.load(artifacts["device-inventory"], yaml.CSafeLoader)
        self.rev, self.acked = 3, dict.fromkeys(devices, 0)
        self.clients = {
            device: SimpleNamespace(orders=deepcopy(self.orders), outbox=[], seq=0, clock=0, cursor=3, facts=facts)
            for device, facts in devices.items()
        }
        following = dict(re.findall(r'(\w+): "(\w+)"', artifacts["client"].splitlines()[0]))
        network = {row[0]: row[1:] for row in map(str.split, artifacts["gateway-log"].splitlines())}
        for time, device, call, key, *args in map(str.split, artifacts["activity-log"].splitlines()[1:]):
            self.now = int(time)
            if key == until:
                break
            if call == "sync":
                self.sync(device, *(status == "200" for status in network[key]))
                continue
            if call == "discard":
                self.clients[device].outbox = [op for op in self.clients[device].outbox if op.id != key]
                continue
            fields = {"owner": args[0]} if call == "assign" else {}
            if call == "advance":
                fields = {"status": following[self.view(device)[key].fields["status"]]}
            self.enqueue(self.clients[device], key, fields, int(args[0]) if call == "logHours" else 0, call == "remove")

    def view(self, device):
        orders = deepcopy(self.clients[device].orders)
        for op in self.clients[device].outbox:
            apply(orders[op.id], op, op.stamp)
        return orders

    def enqueue(self, client, key, fields, hours, remove):
        reading = [reading for reading in client.facts["clock"] if reading["server"] <= self.now][-1]
        client.clock = max(self.now + reading["device"] - reading["server"], client.clock + 1)
        last = next((op for op in reversed(client.outbox) if op.id == key), None)
        if last and not last.remove and not remove and not (self.change == "C1" and last.sent):
            last.set, last.hours, last.stamp = last.set | fields, last.hours + hours, client.clock
        else:
            client.seq += 1
            op = {"seq": client.seq, "id": key, "stamp": client.clock, "set": fields, "hours": hours, "remove": remove}
            client.outbox.append(SimpleNamespace(**op, sent=False))

    def sync(self, device, forwarded=True, received=True):
        client = self.clients[device]
        for op in client.outbox[: (self.settings | client.facts["managed"])["batchSize"]]:
            op.sent = True
            if forwarded and op.seq > self.acked[device]:
                self.acked[device], self.rev, order = op.seq, self.rev + 1, self.orders[op.id]
                apply(order, op, min(op.stamp, self.now + self.settings["maxAhead"]))
                order.rev, order.writer = self.rev, device
        if not received:
            return
        while client.outbox and client.outbox[0].seq <= self.acked[device]:
            op = client.outbox.pop(0)
            apply(client.orders[op.id], op, op.stamp)
        changed = sorted((order.rev, key) for key, order in self.orders.items() if order.rev > client.cursor)
        for rev, key in changed[: self.settings["pageSize"]]:
            client.cursor, order = rev, self.orders[key]
            if order.writer != device or self.change == "C2":
                client.orders[key] = deepcopy(order)
                client.clock = max(client.clock, *order.stamps.values(), order.removed_at)

    def settle(self):
        while any(client.outbox or client.cursor < self.rev for client in self.clients.values()):
            for device in self.clients:
                self.now += 1
                self.sync(device)

    def differences(self):
        return [
            f"{device} {key} {name} {value}"
            for device in self.clients
            for key, order in self.view(device).items()
            for name, value in summary(order).items()
            if value != summary(self.orders[key])[name]
        ]


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("field-app-sync")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def test_tablet_outbox(task):
    outbox = Replay(task.artifacts, until="s7").clients["tablet"].outbox
    ops = "; ".join(f"seq {op.seq}, {op.id}, stamp {op.stamp}, {op.set}, hours {op.hours}" for op in outbox)
    assert answer(task, 1).startswith(ops.replace("'", "") + ".")


@pytest.mark.parametrize(("number", "change"), [(2, None), (6, "C1"), (7, "C2"), (8, "C3")])
def test_server(task, number, change):
    assert answer(task, number).startswith(describe(Replay(task.artifacts, change).orders))


def test_stamps(task):
    for key, order in Replay(task.artifacts).orders.items():
        assert "{}: owner {}, status {}, removedAt {}".format(key, *order.stamps.values(), order.removed_at) in answer(
            task, 3
        )


def test_devices(task):
    replay = Replay(task.artifacts)
    assert answer(task, 4).startswith(describe(replay.view("phone")))
    replay.settle()
    assert answer(task, 5).startswith("; ".join(replay.differences()) + ".")


def with_outcome(artifacts, syncs, outcome):
    return artifacts | {
        "gateway-log": re.sub(rf"^({syncs}) .*", rf"\1 {outcome}", artifacts["gateway-log"], flags=re.M)
    }


@pytest.mark.parametrize("sync", ["s1", "s2", "s10"])
def test_one_more_failure(task, sync):
    replay = Replay(with_outcome(task.artifacts, sync, "- 503"))
    assert f"Without {sync}, {describe(replay.orders)}" in answer(task, 9)


def test_no_failures(task):
    replay = Replay(with_outcome(task.artifacts, r"s\d+", "200 200"))
    replay.settle()
    assert answer(task, 10).startswith("; ".join(replay.differences()) + ".")
    assert describe(replay.orders) in answer(task, 10)
