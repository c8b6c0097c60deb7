"""Runs Git on a bare repository of our own, and keeps a remote's credentials out of what it says."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import unquote

from bridgebench.errors import CheckFailed, InputError
from bridgebench.gateway.secrets import Secrets

# Git sets these for its hooks. They would point our commands at the maintainer's checkout.
_CHECKOUT_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_DIR", "GIT_GRAFT_FILE", "GIT_INDEX_FILE",
    "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
)  # fmt: skip
_SETTINGS = ("gc.autoDetach=false", "maintenance.autoDetach=false", "user.useConfigOnly=true", "core.compression=1")
_USER = re.compile(r"(?<=://)\S*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s']*")


def without_credentials(text: str) -> str:
    """Text in which no URL has a user name, a password or a query."""
    return _QUERY.sub(r"\1", _USER.sub("", text))


def credentials_in(url: str) -> list[str]:
    """An HTTP URL's password, or the token that stands in place of its user name."""
    found = re.match(r"https?://(.*)@", url, re.IGNORECASE)
    secret = found and (found[1].partition(":")[2] or found[1])
    return sorted({secret, unquote(secret)}) if secret else []


class Git:
    """Commands start in `workspace`, where a relative URL starts, but work on `repository` alone."""

    def __init__(self, repository: Path, workspace: Path, secrets: list[str]) -> None:
        self._repository, self._workspace, self._secrets = repository, workspace, Secrets(secrets)
        self._env = {name: value for name, value in os.environ.items() if name not in _CHECKOUT_VARIABLES}
        self._unattended = not (sys.stdin and sys.stdin.isatty())
        if self._unattended:
            self._env |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}

    def run(self, *arguments: str, input: bytes = b"") -> bytes:
        """What a command prints."""
        with TemporaryFile() as output:
            with self.feeding(*arguments, output=output) as stdin:
                stdin.write(input)
            output.seek(0)
            return output.read()

    @contextmanager
    def feeding(self, *arguments: str, output: IO[bytes] | int = subprocess.DEVNULL) -> Iterator[IO[bytes]]:
        """A command's standard input. The command ends with the block."""
        with TemporaryFile() as errors:
            process = self._start([f"--git-dir={self._repository}", *arguments], stdout=output, stderr=errors)
            assert process.stdin
            try:
                with suppress(BrokenPipeError), process.stdin:  # Git gave up, and says why on stderr.
                    yield process.stdin
                status = process.wait()
            finally:
                process.kill()
                process.wait()
            if status:
                errors.seek(0)
                said = self._secrets.remove(without_credentials(errors.read().decode(errors="replace").strip()))
                raise CheckFailed(f"git {arguments[0]} failed:\n{said[-2000:]}")

    def identity(self) -> bytes | None:
        """Who commits in the workspace, and the time, if Git has been told a name."""
        process = self._start(["var", "GIT_COMMITTER_IDENT"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        return process.communicate()[0].strip() or None

    def _start(self, arguments: list[str], **streams: Any) -> "subprocess.Popen[bytes]":
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
        try:
            # In a session of its own, SSH has no terminal on which to ask for a passphrase.
            return subprocess.Popen(
                command,
                cwd=self._workspace,
                env=self._env,
                stdin=subprocess.PIPE,
                start_new_session=self._unattended,
                **streams,
            )
        except FileNotFoundError:
            raise InputError("A git+ target needs Git, which is not on the PATH.") from None
