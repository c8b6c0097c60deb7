"""Interpret the task's rules and kernels, and search for the counterexamples that its reference states."""

import re
import tomllib
from functools import cache
from itertools import combinations, product

import pytest
import yaml


def parse(text):
    stack = [[]]
    for token in re.findall(r"\[\S*\]|[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            node = tuple(stack.pop())
            stack[-1].append(node)
        else:
            stack[-1].append(int(token) % 256 if re.fullmatch(r"-?\d+", token) else token)
    return stack[0][0]


def show(node):
    return f"({' '.join(map(show, node))})" if isinstance(node, tuple) else str(node)


def signed(value, size=256):
    return value - size if value >= size // 2 else value


OPERATIONS = {  # Each takes the unsigned operands, then the signed ones.
    "add": lambda a, b, sa, sb: sa + sb,
    "sub": lambda a, b, sa, sb: sa - sb,
    "mul": lambda a, b, sa, sb: sa * sb,
    "shl": lambda a, b, sa, sb: sa << b if b < 8 else None,
    "lshr": lambda a, b, sa, sb: a >> b if b < 8 else None,
    "ashr": lambda a, b, sa, sb: sa >> b if b < 8 else None,
    "mulhu": lambda a, b, sa, sb: a * b >> 8,
    "udiv": lambda a, b, sa, sb: a // b if b else None,
    "sdiv": lambda a, b, sa, sb: int(sa / sb) if b else None,
    "slt": lambda a, b, sa, sb: int(sa < sb),
    "ult": lambda a, b, sa, sb: int(a < b),
}


def evaluate(node, x, size=256, device=False):
    """Return the value of an expression, or None for poison."""
    if not isinstance(node, tuple):
        return x if node == "x" else node
    a, b, *rest = (evaluate(operand, x, size, device) for operand in node[1:])
    if node[0] == "select":
        return None if a is None else b if a else rest[0]
    if a is None or b is None:
        return None
    name, _, flag = node[0].partition(".")
    result = OPERATIONS[name](a, b, signed(a, size), signed(b, size))
    checked = name == "sdiv" or (flag and not device)
    return None if result is None or (checked and not -size // 2 <= result < size // 2) else result % size


def match(pattern, node, names):
    if isinstance(pattern, tuple):
        same = isinstance(node, tuple) and pattern[0] == node[0]
        return same and all(match(p, n, names) for p, n in zip(pattern[1:], node[1:], strict=True))
    return (pattern == "x" or isinstance(node, int)) and names.setdefault(pattern, node) == node


@cache
def compiled(expression):
    return compile(expression, "rule", "eval")


class Pass:
    def __init__(self, artifacts, size=256):
        self.size = size
        rules = yaml.safe_load(artifacts["rewrite-rules"].replace("256", str(size)))
        self.rules = {name: (parse(rule["from"]), parse(rule["to"]), rule["guard"]) for name, rule in rules.items()}
        rows = [list(map(int, line.split())) for line in artifacts["divisor-table"].splitlines()[1:]]
        self.scope = {
            "MULTIPLIER": {row[0]: row[1] for row in rows},
            "SHIFT": {row[0]: row[2] for row in rows},
            "s": lambda value: signed(value, size),
            "fits": lambda value: -size // 2 <= value < size // 2,
        }
        self.kernels = {name: parse(body) for name, body in re.findall(r"(\w+) += (.*)", artifacts["kernels"])}

    def fill(self, node, names):
        if isinstance(node, tuple):
            return (node[0], *(self.fill(operand, names) for operand in node[1:]))
        return eval(compiled(node[1:-1]), self.scope, names) % self.size if node[0] == "[" else names[node]

    def counterexamples(self, rule, inputs=None):
        """Yield, in order, each failing assignment of the constants with its first failing input."""
        left, right, guard = self.rules[rule]
        constants = [name for name in "AB" if name in show(left)]
        for values in product(range(self.size), repeat=len(constants)):
            names = dict(zip(constants, values, strict=True), x="x")
            if eval(compiled(guard), self.scope, names):
                before, after = self.fill(left, names), self.fill(right, names)
                for x in inputs or range(self.size):
                    value = evaluate(before, x, self.size)
                    if value is not None and value != evaluate(after, x, self.size):
                        yield (*values, x)
                        break

    def rewrite(self, node, removed):
        for rule, (left, right, guard) in self.rules.items():
            names = {}
            if rule not in removed and match(left, node, names) and eval(guard, self.scope, names):
                return self.rewrite(self.fill(right, names), removed)
        return node

    def sweep(self, node, order, removed):
        if order == "root-first":
            node = self.rewrite(node, removed)
        if isinstance(node, tuple):
            node = (node[0], *(self.sweep(operand, order, removed) for operand in node[1:]))
        return node if order == "root-first" else self.rewrite(node, removed)

    def optimise(self, node, order, removed=()):
        while (swept := self.sweep(node, order, removed)) != node:
            node = swept
        return node

    def miscompiled(self, kernel, order, removed=()):
        before = self.kernels[kernel]
        after = self.optimise(before, order, removed)
        return [x for x in range(256) if evaluate(before, x) not in (None, evaluate(after, x, device=True))]


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("peephole-pass-review")


@pytest.fixture(scope="module")
def peephole(task):
    return Pass(task.artifacts)


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def test_failing_constants(task, peephole):
    assert f"R1: {len(list(peephole.counterexamples('R1')))} " in answer(task, 1)
    # Both sides of R2 are defined on an interval that reaches -128 or 127, so those two inputs decide it.
    assert f"R2: {len(list(peephole.counterexamples('R2', inputs=(127, 128)))):,} " in answer(task, 1)


def test_sound_rules(task, peephole):
    narrow = Pass(task.artifacts, size=32)  # R3, R8 and R11 do not depend on the width, and five bits are quick.
    assert not list(narrow.counterexamples("R3"))
    assert not list(narrow.counterexamples("R8"))
    assert not list(narrow.counterexamples("R11"))
    assert not list(peephole.counterexamples("R7"))
    assert not list(peephole.counterexamples("R9"))
    assert "R3: 0 " in answer(task, 1)
    assert "R7, R8, R9 and R11 are sound" in answer(task, 2)


def test_least_counterexamples(task, peephole):
    for rule in ("R4", "R10", "R12"):
        assert "{}: A={}, B={}, x={}.".format(rule, *next(peephole.counterexamples(rule))) in answer(task, 2)
    assert "R6: A={}, x={}.".format(*next(peephole.counterexamples("R6"))) in answer(task, 2)
    least = dict(peephole.counterexamples("R5"))
    assert "; ".join(f"{row}: {least.get(row, 'sound')}" for row in peephole.scope["SHIFT"]) in answer(task, 3)


def test_release_code(task, peephole):
    profiles = tomllib.loads(task.artifacts["build-config"])["profile"]
    profile = profiles["release"]
    while "order" not in profile["peephole"]:
        profile = profiles[profile["inherits"]]
    for name, kernel in peephole.kernels.items():
        assert f"{name} = {show(peephole.optimise(kernel, profile['peephole']['order']))}" in answer(task, 4)


@pytest.mark.parametrize(("number", "order"), [(5, "operands-first"), (6, "root-first")])
def test_miscompiled_inputs(task, peephole, number, order):
    for kernel in peephole.kernels:
        inputs = peephole.miscompiled(kernel, order)
        runs = zip([x for x in inputs if x - 1 not in inputs], [x for x in inputs if x + 1 not in inputs], strict=True)
        text = ", ".join(str(low) if low == high else f"{low}..{high}" for low, high in runs)
        assert f"{kernel}: {{{text}}}" in answer(task, number)


def test_smallest_removals(task, peephole):
    @cache
    def correct(kernel, code):
        source = peephole.kernels[kernel]
        return all(evaluate(source, x) in (None, evaluate(code, x, device=True)) for x in range(256))

    for size in range(len(peephole.rules) + 1):
        working = [
            f"{{{', '.join(removed)}}}"
            for removed in combinations(peephole.rules, size)
            if all(correct(k, peephole.optimise(v, "operands-first", removed)) for k, v in peephole.kernels.items())
        ]
        if working:
            break
    assert f"sets of {size}: {', '.join(working)}." in answer(task, 7)


def test_failing_pairs(task, peephole):
    assert f"R10: {len(list(peephole.counterexamples('R10')))} pairs" in answer(task, 8)
    assert f"R12: {len(list(peephole.counterexamples('R12')))} pairs" in answer(task, 8)


def test_planned_kernel(task):
    planned = Pass(task.artifacts | {"kernels": re.search(r"dither = .*", task.prompt)[0]})
    inputs = planned.miscompiled("dither", "operands-first")
    assert f"dither: {{{', '.join(map(str, inputs))}}}, {len(inputs)} inputs" in answer(task, 9)
