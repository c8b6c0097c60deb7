import re

import pytest

HOOK = "src/search/useSuggestions.js"


@pytest.fixture
def task(load_task):
    return load_task("search-suggestions-pull-request")


def hook_history(task):
    """Apply each commit's hunks to the hook, checking their context, and yield the commit with the file's lines."""
    lines = []
    for commit in re.split(r"^commit ", task.artifacts["commits"], flags=re.M)[1:]:
        patch = commit.split(f"+++ b/{HOOK}\n")[1]
        for start, body in re.findall(r"^@@ \S+ \+(\d+),\d+ @@\n((?:[^@\n].*\n|\n)*)", patch, re.M):
            old, new = ([line[1:] for line in body.splitlines() if not line.startswith(sign)] for sign in "+-")
            span = slice(int(start) - 1, int(start) - 1 + len(old))
            assert lines[span] == old
            lines[span] = new
        yield commit[:7], list(lines)


def ci_run(task, role):
    commit = re.search(rf"{role} (\w{{7}}) ", task.artifacts["description"])[1]
    return re.search(rf"run (\d+) commit {commit}.*\n((?:  .*\n)+)", task.artifacts["ci"]).groups()


def test_the_hooks_default_delay_applies_at_head(task):
    _, lines = list(hook_history(task))[-1]
    option, default = re.search(r"\{ (\w+) = (\d+) \} = options", "\n".join(lines)).groups()
    (passed,) = re.findall(r"useSuggestions\(query, \{ (\w+):", task.artifacts["commits"])
    assert passed != option
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith("= options;"))
    assert f"1. {default} ms, at {HOOK}:{number} " in task.resolution


def test_the_commit_that_aborts(task):
    first = next(commit for commit, lines in hook_history(task) if ".abort()" in "".join(lines))
    assert f"The commit is {first} " in " ".join(task.resolution.split())


def test_the_totals_for_head(task):
    run, output = ci_run(task, "head")
    totals = (
        f"{sum(map(int, re.findall(rf'([0-9]+) {kind}', output)))} {kind}" for kind in ("passed", "failed", "skipped")
    )
    assert f"Run {run}: {', '.join(totals)}" in task.resolution


def test_the_quoted_test_line_is_local(task):
    line = re.search(r'"(Tests: .*)"', task.artifacts["description"])[1]
    assert line not in task.artifacts["ci"]
    (step,) = re.findall(rf"\[(\d+)\] \$ npm test\s+{line}", task.artifacts["transcript"])
    assert f"at transcript step {step}" in task.resolution


def test_the_gzipped_change(task):
    base, head = (
        int(re.search(rf"{ci_run(task, role)[0]} \| search +\| \d+ +\| (\d+)", task.artifacts["sizes"])[1])
        for role in ("base", "head")
    )
    assert f"5. {base - head} bytes smaller" in task.resolution


def test_the_descriptions_sources_do_not_support_it(task):
    issue = task.artifacts["issue-2184"]
    own_words = [
        line
        for comment in issue.split("\n\n")
        if comment.startswith("maintainer-1")
        for line in comment.splitlines()
        if not line.lstrip().startswith(">")
    ]
    assert "search_keystroke" not in "".join(own_words)
    assert "%" not in issue
    assert "violations" not in ci_run(task, "head")[1]
    assert re.search(r"Warning: .*", issue)[0] in task.resolution


def search_box_history(task):
    """The lines of SearchBox.jsx that the two hunks show: at the base, between the hunks, and at head."""
    pattern = r"\+\+\+ b/src/search/SearchBox.jsx\n@@ -(\d+).*\n((?:(?!--- ).*\n)*)"
    (_, first), (start, last) = re.findall(pattern, task.artifacts["commits"])
    base, middle, before, after = (
        [line[1:] for line in body.splitlines() if not line.startswith(sign)] for body in (first, last) for sign in "+-"
    )
    assert middle[int(start) - 1 :] == before[:1]
    return base + before[1:], middle + before[1:], middle + after[1:]


def linked_lines(task):
    hook = dict(hook_history(task))
    hook["7c1e9a4"] = hook["7c1e94a"]
    box = dict(zip(("e02b7f5", "5be77d1", "7c1e94a"), search_box_history(task), strict=True))
    for link, commit, name, number in re.findall(r"(L\d+) .*blob/(\w+)/(\S+)#L(\d+)", task.artifacts["links"]):
        versions, number = hook if name == HOOK else box, int(number)
        head = versions["7c1e94a"]
        if commit not in versions:
            expected = "cannot be quoted"
        elif number > len(versions[commit]):
            expected = f"does not exist: the file then had {len(versions[commit])} lines"
        elif not (line := versions[commit][number - 1]):
            expected = f"is an empty line, line {number + len(head) - len(versions[commit])} at head"
        elif line in head:
            expected = f"`{line.strip()}`, line {head.index(line) + 1} at head"
        else:
            expected = f"`{line.strip()}`, no longer there at head"
        yield f"{link} {expected}."


def test_the_linked_lines(task):
    assert " ".join(linked_lines(task)) in " ".join(task.resolution.split())


def browser_results(task, role):
    jobs = re.findall(rf"^(\d+) \| {ci_run(task, role)[0]} \| (\w+) +\| (\d)", task.artifacts["ci"], re.M)
    last = {browser: job for job, browser, _ in sorted(jobs, key=lambda row: row[2])}
    return {
        f"{spec} on {browser}": result
        for browser, job in last.items()
        for spec, result in re.findall(rf"^{job} (\S+) (passed|failed)$", task.artifacts["ci"], re.M)
    }


def browser_changes(task):
    base, head = browser_results(task, "base"), browser_results(task, "head")
    groups = {"Broken": ("passed", "failed"), "Mended": ("failed", "passed"), "No verdict": ("passed", None)}
    return " ".join(
        f"{title}: {', '.join(test for test in sorted(base) if (base[test], head.get(test)) == change)}."
        for title, change in groups.items()
    )


def test_the_browser_suite(task):
    assert f"2. {browser_changes(task)}" in " ".join(task.resolution.split())
