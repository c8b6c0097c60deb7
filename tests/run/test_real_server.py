"""The whole path against llama.cpp. Opt in with SMOKE_LLAMA_SERVER (the program) and SMOKE_GGUF (a small chat model).

So small a model's verdicts mean nothing; this checks the protocol.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from tests.support.arena import COMPETITORS, JUDGES

pytestmark = pytest.mark.skipif("SMOKE_LLAMA_SERVER" not in os.environ, reason="opt in with SMOKE_LLAMA_SERVER")


@pytest.fixture
def llama():
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [os.environ["SMOKE_LLAMA_SERVER"], "-m", os.environ["SMOKE_GGUF"], "--offline", "-c", "8192", "-t", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--alias", ",".join(COMPETITORS + JUDGES)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def test_run_audit_and_build_against_llama_cpp(arena, gateway, llama):
    del arena.env["OPENROUTER_API_KEY"]
    for model in COMPETITORS + JUDGES:
        arena.change(model, endpoint={"url": llama}, request={"maxTokens": 200 if model in JUDGES else 40})
    arena.bb("run", "--matches", 1)
    (line,) = arena.lines()
    answer = line["competitors"]["responseA"]
    assert answer["content"]
    assert min(answer["inputTokens"], answer["outputTokens"]) > 0
    assert [vote["completion"]["content"].lstrip()[0] for vote in line["panel"]["votes"]] == ["{"] * 3
    assert gateway.keys_seen == set()
    assert json.loads(arena.bb("audit", "--json").stdout)["ok"]
    arena.bb("site", "build")
    assert (arena.root / "public/reasoning/matches" / line["matchId"] / "index.html").is_file()

    arena.change(COMPETITORS[0], endpoint={"url": llama, "model": "not-loaded"})
    assert "serves no model" in arena.bb("run", status=2).stderr
