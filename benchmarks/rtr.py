"""RTR: one model's run against a gateway on loopback, and the report on many models."""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.measure import run_bb, run_process
from bridgebench.journal.writer import JournalWriter
from bridgebench.rtr.dataset import find_dataset
from bridgebench.rtr.grid import QUADRANTS, QUESTIONS, ROTATIONS
from bridgebench.rtr.prompts import current_wording
from bridgebench.rtr.records import VERSION, Entrant, Manifest, Setup, dataset_place
from bridgebench.workspace import RTR, Workspace
from tests.support.gateway import Gateway, Stream, listing

CALLS, CONCURRENCY, LATENCY = 1320, 32, 0.2
_PLAIN_PARSE = "import json\nfor line in open('journals/rtr/journal.jsonl', 'rb'): json.loads(line)"


def write_journal(root: Path, models: int) -> None:
    """A sealed journal with both questions answered by each model, written without making the calls."""
    workspace, chance, wording = Workspace(root), Random(1), current_wording()
    workspace.mark_simulated()
    dataset, writer = find_dataset(workspace, None), JournalWriter.open(workspace, RTR)
    settings = {"max_tokens": 8192, "temperature": 0, "reasoning_effort": "low", "reply_schema": True}
    ids = [f"sim/model-{number}" for number in range(models)]
    manifest = Manifest.of(
        version=VERSION,
        dataset_hash=dataset.hash,
        prompt_hash=wording.digest(),
        prompt=wording,
        models=[Entrant.of(name=model, setup=Setup.of(model=model, release=model, **settings)) for model in ids],
        questions=list(QUESTIONS),
        windows=len(dataset.windows),
        simulated=True,
    )
    run_id, folder = manifest.run_id(), writer.folder
    for path, data in (
        (folder.path / dataset_place(dataset.hash), dataset.data),
        (folder.manifest(run_id), manifest.stored()),
    ):
        path.parent.mkdir()
        path.write_bytes(data)
    head = {"version": VERSION, "runId": run_id, "datasetHash": dataset.hash, "promptHash": manifest.prompt_hash}
    head["timestamp"] = "2027-01-01T00:00:00.000Z"
    for model in ids:
        skill, lines = chance.uniform(0.1, 0.5), []
        for question in QUESTIONS:
            for window in dataset.windows:
                belief = window.dominant if chance.random() < skill else chance.choice(QUADRANTS)
                calls = [_call(model, options, belief, chance) for options in ROTATIONS]
                line = head | {"model": model, "question": question, "day": window.day, "calls": calls}
                lines.append(json.dumps(line, separators=(",", ":")).encode())
        writer.append(lines)


def _call(model: str, options: list, belief: str, chance: Random) -> dict:
    quadrant = belief if chance.random() < 0.8 else chance.choice(options)
    vote = {"quadrant": quadrant, "confidence": round(chance.uniform(0.3, 0.95), 2)}
    tokens = chance.randrange(20, 900)
    return vote | {
        "options": options,
        "content": json.dumps(vote),
        "generationId": f"gen-{chance.getrandbits(96):x}",
        "finishReason": "stop",
        "inputTokens": 210,
        "outputTokens": tokens,
        "reasoningTokens": tokens - 18,
        "costUsd": tokens / 5e5,
        "latencyMs": chance.randrange(400, 9000),
        "attempts": 1,
        "provider": "Simulated",
        "model": model,
    }


def one_run(folder: Path) -> None:
    reply = json.dumps({"quadrant": QUADRANTS[1], "confidence": 0.6})
    with Gateway() as gateway:
        gateway.catalogue.append(listing("lab/model"))
        gateway.script = lambda call: Stream([LATENCY, *call.says(reply).steps])
        usage = run_bb(folder, "rtr", "run", "lab/model", env=gateway.env)
        assert len(gateway.calls) == CALLS
    ideal = CALLS / CONCURRENCY * LATENCY
    print(f"{CALLS:,} calls at 200 ms: {usage.seconds:.2f} s, {usage.seconds / ideal:.2f} x the ideal of {ideal:.2f} s")
    print(f"  CPU: {usage.cpu_seconds:.2f} s. Its report alone: {run_bb(folder, 'rtr', 'report').seconds:.2f} s")


def many_models(folder: Path) -> None:
    write_journal(folder, 50)
    usage = min(run_bb(folder, "rtr", "report") for _ in range(3))
    plain = run_process([sys.executable, "-c", _PLAIN_PARSE], folder)
    print(f"Report on 50 models, audit included: {usage.seconds:.2f} s, {usage.megabytes:.0f} MB")
    ratio = usage.cpu_seconds / plain.cpu_seconds
    print(f"  CPU: {usage.cpu_seconds:.2f} s, {ratio:.1f} x a plain json.loads of its lines")


def main() -> None:
    for measure in (one_run, many_models):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch))


if __name__ == "__main__":
    main()
