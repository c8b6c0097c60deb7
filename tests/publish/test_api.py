import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bridgebench.journal.canonical import sha256_hex
from bridgebench.publish import admin
from bridgebench.workspace import BUNDLED
from tests.support.arena import DUEL, SECRET
from tests.support.publishing import Maintainer

KEY = "admin-key-4711"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, reply = self.server.replies.pop(0) if self.server.replies else (200, self.server.imported(body))
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


class AdminApi(HTTPServer):
    """Gives the scripted `replies`, and after them those of the real service."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.replies, self.waits, self.known = [], [], [], set()
        self.env = {"BRIDGEBENCH_API_URL": f"http://127.0.0.1:{self.server_port}/v1//", "BRIDGEBENCH_ADMIN_KEY": KEY}

    def imported(self, body):
        if "tasks" in body:
            return json.dumps({"imported": len(body["tasks"])})
        new = {match["matchId"] for match in body["matches"]} - self.known
        self.known |= new
        return json.dumps({"imported": len(new), "skipped": len(body["matches"]) - len(new)})

    def received(self, kind):
        return [item for _, _, body in self.requests for item in body.get(kind, [])]

    def publish(self, maintainer, *options, status=0, **env):
        arguments = "publish", "--api", "--category", "reasoning", "--yes", *options
        return maintainer.bb(*arguments, status=status, env=self.env | env)


@pytest.fixture
def api(monkeypatch):
    with AdminApi() as server:
        monkeypatch.setattr(admin, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_tasks_and_then_matches_go_in_upstreams_batches_and_again_is_safe(maintainer, api):
    maintainer.play(19)
    assert "25 matches" in api.publish(maintainer, "--dry-run", BRIDGEBENCH_ADMIN_KEY=None) and not api.requests
    assert "25 imported, 0 skipped" in api.publish(maintainer)
    batches = [(path, len(*body.values())) for path, _, body in api.requests]
    assert batches == [("/v1/arena/tasks/import", 4)] * 3 + [("/v1/arena/matches/import", n) for n in (20, 5)]
    assert api.waits == [0.7] * 4
    for _, headers, _ in api.requests:
        assert (headers["x-bridgebench-admin-key"], headers["content-type"]) == (KEY, "application/json")
    lines = (maintainer.root / "journals/reasoning/journal.jsonl").read_bytes().splitlines()
    assert api.received("matches") == list(map(json.loads, lines))
    for task in api.received("tasks"):
        name = f"{task['public']['id']}.yaml"
        assert task["publicHash"] == sha256_hex((BUNDLED / "tasks/reasoning/public" / name).read_bytes())
        assert task["privateHash"] == sha256_hex((BUNDLED / "tasks/reasoning/reference" / name).read_bytes())
        assert "tags" in task["public"] and task["private"]["rubric"]["evidenceGrounding"]
    assert "0 imported, 25 skipped" in api.publish(maintainer)


def test_hidden_references_go_only_when_asked_for(arena, api):
    arena.hide_references()
    maintainer = Maintainer(arena.root)
    assert "--with-references" in api.publish(maintainer, "--tasks-only")
    assert [task["private"] for task in api.received("tasks")] == [None, None]
    api.publish(maintainer, "--tasks-only", "--with-references")
    reference = api.received("tasks")[-1]["private"]
    assert SECRET in reference["expectedResolution"] and reference["disqualifyingErrors"] == []
    assert "deliverables" not in reference and not api.received("matches")
    (arena.root / "tasks/reasoning/private/first-task.yaml").unlink()
    assert "first-task.yaml" in api.publish(maintainer, "--tasks-only", "--with-references", status=2)


def test_every_played_version_of_a_task_goes_but_not_one_that_was_edited_in_place(arena, api):
    arena.run(*DUEL)
    played = arena.lines()[0]["task"]
    arena.write_task(played["id"].removesuffix("-task"), prompt="1. Who lost it?")
    api.publish(Maintainer(arena.root), status=2)
    assert not api.requests
    arena.write_task(played["id"].removesuffix("-task"), "2.0.0", "1. Who lost it?")
    api.publish(Maintainer(arena.root))
    assert len(api.received("tasks")) == 3 and api.received("tasks")[0]["publicHash"] == played["publicHash"]


def test_a_429_is_retried_five_times_with_growing_waits(maintainer, api):
    api.replies = [(429, "")] * 5
    api.publish(maintainer, "--tasks-only")
    assert api.waits == pytest.approx([1.2, 2.4, 3.6, 4.8, 6.0, 0.7, 0.7])
    api.replies, api.requests = [(429, "")] * 7, []
    assert "429" in api.publish(maintainer, status=1) and len(api.requests) == 6


@pytest.mark.parametrize(
    "reply",
    [(307, ""), (302, ""), (500, ""), (401, f"Bad key {KEY}"), (200, "<html>"), (200, "[]")]
    + [(200, f'{{"imported": {count}}}') for count in ("-1", "1.5", "true", '"4"', "NaN", "1e999")],
)
def test_a_redirect_an_error_or_a_malformed_reply_ends_it(arena, api, reply):
    api.replies = [reply]
    assert KEY not in api.publish(Maintainer(arena.root), "--tasks-only", status=1)
    assert len(api.requests) == 1


@pytest.mark.parametrize(
    "url",
    [None, "http://example.invalid", "https://me:hunter2@127.0.0.1", "ftp://localhost", "localhost:1", "http://["],
)
def test_an_address_that_upstream_refuses_is_refused(tmp_path, api, url):
    printed = api.publish(Maintainer(tmp_path), "--dry-run", status=2, BRIDGEBENCH_API_URL=url)
    assert "BRIDGEBENCH_API_URL" in printed and "hunter2" not in printed


def test_nothing_is_sent_without_a_key_consent_or_a_sound_journal(maintainer, api):
    assert "BRIDGEBENCH_ADMIN_KEY" in api.publish(maintainer, status=2, BRIDGEBENCH_ADMIN_KEY=None)
    assert "--yes" in maintainer.bb("publish", "--api", status=2, env=api.env)
    assert "holds a secret" in api.publish(maintainer, status=1, BRIDGEBENCH_ADMIN_KEY="lab-1/model-1")
    journal = maintainer.root / "journals/reasoning/journal.jsonl"
    journal.write_bytes(journal.read_bytes().partition(b"\n")[2])
    assert "fails its audit" in api.publish(maintainer, status=1)
    assert not api.requests
