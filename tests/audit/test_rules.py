"""The replay's rules, on lines that the key's holder has edited and signed again."""

import json

import pytest

from benchmarks.journals import append_matches
from bridgebench.audit import audit_journal
from tests.audit.support import SMALL, errors_of, read_lines, reseal, write_lines

ABSENT = ...
VOTE = "panel.votes.0"
ANSWER = "competitors.responseA"


def change(line, path, value):
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        line = line[step]
    if value is ABSENT:
        del line[last]
    else:
        line[last] = value


@pytest.fixture
def forge(workspace, folder):
    def edit_second_line(changes):
        lines = read_lines(folder)
        for path, value in changes.items():
            change(lines[1], path, value)
        write_lines(folder, lines)
        reseal(workspace)
        return errors_of(folder)

    return edit_second_line


@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        (f"{ANSWER}.success", 1, "schema"),
        (f"{ANSWER}.success", False, "schema"),
        (f"{ANSWER}.reasoningTokens", None, "schema"),
        (f"{ANSWER}.attempts", 0, "schema"),
        (f"{ANSWER}.attempts", 1.5, "schema"),
        (f"{ANSWER}.inputTokens", -1, "schema"),
        (f"{ANSWER}.inputTokens", True, "schema"),
        (f"{ANSWER}.inputTokens", 10**400, "schema"),
        (f"{ANSWER}.ttftMs", 10**9, "timing"),
        (f"{ANSWER}.totalMs", 1, "timing"),
        (f"{ANSWER}.modelId", "other/model", "competitors"),
        (f"{ANSWER}.costUsd", 5, "cost"),
        (f"{ANSWER}.generationId", "reused-gen-1", "reuse"),
        (f"{VOTE}.error", None, "schema"),
        (f"{VOTE}.error", "", "verdict"),
        (f"{VOTE}.verdict.abstainReason", None, "verdict"),
        (f"{VOTE}.verdict.confidence", 1.5, "schema"),
        (f"{VOTE}.verdict.criteria.grounding", "", "schema"),
        (f"{VOTE}.verdict.criteria.grounding", "🎉" * 501, "schema"),
        (f"{VOTE}.completion", None, "verdict"),
        (f"{VOTE}.winnerModelId", None, "vote-winner"),
        ("panel.tieVotes", 0, "era"),
        ("panel.validVotes", 1, "tally"),
        ("panel.votesByModel.other", 0, "tally"),
        ("pointAwarded", 1, "schema"),
        ("pointAwarded", False, "outcome"),
        ("ranked", False, "era"),
        ("timestamp", "2026-02-30T00:00:00.000Z", "timestamp"),
        ("timestamp", "2020-01-01T00:00:00.000Z", "timestamp"),
        ("timestamp", "2026-07-01T00:00:20.000Z\n", "schema"),
        ("methodologyVersion", "arena-v9", "era"),
        ("seed", "another", "manifest-mismatch"),
        ("task.cluster", "another", "manifest-mismatch"),
        ("task.privateHash", None, "schema"),
        ("eloAfter.other", 1000, "elo"),
        ("runManifestHash", None, "schema"),
        ("runManifestHash", ABSENT, "manifest-mismatch"),
        ("bb", ABSENT, "manifest-mismatch"),
        ("bb.votes", [], "schema"),
        ("bb.other", 1, "schema"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_broken_rule_is_reported_on_its_line_and_no_other(forge, path, value, code):
    errors = forge({path: value})
    assert (2, code) in errors
    assert {line for line, _ in errors} == {2}


@pytest.mark.parametrize(
    "changes",
    [
        {"scheduleIndex": 1.0, "panel.validVotes": 3.0},
        {f"{ANSWER}.content": "half an emoji \ud83d, \u2028 and \x85", f"{ANSWER}.finishReason": "\udc00"},
        {"speedMetrics": None, "ranked": True},
        {"timestamp": "2026-06-30T23:58:00.000Z"},
    ],
)
def test_what_the_format_allows_passes(forge, changes):
    assert forge(changes) == []


def test_a_fenced_reply_with_extra_keys_gives_the_same_verdict(forge, folder):
    verdict = read_lines(folder)[1]["panel"]["votes"][0]["verdict"] | {"rationale": "🎉" * 1999 + "\ud83d."}
    reply = f"\ufeff```JSON\n{json.dumps(verdict | {'extra': 1})}\n``` "
    assert forge({f"{VOTE}.verdict": verdict, f"{VOTE}.completion.content": reply}) == []


def test_true_in_a_reply_is_not_a_confidence_of_one(forge, folder):
    verdict = read_lines(folder)[1]["panel"]["votes"][0]["verdict"]
    reply = json.dumps(verdict | {"confidence": True})
    assert forge({f"{VOTE}.verdict.confidence": 1, f"{VOTE}.completion.content": reply}) == [(2, "verdict")]


def test_separate_faults_are_all_found(workspace, folder):
    lines = read_lines(folder)
    lines[2]["matchCostUsd"] = lines[9]["matchCostUsd"] = 7
    change(lines[7], f"eloAfter.{lines[7]['competitors']['modelA']}", 1e300)
    del lines[4]
    write_lines(folder, lines)
    reseal(workspace)
    assert errors_of(folder) == [(3, "cost"), (5, "schedule-index"), (7, "elo"), (9, "cost")]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (b"[" * 1_000_000, "bad-json", "nested"),
        (b'["\\ud83d",' + b"[" * 1_000_000, "bad-json", "nested"),
        (b'{"a":"\\ud83d","a":1}', "bad-json", "repeated"),
        (b'["\\ud83d",NaN]', "bad-json", "NaN"),
        (b"\xef\xbb\xbf{}", "bad-json", "byte-order mark"),
        (b'"' + b"x" * (17 << 20) + b'"', "line-too-long", "16 MiB"),
        (b"[]", "schema", "must be an object"),
        (b"x\n" * 100_000, "gave-up", "stops here"),
    ],
    ids=range(8),
)
def test_hostile_lines_are_refused(tmp_path, text, code, words):
    (tmp_path / "journal.jsonl").write_bytes(text)
    findings = audit_journal(tmp_path).findings
    assert any(finding.code == code and words in finding.message for finding in findings)
    assert len(findings) < 110


def test_a_number_that_overflows_is_refused(workspace, folder):
    folder.lines.write_bytes(folder.lines.read_bytes().replace(b":1000,", b":1e999,", 1))
    reseal(workspace)
    assert errors_of(folder) == [(1, "schema")]


def test_simulated_and_real_runs_never_share_a_journal(workspace, folder):
    workspace.mark_simulated()
    key = workspace.state_folder() / "signing-key"
    key.write_text(workspace.env["BRIDGEBENCH_SIGNING_KEY"], encoding="utf-8")
    append_matches(workspace, 1, **SMALL)
    assert errors_of(folder) == [(13, "simulated-mixed")]


def test_a_changed_manifest_is_one_finding(folder):
    manifest = folder.manifest(read_lines(folder)[6]["runId"])
    data = manifest.read_bytes()
    for changed in (data.replace(b'"matches":6', b'"matches":7'), data + b"\n"):
        manifest.write_bytes(changed)
        assert errors_of(folder) == [(7, "manifest-hash")]


def test_an_unknown_task_order_is_the_users_choice(shared):
    journal = shared / "upstream/journals/v03-bad-task-reidentified"
    assert "--any-task-order" in audit_journal(journal).errors[0].message
    assert errors_of(shared / "upstream/journals/v06-default", any_task_order=True) == []
    assert errors_of(shared / "upstream/journals/v06-bad-opponent-reidentified", any_task_order=True)[0][0] == 2
