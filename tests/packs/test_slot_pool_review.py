"""Translate the task's Java to Python line by line, and search its schedules."""

import re
from collections import Counter
from contextlib import suppress
from itertools import combinations, permutations

import pytest


def translate(java):
    lines = []
    for line in java.splitlines():
        indent, code = line[4 : len(line) - len(line.lstrip())], line.strip()
        if not code or code.startswith(("/**", "final class", "private", "}")):
            continue
        code = re.sub(r"^(?:static )?(?:int|void) (\w+\(.*\)) \{", r"def \1:", code)
        code = re.sub(r"static final |\bint |;", "", code).replace(" {", ":")
        lines.append(indent + code.replace("true", "True").replace("||", "or").replace(">>>", ">>"))
    return "\n".join(lines)


class Atomic:
    """An AtomicInteger, or an AtomicIntegerArray whose index is the extra first argument."""

    def __init__(self, name, program):
        self.name, self.program = name, program

    def get(self, *index):
        return self.program.step(lambda memory: memory.get((self.name, *index), 0))

    def set(self, *args):
        self.program.step(lambda memory: memory.update({(self.name, *args[:-1]): args[-1]}))

    def compareAndSet(self, expected, value):  # noqa: N802
        swapped = self.get() == expected
        if swapped:
            self.set(value)
        return swapped


class Program:
    def __init__(self, java):
        self.memory = {}
        self.step = lambda action: action(self.memory)
        self.names = {name: Atomic(name, self) for name in re.findall(r"Atomic\w+ (\w+) =", java)}
        exec(translate(java), self.names)

    def free_list(self):
        slots = [self.memory["head",] & 15]
        while slots[-1]:
            slots.append(self.memory["next", slots[-1]])
        return slots[:-1]


