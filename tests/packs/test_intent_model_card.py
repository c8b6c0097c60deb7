"""Follow the checkpoints through the training log, and derive the counts from the evaluation and data reports."""

import re
from datetime import datetime, timedelta

import pytest
import yaml


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("intent-model-card")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def config(task):
    return yaml.safe_load(task.artifacts["run-configs"].split("\n\n")[1])


def splits(task, column):
    return {
        row[0]: int(row[column]) for row in re.findall(r"^(\S+) +(\d+) +(\d+)$", task.artifacts["dataset-report"], re.M)
    }


def rows_per_step(task, run):
    log = task.artifacts["training-logs"].split(f"{run}\n")[1].split("\n\n")[0]
    (steps,) = {int(step) / (int(epoch) + 1) for epoch, step in re.findall(r"epoch=(\d) done step=(\d+)", log)}
    return round(splits(task, 1)["train"] / steps)


def best_step(task, when):
    """The step whose weights r32's best.pt held at the given time."""
    saved = None
    for line in task.artifacts["training-logs"].split("r32\n")[1].splitlines():
        if line > when:
            break
        if "start" in line:
            best = 0.0
        elif (match := re.search(r"step=(\d+) accuracy=(\S+)", line)) and float(match[2]) > best:
            saved, best = int(match[1]), float(match[2])
    return saved


def classes(task, index):
    """Map each class to (support, rows right, F1)."""
    rows = re.findall(r"^(\w+) +(\d+) +(\S+) +(\S+)$", task.artifacts["evaluations"].split("\n\n")[index], re.M)
    return {name: (int(n), round(int(n) * float(recall)), float(f1)) for name, n, recall, f1 in rows}


def test_batch_and_validation_shard(task):
    cfg, rows = config(task), rows_per_step(task, "r32")
    assert f"r32's {rows}," in answer(task, 8)
    gpus = rows // (cfg["batch_size"] * cfg["accumulate"])
    assert "reduce" not in task.artifacts["train-py"]
    assert f"covers {splits(task, 1)['val'] // gpus:,} of" in answer(task, 3)
    assert f"r31 took {rows_per_step(task, 'r31')} rows a step" in answer(task, 8)


def test_promoted_weights_are_not_the_evaluated_ones(task):
    promoted = best_step(task, re.search(r"r32 +2026-(\S+ \S+)", task.artifacts["registry"])[1])
    evaluated = best_step(task, re.search(r"E-2 +2026-(\S+ \S+)", task.artifacts["evaluations"])[1])
    assert promoted != evaluated
    assert answer(task, 2).startswith(f"Step {promoted}")
    assert f"step {evaluated} weights" in answer(task, 4)


def test_learning_rate(task):
    cfg = config(task)
    resumed = int(re.findall(r"start step=(\d+)", task.artifacts["training-logs"])[-1])

    def rate(s):
        return cfg["lr"] * min((s + 1) / cfg["warmup"], (cfg["max_steps"] - s) / (cfg["max_steps"] - cfg["warmup"]))

    # The first update uses the rate saved in the optimizer; the new scheduler overwrites it only afterwards.
    rates = [rate(step - resumed - 1 or resumed) for step in (1501, 1502, 2000)]
    assert answer(task, 5).startswith("{:.3e}, {:.3e} and {:.3e}".format(*rates))


def test_evaluation_counts(task):
    before, after = classes(task, 0), classes(task, 1)
    support, right, f1 = after["refund"]
    (wrong,) = (n for n in range(4000) if round(2 * right / (support + right + n), 4) == f1)
    assert answer(task, 6).startswith(f"{wrong} rows")
    least = sum(max(after[name][1] - right, 0) for name, (_, right, _) in before.items())
    most = sum(min(after[name][1], support - right) for name, (support, right, _) in before.items())
    assert f"between {least} and {most}" in answer(task, 7)


def test_overlap(task):
    texts = splits(task, 2)
    assert texts["val"] + texts["test"] == texts["val+test"]
    assert answer(task, 10).startswith(f"{texts['train+val'] + texts['test'] - texts['train+val+test']} texts")


def test_truncation_bounds(task):
    limit = min(
        int(re.search(r"MAX_TOKENS = (\d+)", task.artifacts["train-py"])[1]),
        int(re.search(r'"model_max_length": (\d+)', task.artifacts["run-configs"])[1]),
    )
    buckets = [tuple(map(int, row)) for row in re.findall(r"(\d+)-(\d+) +(\d+)", task.artifacts["dataset-report"])]
    assert sum(rows for *_, rows in buckets) == splits(task, 1)["train"]
    least = sum(rows for low, _, rows in buckets if low > limit)
    most = sum(rows for _, high, rows in buckets if high > limit)
    assert f"between {least:,} and {most:,}" in answer(task, 10)


def test_sources_of_false_refunds(task):
    missed, false = {}, {}
    for name, (support, right, f1) in classes(task, 1).items():
        missed[name] = support - right
        (false[name],) = (n for n in range(4000) if round(2 * right / (support + right + n), 4) == f1)
    desk_accuracy = float(re.findall(r"desk_accuracy +(\S+)", task.artifacts["evaluations"])[1])
    within = sum(missed.values()) - round(splits(task, 1)["test"] * (1 - desk_accuracy))
    pairs = [("billing", "refund"), ("refund", "billing"), ("delivery", "other"), ("other", "delivery")]
    cells = {(truth, label): min(missed[truth], false[label]) for truth, label in pairs}
    assert sum(cells.values()) == within  # so each of these cells is at its ceiling
    rest = false["refund"] - cells["billing", "refund"]
    least = max(rest - (missed["other"] - cells["other", "delivery"]), 0)
    most = min(rest, missed["delivery"] - cells["delivery", "other"])
    assert f"exactly {cells['billing', 'refund']} billing, and between {least} and {most} delivery" in answer(task, 6)


def sweep(task):
    """Follow each sweep run's best.pt through its restarts and the first nightly job that finds it."""
    saves, best, highest = {}, {}, {}
    for when, run, event in re.findall(r"^(\S+ \S+) (r2\d) (.*)", task.artifacts["training-logs"], re.M):
        if event.startswith("start"):
            best[run] = 0.0
        elif match := re.match(r"val step=(\d+) accuracy=(\S+)", event):
            accuracy = float(match[2])
            highest[run] = max(highest.get(run, 0.0), accuracy)
            if accuracy > best[run]:
                best[run] = accuracy
                saves.setdefault(run, []).append((datetime.fromisoformat(f"2026-{when}"), match[1], accuracy))
    steps, test, val = [], [], []
    for run, saved in sorted(saves.items()):
        night = saved[0][0].replace(hour=2, minute=0)
        night += timedelta(days=night < saved[0][0])
        assert all(abs(when - night) > timedelta(minutes=1) for when, *_ in saved)
        scored = max(save for save in saved if save[0] < night)
        steps.append(f"{run} {saved[-1][1]} and {scored[1]}")
        test += [run] * (scored == saved[-1])
        val += [run] * (highest[run] == saved[-1][2])
    return "; ".join(steps), ", ".join(test), ", ".join(val)


def test_sweep(task):
    steps, test, val = sweep(task)
    assert answer(task, 1).startswith(f"Now in best.pt, and scored: {steps}.")
    assert answer(task, 9).startswith(f"test_accuracy: {test}. val_accuracy: {val}.")
