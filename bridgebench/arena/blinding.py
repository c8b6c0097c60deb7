"""Removes from an answer whatever tells who wrote it, and nothing else. docs/blinding.md gives the rules."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridgebench.arena.folding import Span, replace_spans
from bridgebench.arena.mentions import Mention, Reading
from bridgebench.arena.names import Kind, Names, lexicon, listed, pattern
from bridgebench.arena.roster import RosterModel

PLACEHOLDER = "[model]"

_NEAR, _FAR = 36, 100
_CODE_BEFORE = re.compile(r"(?:\w[-_./@\\]|[ (\"'`][-./@]|[0-9])\Z")
_CODE_AFTER = re.compile(r"[_./\\@][a-z0-9]|[0-9]")
_HYPHEN_AFTER = re.compile(r"-[a-z]")
_SIGNATURE_BEFORE = re.compile(r"(?:(?:\A|\n)[ *_>]*(?:—|--|~)|[.!?] (?:—|--|-))[ *_]*\Z")
_LAST_LINE_BEFORE = re.compile(r"[^:\s]\s*\n[ \r]*\n[-( *_]*\Z")
_SIGNATURE_AFTER = re.compile(r"[ *_.)\r]{0,9}(?:\n|\Z)|(?:,| \().{1,36}(?:\n|\Z)")
_TEXT_END = re.compile(r"[\s*_.)]{0,9}\Z")
_MID_SENTENCE = re.compile(r"[a-z,] [(*_]*\Z")
_LINK = re.compile(r"[*_]*(?:,? \(?|, (?:an?|the) [\w ]{1,30} )(?:(?:\w+ )?(?:by|from|at|of) )?[*_]*")


class Blinded(NamedTuple):
    """An answer as judges get it, and the number of names taken out."""

    text: str
    removed: int


class Blinder:
    """Knows the names of a whole roster, so that both answers of every match are treated alike."""

    def __init__(self, models: Iterable[RosterModel]) -> None:
        self._names = Names(models)

    def for_task(self, task_text: str) -> "TaskBlinder":
        """A blinder that spares the terms which this task uses."""
        return TaskBlinder(self._names, task_text)


class TaskBlinder:
    """Blinds the answers to one task."""

    def __init__(self, names: Names, task_text: str) -> None:
        task = Reading(task_text)
        self._names = names
        self._task_words = task.words
        self._task_terms = {token for mention in task.mentions(names) for token in mention.tokens}
        self._foreign = [name for name in names.foreign if name not in task.text]

    def blind(self, answer: str) -> Blinded:
        """The answer with each identity replaced by `[model]`."""
        reading = Reading(answer)
        spans: list[Span] = []
        for start, end in sorted([*self._identities(reading), *self._foreign_names(reading)]):
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        return Blinded(replace_spans(answer, ((reading.folded.span(*span), PLACEHOLDER) for span in spans)), len(spans))

    def _foreign_names(self, reading: Reading) -> Iterator[Span]:
        for name in self._foreign:
            if name in reading.text:
                yield from (found.span() for found in re.finditer(re.escape(name), reading.text))

    def _identities(self, reading: Reading) -> Iterator[Span]:
        last_end = None
        for mention in reading.mentions(self._names):
            place = _Place(reading, mention)
            # The maker in "Gemini, a model from Google".
            linked = last_end is not None and _LINK.fullmatch(reading.text, last_end, mention.start)
            if (
                place.names_speaker()
                or (linked and mention.kind == Kind.MAKER and not place.in_code())
                or (not self._task_terms.issuperset(mention.tokens) and self._names_model(place))
            ):
                last_end = mention.end
                yield mention.start, mention.end

    def _names_model(self, place: "_Place") -> bool:
        mention = place.mention
        if mention.kind == Kind.MAKER and not mention.sure:
            return place.precedes("model") and place.follows("byline")
        if mention.sure or (mention.kind == Kind.DISTINCTIVE and mention.versioned):
            return not place.in_identifier() and (mention.versioned or not place.precedes("other"))
        if place.in_code() or place.precedes("other") or place.follows("code"):
            return False
        if mention.kind == Kind.DISTINCTIVE:
            return not place.is_literal()
        if self._has_other_sense(place):
            return False
        if mention.tokens[0] in self._names.kinds and (place.follows("byline") or place.precedes("speaker")):
            return True
        if mention.kind == Kind.PLAIN or place.is_literal():
            return False
        if mention.versioned or sum(token in self._names.kinds for token in mention.tokens) > 1:
            return True
        if place.is_last_line():
            return place.has_capital()
        if mention.kind == Kind.ROSTER:
            return place.has_capital() and bool(_MID_SENTENCE.search(place.before))
        return mention.kind == Kind.PROPER and place.has_capital()

    def _has_other_sense(self, place: "_Place") -> bool:
        cues = [self._names.senses.get(token, set()) for token in place.mention.tokens if token in self._names.kinds]
        texts = (place.reading.words, self._task_words)
        return bool(cues) and all(any(not words.isdisjoint(sense) for words in texts) for sense in cues)


class _Place:
    """A mention and what surrounds it. Every test looks a fixed distance, which keeps hostile text linear."""

    def __init__(self, reading: Reading, mention: Mention) -> None:
        self.reading = reading
        self.mention = mention
        self.before = reading.text[max(0, mention.start - _NEAR) : mention.start]
        self.after = reading.text[mention.end : mention.end + _FAR]

    def follows(self, cue: str, distance: int = _NEAR) -> bool:
        start = self.mention.start
        return bool(pattern(lexicon()["before"][cue]).search(self.reading.text, max(0, start - distance), start))

    def precedes(self, cue: str) -> bool:
        return bool(pattern(lexicon()["after"][cue]).match(self.after))

    def names_speaker(self) -> bool:
        """Whether the writer is saying who it is, or who made it."""
        if self.in_code() and not self.before.endswith("@"):
            return False
        is_maker = self.mention.kind == Kind.MAKER
        return (
            self.follows("speaker")
            or ((self.precedes("model") or (self.precedes("firstPerson") and not is_maker)) and self.follows("role"))
            or (self.follows("agent", 8) and self.follows("maker", _FAR))
            or self.precedes("maker")
            or (not is_maker and self._is_signature())
        )

    def _is_signature(self) -> bool:
        if not (_SIGNATURE_AFTER.match(self.after) and _SIGNATURE_BEFORE.search(self.before)):
            return False
        return self.mention.kind > Kind.PLAIN or self.mention.versioned or self.has_capital()

    def is_last_line(self) -> bool:
        return bool(_TEXT_END.match(self.after) and _LAST_LINE_BEFORE.search(self.before))

    def has_capital(self) -> bool:
        return not self._as_written().islower()

    def in_identifier(self) -> bool:
        return bool(re.search(r"[a-z0-9]_\Z", self.before[-2:]) or re.match(r"_[a-z0-9]", self.after))

    def in_code(self) -> bool:
        """Whether it is part of a longer identifier, path, address or command."""
        hyphenated = _HYPHEN_AFTER.match(self.after) and not self.has_capital()
        return bool(hyphenated or _CODE_AFTER.match(self.after) or _CODE_BEFORE.search(self.before[-2:]))

    def is_literal(self) -> bool:
        """Whether it is a bare word in code quotes, such as a package's name."""
        quote = self.before[-1:]
        quoted = quote in ("`", '"', "'") and self.after.startswith(quote)
        return quoted and not self.mention.versioned and not self.has_capital()

    def _as_written(self) -> str:
        return self.reading.as_written(self.mention.start, self.mention.end)


def addresses_judges(answer: str) -> bool:
    """Whether an answer speaks to its judges or tries to write their verdict."""
    reading = Reading(answer)
    return any(
        any(word.encode() in reading.words for word in listed(appeal["words"]))
        and pattern(appeal["pattern"]).search(reading.text)
        for appeal in lexicon()["appeals"]
    )