def started(artifacts, patches=""):
    """Return the pool after start-up, and the slots that the writer holds."""
    java = artifacts["slot-pool"]
    for patch in artifacts["patches"].split("\n\n"):
        title, *lines = patch.splitlines()
        if title[len("Patch ")] in patches:
            old, new = ("\n".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert java.count(old) == 1
            java = java.replace(old, new)
    pool = Program(java)
    exec(re.sub(r"//.*", "", artifacts["start-up"]), pool.names)
    return pool, frozenset(range(1, 6)) - set(pool.free_list())


def hold_limit(artifacts, deployment):
    keys = dict(re.findall(r"^([\w.]+)=(\d+)", artifacts["deployments"], flags=re.M))
    return sum(int(keys.get(f"{deployment}.writer.{key}", keys[f"default.writer.{key}"])) for key in ("batch", "spare"))


def permitted(memory, held, limit):
    calls = [("take", ())] if len(held) < limit and memory["head",] & 15 else []
    calls += [("give", (slot,)) for slot in sorted(held)]
    return calls + [("giveTwo", pair) for pair in permutations(sorted(held), 2)]


def stale_commit(artifacts, deployment, patches="", longest=40):
    """Search breadth first, in call order. Return the schedule, the pool after the reader commits, and what is held.

    Three-bit stamps run out of states before `longest`. Wide ones cannot wrap within the 1,000 calls allowed.
    """
    pool, held = started(artifacts, patches)
    limit = hold_limit(artifacts, deployment)
    seen, (top, below, *_) = pool.memory["head",], pool.free_list()
    level, visited = [((), pool.memory, held)], set()
    for _ in range(longest):
        previous, level = level, []
        for schedule, memory, held in previous:
            for name, args in permitted(memory, held, limit):
                pool.memory = dict(memory)
                taken = pool.names[name](*args)
                now_held = held | {taken} if taken else held - set(args)
                longer = (*schedule, f"{name}({', '.join(map(str, args))})")
                if pool.memory["head",] == seen and pool.memory["next", top] != below:
                    pool.memory["head",] = pool.names["pack"]((seen >> 4) + 1, below)
                    return longer, pool, now_held
                state = (pool.memory["head",], *pool.free_list())
                if state not in visited:
                    visited.add(state)
                    level.append((longer, pool.memory, now_held))
    return None


class SuspendedError(Exception):
    pass


def gauge_outcomes(artifacts):
    gauge = Program(artifacts["gauge"])
    threads = re.findall(r"thread-\d: (.*)", artifacts["schedule-model"])

    def advance(thread, history, memory):
        """Replay a thread's earlier steps from their results, then take one more, if it has one."""
        replay, fresh = list(history), []

        def step(action):
            if replay:
                return replay.pop(0)
            fresh.append(action(memory))
            raise SuspendedError

        gauge.step = step
        with suppress(SuspendedError):
            exec(threads[thread], gauge.names)
        return (*history, *fresh)

    pending, visited, outcomes = [(((), ()), frozenset())], set(), set()
    while pending:
        histories, frozen = pending.pop()
        successors = set()
        for thread in (0, 1):
            memory = dict(frozen)
            history = advance(thread, histories[thread], memory)
            if history != histories[thread]:
                successors.add(((*histories[:thread], history, *histories[thread + 1 :]), frozenset(memory.items())))
        if not successors:
            outcomes.add((memory["inUse",], memory["peak",]))
        pending += successors - visited
        visited |= successors
    return outcomes


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("slot-pool-review")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def length(task, deployment, patches):
    found = stale_commit(task.artifacts, deployment, patches)
    return len(found[0]) if found else "none"


def test_start_up(task):
    pool, (held,) = started(task.artifacts)
    assert f"Stamp {pool.memory['head',] >> 4}; free list {pool.free_list()}; the writer holds {held}." in answer(
        task, 1
    )


@pytest.mark.parametrize(("number", "deployment"), [(2, "edge"), (4, "lab"), (4, "core")])
def test_shortest_schedule(task, number, deployment):
    schedule, _, _ = stale_commit(task.artifacts, deployment)
    assert f"{deployment}, {len(schedule)} calls: {'; '.join(schedule)}." in answer(task, number)


def test_state_after_the_commit(task):
    top = started(task.artifacts)[0].free_list()[0]
    _, pool, (held,) = stale_commit(task.artifacts, "edge")
    (lost,) = set(range(1, 6)) - {top, held, *pool.free_list()}
    assert f"returns {top}; free list {pool.free_list()}; the writer holds {held}; slot {lost} is lost" in answer(
        task, 3
    )


def test_patches(task):
    for patch in "ABCD":
        lengths = ", ".join(f"{name} {length(task, name, patch)}" for name in ("lab", "edge", "core"))
        assert f"{patch}: {lengths}." in answer(task, 5)
    assert ", ".join(f"{a}+{b} {length(task, 'core', a + b)}" for a, b in combinations("ABCD", 2)) in answer(task, 6)


def test_whole_routines(task):
    bodies = re.findall(r"void \w+\(\) \{(.*?)\}", task.artifacts["writer"], flags=re.S)
    routines = [compile(re.sub(r"buffers\..*|pool\.|\bint | ", "", body), "Writer", "exec") for body in bodies]
    pool, (current,) = started(task.artifacts)
    start, (top, below, *_) = pool.memory, pool.free_list()

    states, totals = Counter({(frozenset(start.items()), current): 1}), {}
    for size in range(1, 11):
        previous, states = states, Counter()
        for (memory, current), ways in previous.items():
            for routine in routines:
                pool.memory, pool.names["current"] = dict(memory), current
                exec(routine, pool.names)
                states[frozenset(pool.memory.items()), pool.names["current"]] += ways
        ends = [(dict(memory), ways) for (memory, _), ways in states.items()]
        totals[size] = sum(ways for end, ways in ends if end["head",] == start["head",] and end["next", top] != below)
    least = min(size for size, total in totals.items() if total)
    assert f"{least} routines; {totals[least]} sequences" in answer(task, 7)
    assert answer(task, 10).startswith(f"{totals[10]} sequences")


def test_gauge(task):
    peaks = {}
    for in_use, peak in sorted(gauge_outcomes(task.artifacts)):
        peaks.setdefault(in_use, []).append(peak)
    assert "; ".join(f"inUse {in_use}: peak {values}" for in_use, values in peaks.items()) + "." in answer(task, 8)


@pytest.mark.parametrize("deployment", ["lab", "edge", "core"])
def test_number_of_shortest_schedules(task, deployment):
    pool, held = started(task.artifacts)
    limit = hold_limit(task.artifacts, deployment)
    seen, (top, below, *_) = pool.memory["head",], pool.free_list()

    def ways(memory, held, left):
        if not left:
            return memory["head",] == seen and memory["next", top] != below
        total = 0
        for name, args in permitted(memory, held, limit):
            pool.memory = dict(memory)
            taken = pool.names[name](*args)
            total += ways(pool.memory, held | {taken} if taken else held - set(args), left - 1)
        return total

    assert re.search(rf"{deployment} {ways(pool.memory, held, length(task, deployment, ''))}[,.]", answer(task, 9))
