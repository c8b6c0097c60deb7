"""Reads an arena's tasks and references from a workspace."""

from dataclasses import dataclass
from pathlib import Path

from bridgebench.arena.tasks import Arena, Reference, Task
from bridgebench.errors import InputError
from bridgebench.files.typed import did_you_mean, read_yaml
from bridgebench.journal.canonical import sha256_hex
from bridgebench.workspace import Workspace


@dataclass(frozen=True)
class PlayableTask:
    """Both halves of a task, with the exact bytes that are hashed."""

    task: Task
    public_bytes: bytes
    reference: Reference
    reference_bytes: bytes
    hidden: bool

    @property
    def public_hash(self) -> str:
        """The hash that a line records for the public half."""
        return sha256_hex(self.public_bytes)

    @property
    def private_hash(self) -> str:
        """The hash that a line records for the reference."""
        return sha256_hex(self.reference_bytes)


@dataclass(frozen=True)
class Pack:
    """An arena and the tasks that it plays, in file-name order."""

    name: str
    arena: Arena
    tasks: list[PlayableTask]


def load_pack(workspace: Workspace, name: str) -> Pack:
    """An arena with all its tasks but the retired ones, or an error that names each file at fault."""
    known = workspace.arena_names()
    if name not in known:
        raise InputError(f"There is no arena '{name}'{did_you_mean(name, known)}.", f"Arenas: {', '.join(known)}.")
    arena = read_yaml(workspace.find(f"tasks/{name}/arena.yaml"), Arena)
    files = sorted(workspace.find(f"tasks/{name}/public").glob("*.yaml"), key=lambda path: path.name)
    return Pack(name, arena, [_load_task(workspace, name, path) for path in files if path.stem not in arena.retired])


def _load_task(workspace: Workspace, arena: str, path: Path) -> PlayableTask:
    relative = f"tasks/{arena}/private/{path.name}"
    if private_root := workspace.path_setting("BRIDGEBENCH_PRIVATE_DIR"):
        places = [private_root / relative]
    else:
        places = [workspace.find(relative), path.parents[1] / "reference" / path.name]
    found = next((place for place in places if place.is_file()), None)
    if found is None:
        raise InputError(f"{path} has no reference at {' or '.join(map(str, places))}.")
    public, private = path.read_bytes(), found.read_bytes()
    task, reference = read_yaml(path, Task, public), read_yaml(found, Reference, private)
    return PlayableTask(task, public, reference, private, hidden=found == places[0])
