import re
from itertools import product

import pytest


@pytest.fixture
def task(load_task):
    return load_task("harbor-level-frame-profile")


def rows(text):
    header, *body = ([cell.strip() for cell in line.split("|")] for line in text.splitlines())
    return [dict(zip(header, row, strict=True)) for row in body]


def hitches(task, build, part=0):
    table = re.sub(r"^Run .*\n", "", task.artifacts[f"hitches-{build}"].split("\n\n")[part])
    return {int(row["frame"]): row for row in rows(table)}


def segments(task, build):
    return [row for row in rows(task.artifacts["segments"]) if row["build"] == build]


def constant(task, pattern):
    return int(re.search(pattern, task.artifacts["profiler"])[1])


def p99_place(frames):
    """The place of the p99 frame, counted from the worst."""
    return frames - (99 * frames + 99) // 100 + 1


def p99_bounds(task, build):
    threshold = constant(task, r"kHitchMs = (\d+)")
    lowest, highest, start = [], [], 0
    for segment in segments(task, build):
        frames, p99 = int(segment["frames"]), float(segment["p99"])
        logged = (row for frame, row in hitches(task, build).items() if start <= frame < start + frames)
        known = sorted((float(row["cpu_ms"]) for row in logged), reverse=True)
        unlisted = p99_place(frames) - len(known)
        assert known[0] == float(segment["max"])
        assert p99 <= threshold if unlisted > 0 else p99 == known[p99_place(frames) - 1]
        lowest += known + [p99] * unlisted
        highest += known + [threshold] * (unlisted - 1) + [min(p99, threshold)] * frames
        start += frames
    return sorted(lowest)[-p99_place(start)], sorted(highest)[-p99_place(start)]


def test_one_p99_is_bounded_and_the_other_exact(task):
    low, high = p99_bounds(task, "5120")
    assert f"from {low} to {high} ms" in task.resolution
    (exact,) = set(p99_bounds(task, "5134"))
    assert f"3. Supported: {exact} ms" in task.resolution


def test_the_byte_total_recovers_the_wrapped_count(task):
    row = hitches(task, "5134")[530]
    total, modulus = int(row["pool_bytes"]), 2 ** constant(task, r"uint(\d+)_t poolAllocs")
    sizes = [int(size) for size in re.findall(r"\d\d+", re.search(r"bytes = .*", task.artifacts["frame-loop"])[0])]
    counts = range(int(row["pool_allocs"]), total, modulus)
    (count,) = (count for count in counts if count * min(sizes) <= total <= count * max(sizes))
    assert f"6. Supported: {count}." in task.resolution


def ways(sizes, total):
    """Every multiset of assets whose sizes add up to the total."""
    for counts in product(*(range(total // size + 1) for size in sizes.values())):
        if sum(count * size for count, size in zip(counts, sizes.values(), strict=True)) == total:
            yield dict(zip(sizes, counts, strict=True))


def pool_histories(task):
    """Every pair of final content and synchronous loads that fits the pool's totals and the hitch rows."""
    manifest = rows(task.artifacts["manifest"])
    sizes = {row["path"]: int(row["kib"]) for row in manifest if row["residency"] == "stream"}
    width = constant(task, r"syncLoad\[(\d+)\]") - 1
    printed = {frame // 100: row["sync_load"] for frame, row in hitches(task, "5134").items() if row["sync_load"]}
    states, loaded, evicted = {(frozenset(), ())}, 0, 0
    for interval, row in enumerate(rows(task.artifacts["counters"].split("\n\n")[1].split("\n", 1)[1])):
        steps = product(ways(sizes, int(row["loaded_kib"]) - loaded), ways(sizes, int(row["evicted_kib"]) - evicted))
        loaded, evicted, following = int(row["loaded_kib"]), int(row["evicted_kib"]), set()
        assert int(row["resident_kib"]) == loaded - evicted
        for (loads, evictions), (pool, blocking) in product(steps, states):
            copies = {path: (path in pool) + loads[path] - evictions[path] for path in sizes}
            if set(copies.values()) <= {0, 1}:
                after = frozenset(path for path in sizes if copies[path])
                named = [path for path in sizes if loads[path] and path[:width] == printed.get(interval)]
                following |= {(after, (*blocking, path)) for path in (named if interval in printed else [None])}
        states = following
    return states


def test_the_pool_totals_fix_the_blocking_load_but_not_the_final_content(task):
    histories = pool_histories(task)
    (asset,) = {blocking[655 // 100] for _, blocking in histories}
    assert f"7. Supported: {asset}." in task.resolution
    first, second = ({path.rsplit("/", 1)[1] for path in pool} for pool in {pool for pool, _ in histories})
    answer = " ".join(task.resolution.split("10. Only partly determined: ")[1].split())
    certain, one, other = re.match(r"(\S+), with either (.+?) or (.+?)\. ", answer).groups()
    assert {certain} == first & second
    assert sorted(sorted(pair.split(" and ")) for pair in (one, other)) == sorted(
        map(sorted, (first - second, second - first))
    )


def test_the_pool_cannot_have_passed_its_budget_between_samples(task):
    caption, table = task.artifacts["counters"].split("\n\n")[1].split("\n", 1)
    ceiling = evicted = 0
    for row in rows(table):
        ceiling = max(ceiling, int(row["loaded_kib"]) - evicted)
        evicted = int(row["evicted_kib"])
    assert ceiling < int(re.search(r"budget of (\d+)", caption)[1])
    assert f"at most {ceiling} KiB" in " ".join(task.resolution.split())


def run_settings(task, run):
    frames, images = re.search(rf"^{run} .*rply +(\d+) .* off +(\d)", task.artifacts["rig-notes"], re.M).groups()
    slots = int(images) + constant(task, r"images \+ (\d)")
    return int(frames), slots - constant(task, r"readTimerMs\(\(frame \+ (\d+)")


def storm(task):
    """The p99 row of r897, and its hitch frames with a GPU time above and within the limit."""
    frames, lag = run_settings(task, "r897")
    printed = hitches(task, "5134", part=1)
    p99 = sorted(printed.values(), key=lambda row: float(row["cpu_ms"]))[-p99_place(frames)]
    gpu = {str(frame): float(printed[frame + lag]["gpu_ms"]) for frame in printed if frame + lag in printed}
    above = [frame for frame, ms in gpu.items() if ms > 16.7]
    return p99, ", ".join(above), ", ".join(frame for frame in gpu if frame not in above)


def test_the_storm_run(task):
    p99, above, within = storm(task)
    assert f"1. Supported: {p99['cpu_ms']} ms, in frame {p99['frame']}." in task.resolution
    assert f"4. Above 16.7 ms: {above}. At or below: {within}." in " ".join(task.resolution.split())


def test_the_gpu_time_of_frame_655_was_not_printed(task):
    _, lag = run_settings(task, "r894")
    assert 655 + lag not in hitches(task, "5134")
    assert f"on row {655 + lag}," in task.resolution
