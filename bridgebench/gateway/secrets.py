"""Keeps keys out of everything that a server's words flow into."""

from collections.abc import Iterable

MASK = "[key removed]"
# A placeholder such as "ollama" is no secret, and masking it would damage answers.
_SHORTEST_KEY = 8


class Secrets:
    """The keys in use."""

    def __init__(self, keys: Iterable[str | None] = ()) -> None:
        self._keys = sorted({key for key in keys if key and len(key) >= _SHORTEST_KEY}, key=len, reverse=True)

    def remove(self, text: str) -> str:
        """The text without any key."""
        for key in self._keys:
            text = text.replace(key, MASK)
        return text

    def split_stream(self, text: str) -> tuple[str, str]:
        """Streamed text as what is safe to show now, and an end that may yet turn out to start a key."""
        text = self.remove(text)
        for start in range(max(0, len(text) - len(self._keys[0])) if self._keys else len(text), len(text)):
            if any(key.startswith(text[start:]) for key in self._keys):
                return text[:start], text[start:]
        return text, ""
