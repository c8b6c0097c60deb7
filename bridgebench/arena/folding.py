"""Text as a reader sees it, without case, accents, invisible characters or look-alikes, and the way back."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

INVISIBLE = "\0"

Span = tuple[int, int]

# Cyrillic, Greek and small capitals that pass for Latin letters. Unicode's decompositions cover the other styles.
_LOOK_ALIKES = {
    "a": "АаΑαɑᴀ", "b": "ВвΒʙ", "c": "СсϹϲᴄ", "d": "ԁᴅ", "e": "ЕеΕεᴇ", "f": "ꜰ", "g": "Ԍԍɡɢ", "h": "НнΗҺһʜ",
    "i": "ІіӀΙιıɪ", "j": "Јјᴊ", "k": "КкΚκᴋ", "l": "ӏǀʟł", "m": "МмΜᴍ", "n": "Νոɴ", "o": "ОоΟοօᴏø", "p": "РрΡρᴘ",
    "q": "Ԛԛ", "r": "ʀ", "s": "Ѕѕꜱ", "t": "ТтΤτᴛ", "u": "υսᴜ", "v": "νѴѵᴠ", "w": "Ԝԝѡᴡ", "x": "ХхΧχ", "y": "УуΥʏ",
    "z": "Ζᴢ", "'": "‘’ʼʻ′´", '"': "“”„«»", "-": "‐‑‒–−", INVISIBLE: "\u115f\u1160\u3164\uffa0",
}  # fmt: skip
_PLAIN = {alike: plain for plain, alikes in _LOOK_ALIKES.items() for alike in alikes}


class _Folds(dict[int, str]):
    """One character for one, so that places are kept. Each is worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        parts = _PLAIN.get(character) or unicodedata.normalize("NFKD", character)
        seen = [part for part in parts if unicodedata.category(part) not in ("Cf", "Mn", "Me")] or [INVISIBLE]
        base = seen[0] if len(seen) == 1 else character
        self[code] = _PLAIN.get(base) or _PLAIN.get(base.casefold()[0]) or base.casefold()[0]
        return self[code]


_FOLDS = _Folds()
_NOT_ASCII = re.compile("[^\0-\x7f][^a-z]*")


def _folded_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLDS)


class Folded:
    """`text` is the folded form of a string; `span` leads from a place in it back to the original."""

    def __init__(self, original: str) -> None:
        self._padded = (original if original.isascii() else _NOT_ASCII.sub(_folded_run, original)).lower()
        self.text = self._padded.replace(INVISIBLE, "")

    def span(self, start: int, end: int) -> Span:
        """The part of the original that became `text[start:end]`."""
        return start + bisect_right(self._gaps, start), end + bisect_right(self._gaps, end)

    @cached_property
    def _gaps(self) -> list[int]:
        return [found.start() - earlier for earlier, found in enumerate(re.finditer(INVISIBLE, self._padded))]


def replace_spans(text: str, replacements: Iterable[tuple[Span, str]]) -> str:
    """Text with some parts replaced. They come in order and do not overlap."""
    pieces, done = [], 0
    for (start, end), replacement in replacements:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])
