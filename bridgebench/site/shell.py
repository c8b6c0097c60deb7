"""The frame that generated pages are stamped into, and the content policy of every page."""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from html import escape

# What the theme is given in place of the parts that differ from page to page.
ROOT, TITLE, DESCRIPTION, CONTENT = "@@root@@", "@@title@@", "@@description@@", "@@content@@"

_SLOT = re.compile(f"({TITLE}|{DESCRIPTION}|{CONTENT})")
_INLINE = re.compile(r"<(script|style)>(.*?)</\1>", re.DOTALL)
_CHARSET = '<meta charset="utf-8">'


@dataclass(frozen=True)
class Shell:
    """A whole page of the theme, with slots."""

    html: str

    def stamp(self, path: str, title: str, content: str, description: str = "") -> bytes:
        """The page at `path`. `title` and `description` are text; `content` is HTML."""
        values = {TITLE: escape(title), DESCRIPTION: escape(description or title), CONTENT: content}
        pieces = _pieces(self.html, path.partition("/")[0], path.count("/"))
        return b"".join(values[one].encode(errors="replace") if isinstance(one, str) else one for one in pieces)


@lru_cache(maxsize=64)
def _pieces(html: str, section: str, depth: int) -> list[bytes | str]:
    tab = f'class="bb-tab" href="{ROOT}/{section}/"'
    html = html.replace(tab, f'{tab} aria-current="true"').replace(ROOT, "/".join([".."] * depth) or ".")
    pieces = _SLOT.split(with_policy(re.sub(r"\n\s+", "\n", html).lstrip()))
    return [piece if number % 2 else piece.encode() for number, piece in enumerate(pieces)]


def with_policy(html: str) -> str:
    """Forbid a page to load anything from another host, or to run inline code but what it holds now.

    Call this before any text from a journal goes in.
    """
    allowed = {"script": "", "style": ""}
    for kind, code in _INLINE.findall(html):
        allowed[kind] += f" 'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
    policy = (
        f"default-src 'self'; script-src 'self'{allowed['script']}; style-src 'self'{allowed['style']}; "
        "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
    )
    return html.replace(_CHARSET, f'{_CHARSET}<meta http-equiv="Content-Security-Policy" content="{policy}">', 1)
