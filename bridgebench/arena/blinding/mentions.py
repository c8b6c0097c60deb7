"""Finds where a text might name a model. Whether it does is for `redact` to decide."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from bridgebench.arena.blinding.names import TOKEN, Kind, Names, extended, lexicon, pattern
from bridgebench.arena.folding import Folded

_MOST_TOKENS = 24
_NEXT_TOKEN = re.compile(rf"([-_/:.]| \((?=[0-9]+b\))|(?:'s|:)?\*{{0,2}} \*{{0,2}}|)({TOKEN.pattern})")
_VERSION = re.compile(r"[1-9](?:\.[0-9]{1,2})?(?![0-9%]|[.,:][0-9])|[0-9]{1,3}b\b")
_LETTERED_VERSION = re.compile(r"[a-z][0-9]")
# Letters of scripts that put spaces between words. Chinese or Japanese may touch a name.
_LETTER = re.compile("[a-z\u00df-\u052f]")
_ONLY_LETTERS = bytes(code if chr(code).islower() and code < 128 else 32 for code in range(256))


class Mention(NamedTuple):
    """A name with its maker, version and tier, as far as they follow one another. Places are in the folded text."""

    start: int
    end: int
    tokens: list[str]
    kind: Kind
    """That of its most telling word."""
    sure: bool
    """It holds a whole name that can be nothing else."""
    versioned: bool


class Reading:
    """A text, folded and split into words."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.folded = Folded(original)
        self.text = self.folded.text
        self._letters = b" %b " % self.text.encode("ascii", "replace").translate(_ONLY_LETTERS)
        self.words = set(self._letters.split())

    @cached_property
    def imports(self) -> set[str]:
        """The packages that the text imports or installs."""
        return {name for groups in pattern(lexicon()["imports"]).findall(self.text) for name in groups}

    def as_written(self, start: int, end: int) -> str:
        """A part of the folded text, in its original form."""
        return self.original[slice(*self.folded.span(start, end))]

    def mentions(self, names: Names) -> Iterator[Mention]:
        """Every possible name, in order, with no two overlapping."""
        done = 0
        anchors = self.words & names.anchors
        for start, word in sorted(place for anchor in anchors for place in self._places(anchor)):
            is_new_word = start >= done and not (start and _LETTER.match(self.text, start - 1))
            if is_new_word and (mention := self._mention(start, word, names)):
                done = mention.end
                yield mention

    def _places(self, word: bytes) -> Iterator[tuple[int, str]]:
        place, spaced, text = -1, b" %b " % word, word.decode()
        while (place := self._letters.find(spaced, place + 1)) >= 0:
            yield place, text

    def _mention(self, start: int, word: str, names: Names) -> Mention | None:
        tokens, end = [word], start + len(word)
        kind, sure, versioned = names.kinds.get(word), False, False
        phrases = [word] if word in names.beginnings else []
        # Tokens that only begin a whole name are taken on trial: `found` moves on when they complete it.
        found = (
            Mention(start, end, [word], kind or Kind.PLAIN, sure, versioned) if kind or word in names.phrases else None
        )
        while len(tokens) < _MOST_TOKENS and (step := _NEXT_TOKEN.match(self.text, end)):
            token = step[2]
            phrases = [longer for phrase in phrases if (longer := extended(phrase, token)) in names.beginnings]
            whole = [names.phrases[phrase] for phrase in phrases if phrase in names.phrases]
            named = found is not None and found.end == end and (kind is not None or sure)
            belongs = bool(whole) or (named and self._continues(step, tokens[-1], kind, names))
            if not (belongs or phrases):
                break
            if token in names.beginnings:
                phrases.append(token)
            tokens.append(token)
            end = step.end()
            if self.text.startswith("b)", end - 1) and "(" in self.text[start:end]:
                end += 1  # A size in brackets.
            if token in names.kinds:
                kind = max(kind or Kind.MAKER, names.kinds[token])
            versioned = versioned or token[0].isdigit()
            sure = sure or any(whole) or self.text[start:end] in names.exact
            if belongs:
                found = Mention(start, end, tokens[:], kind or Kind.PLAIN, sure, versioned)
        return None if found is None or _LETTER.match(self.text, found.end) else found

    def _continues(self, step: re.Match[str], previous: str, kind: Kind | None, names: Names) -> bool:
        separator, token = step.groups()
        place, joined = step.start(2), separator in ("", "-")
        if separator in (".", "_") or (separator.endswith(" ") and separator.startswith(":")):
            return False
        if token in names.kinds:
            return names.kinds[token] > Kind.MAKER or separator != "/"
        if separator.startswith(("'", "/")):
            return False
        if token[0].isdigit():
            return kind != Kind.MAKER and (joined or bool(_VERSION.match(self.text, place)))
        if (not separator and previous[0].isdigit() and len(token) < 3) or _LETTERED_VERSION.match(self.text, place):
            return True
        if token in names.variants:
            return joined or separator == ":" or self.as_written(place, place + 1).isupper()
        return token in names.tiers
