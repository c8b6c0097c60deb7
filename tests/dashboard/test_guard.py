import socket


def test_only_its_own_pages_can_ask_and_bad_orders_are_named(dashboard, gateway):
    client, order = dashboard.client, b'{"matches": 1}'
    as_json = {"Content-Type": "application/json"}
    for path in ("/", "/api/events", "/assets/site.js"):
        assert client.get(path, headers={"Host": f"example.test:{dashboard.port}"}).status_code == 403
    assert client.get("/", headers={"Host": f"localhost:{dashboard.port}"}).status_code == 200
    for headers, content, status, words in [
        (as_json | {"Origin": "http://example.test"}, order, 403, "Origin"),
        (as_json | {"Origin": "http://127.0.0.1:1"}, order, 403, "Origin"),
        (as_json | {"Origin": "null"}, order, 403, "Origin"),
        ({"Content-Type": "text/plain"}, order, 415, "application/json"),
        (as_json, iter([order]), 411, "Content-Length"),
        (as_json, b" " * 600_000, 413, "512 KiB"),
        (as_json, b"{", 400, "Invalid JSON"),
        (as_json, b"[]", 400, "object"),
        (as_json, b'{"matches": 0}', 400, "matches"),
        (as_json, b'{"matches": true}', 400, "matches"),
        (as_json, b'{"maxCostUsd": NaN}', 400, "maxCostUsd"),
        (as_json, b'{"maxCost": 1}', 400, "maxCost:"),
        (as_json, b'{"max_cost_usd": 1}', 400, "max_cost_usd:"),
        (as_json, b'{"competitors": []}', 400, "competitors"),
        (as_json, b'{"category": "../reasoning"}', 400, "no arena"),
    ]:
        reply = client.post("/api/runs", headers=headers, content=content)
        assert (reply.status_code, words in reply.json()["error"]) == (status, True), reply.text
    del client.headers["Origin"]
    assert client.post("/api/runs", json={}).status_code == 403
    assert client.get("/api/runs").status_code == 405
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert gateway.calls == []


def test_a_port_in_use_is_explained(bb):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in bb("dashboard", "--port", port, status=2).stderr
