"""Signed notes and their Ed25519 keys (c2sp.org/signed-note).

A note is a text, an empty line, and one line for each signature:

    This is an example message.

    — example.com/foo Uw2QOkn8srV1yJGh...
"""

import base64
import re
from dataclasses import dataclass, field
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from bridgebench.errors import CheckFailed, InputError

MAX_NOTE_BYTES = 64 * 1024
PRIVATE_PREFIX = "PRIVATE+KEY+"

_ED25519 = b"\1"
_NAME = r"[^\s+\x00-\x1f]+"
_KEY = re.compile(rf"({_NAME})\+([0-9a-f]{{8}})\+([A-Za-z0-9+/]{{44}})")
_SIGNATURE = re.compile(rf"— ({_NAME}) (\S+)")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")


class MalformedNote(CheckFailed):
    """The bytes are not a signed note, or its text is not what was expected."""


class UnknownSigner(CheckFailed):
    """The note has no signature by the given key."""


class BadSignature(CheckFailed):
    """The given key's signature does not fit the text."""


@dataclass(frozen=True)
class Verifier:
    """A public key. It prints as `NAME+ID+KEY`."""

    name: str
    public_key: bytes

    @classmethod
    def parse(cls, text: str) -> "Verifier":
        """Read a verifier key."""
        if (fields := _key_fields(text)) and str(verifier := cls(*fields)) == text.strip():
            return verifier
        raise InputError("This is not a verifier key, which has the form NAME+ID+KEY, as in a journal's key.pub.")

    @property
    def key_id(self) -> bytes:
        """Four bytes that label this key's signatures."""
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public_key).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.key_id.hex()}+{encode(_ED25519 + self.public_key)}"


@dataclass(frozen=True)
class Signer:
    """A private key."""

    name: str
    seed: bytes = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Signer":
        """Read a private key in Go's form. The error never repeats the text."""
        fields = _key_fields(text.strip().removeprefix(PRIVATE_PREFIX))
        if fields and (signer := cls(*fields)).private_text() == text.strip():
            return signer
        raise InputError(f"This is not a signing key, which has the form {PRIVATE_PREFIX}NAME+ID+KEY.")

    def private_text(self) -> str:
        """The secret, as `parse` reads it."""
        return f"{PRIVATE_PREFIX}{self.name}+{self.verifier.key_id.hex()}+{encode(_ED25519 + self.seed)}"

    @property
    def verifier(self) -> Verifier:
        """The public half."""
        return Verifier(self.name, Ed25519PrivateKey.from_private_bytes(self.seed).public_key().public_bytes_raw())


def sign_note(text: str, signer: Signer) -> bytes:
    """Sign a text that ends in a newline."""
    signature = Ed25519PrivateKey.from_private_bytes(signer.seed).sign(text.encode())
    return f"{text}\n— {signer.name} {encode(signer.verifier.key_id + signature)}\n".encode()


def open_note(note: bytes, verifier: Verifier) -> str:
    """The text of a note that `verifier` signed. Signatures by other keys, such as witnesses, are passed over."""
    text, signatures = _split(note)
    own = [signed[4:] for name, signed in signatures if name == verifier.name and signed[:4] == verifier.key_id]
    if not own:
        raise UnknownSigner(f"it is not signed by the key {verifier}")
    try:
        for signature in own:
            Ed25519PublicKey.from_public_bytes(verifier.public_key).verify(signature, text.encode())
    except InvalidSignature:
        raise BadSignature("its signature does not fit its text") from None
    return text


def encode(data: bytes) -> str:
    """Standard, padded base64."""
    return base64.b64encode(data).decode()


def decode(text: str) -> bytes:
    """Strict base64: the bytes must print back as the same text, so that no character of a note is free to change."""
    try:
        if encode(data := base64.b64decode(text, validate=True)) == text:
            return data
    except ValueError:
        pass
    raise MalformedNote("it holds invalid base64")


def _split(note: bytes) -> tuple[str, list[tuple[str, bytes]]]:
    if len(note) > MAX_NOTE_BYTES:
        raise MalformedNote(f"it is larger than {MAX_NOTE_BYTES} bytes")
    try:
        whole = note.decode()
    except UnicodeDecodeError:
        raise MalformedNote("it is not UTF-8") from None
    if _CONTROL.search(whole):
        raise MalformedNote("its line ends were converted to CRLF" if "\r\n" in whole else "it has control characters")
    text, gap, block = whole.rpartition("\n\n")
    lines = [_SIGNATURE.fullmatch(line) for line in block.removesuffix("\n").split("\n")]
    if not gap or not block.endswith("\n") or not all(lines):
        raise MalformedNote("it is not a text followed by signature lines")
    return text + "\n", [(line[1], decode(line[2])) for line in lines if line]


def _key_fields(text: str) -> tuple[str, bytes] | None:
    found = _KEY.fullmatch(text.strip())
    return (found[1], decode(found[3])[1:]) if found else None
