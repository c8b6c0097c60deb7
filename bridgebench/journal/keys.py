"""Finds the operator's signing key, or makes it on first use."""

import secrets
from pathlib import Path

from platformdirs import user_config_path

from bridgebench.errors import InputError
from bridgebench.files.atomic import write_atomic
from bridgebench.journal.note import PRIVATE_PREFIX, Signer
from bridgebench.workspace import Workspace

KEY_VARIABLE = "BRIDGEBENCH_SIGNING_KEY"


def key_path(workspace: Workspace) -> Path:
    """The real key lives outside the workspace, so that it is never committed or published with it."""
    if workspace.simulated:
        return workspace.state_path("signing-key")
    return user_config_path("bridgebench", appauthor=False) / "signing-key"


def find_signer(workspace: Workspace) -> Signer | None:
    """The key in `BRIDGEBENCH_SIGNING_KEY` (itself, or a file that holds it), or else the one at `key_path`."""
    if not workspace.simulated and (setting := workspace.env.get(KEY_VARIABLE)):
        named = None if setting.startswith(PRIVATE_PREFIX) else workspace.path_setting(KEY_VARIABLE)
        return _read(named) if named and named.is_file() else _parse(setting, KEY_VARIABLE)
    return _read(path) if (path := key_path(workspace)).exists() else None


def find_or_make_signer(workspace: Workspace) -> Signer:
    """The operator's key, made now if there is none."""
    if signer := find_signer(workspace):
        return signer
    from filelock import FileLock

    path = key_path(workspace)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Two arenas may start at once on a new machine, and must end up with the same key.
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            prefix = "simulated" if workspace.simulated else "bridgebench"
            signer = Signer(f"{prefix}-{secrets.token_hex(4)}", secrets.token_bytes(32))
            write_atomic(path, f"{signer.private_text()}\n".encode(), mode=0o600)
    return _read(path)


def _read(path: Path) -> Signer:
    return _parse(path.read_text("utf-8-sig", "replace"), str(path))


def _parse(text: str, source: str) -> Signer:
    try:
        return Signer.parse(text)
    except InputError as error:
        raise InputError(f"{source}: {error.message}") from None
