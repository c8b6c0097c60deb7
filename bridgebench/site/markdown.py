"""Renders what a model wrote as HTML that can do nothing and has lost nothing.

The parser never sees the characters that begin raw HTML, links, images and entities: control characters stand in for
them, and are turned back into text afterwards. So the only tags that can come out are the parser's own, for
paragraphs, emphasis, lists, quotes, tables and code, and an address stays visible text. The same device protects
what Markdown would swallow, such as the stars of `2*3*4` and the backslashes of LaTeX.
"""

import io
import re
from collections.abc import Iterator
from itertools import count, islice

import pyromark
from markupsafe import Markup, escape

MAX_CHARACTERS = 500_000
"""A longer text is cut here, which keeps its page within what hosts accept."""

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)

_UNPRINTABLE = bytes([*range(9), 11, 12, *range(14, 32), 127])
_HIDE_ALWAYS = bytes.maketrans(b"<&[" + _UNPRINTABLE, b"\1\2\3" + b"\4" * len(_UNPRINTABLE))
_HIDE = bytes.maketrans(b"*_\\", b"\5\6\7")
_HIDE_SPACE = bytes.maketrans(b" \t", b"\x11\x12")
_STAND_INS = {
    b"\1": b"&lt;",
    b"\2": b"&amp;",
    b"\3": b"[",
    b"\4": "\N{REPLACEMENT CHARACTER}".encode(),
    b"\5": b"*",
    b"\6": b"_",
    b"\7": b"\\",
    b"\x10": b"|",
    b"\x11": b" ",
    b"\x12": b"\t",
}

# Each pattern starts with a literal, which lets the search skip ahead, and only runs if its clue is in the text.
_LITERAL = [
    (b"\\", re.compile(rb"\\\\|\\(?![*_`|#])")),
    (b"*", re.compile(rb"\*(?<=[0-9A-Za-z)\]}]\*)\*?(?=[0-9A-Za-z(\3\7])")),
    (b"_", re.compile(rb"_(?:_+|(?=\{)|(?<=[})\]]_))")),
]
_FENCE_LABELS = [
    (fence[:1], re.compile(rb"(%b++[ \t]*+\S*+)([ \t]++\S[^\n]*+)?" % fence)) for fence in (b"```", b"~~~")
]
_TABLE_RULE = re.compile(rb"[ \t>]*+[|:\s]*+-[-|:\s]*+")
_CELL_EDGE = re.compile(rb"(?<!\\)\|")
_CODE_SPAN = re.compile(rb"`[^`]*+`")
_BULLET = r"[-*+•]\s|[0-9]++[.)]\s"
_UNFENCED_CODE = re.compile(rf"^(?!{_BULLET}|\*\*)\S.*[:{{>]\r?\n(?: {{2}}|\t)[ \t]*+(?!{_BULLET})\S", re.M)
_ITEM_NUMBER = re.compile(rb"\n[ \t>]*+([0-9]{1,9})[.)]\s")
_LIST_TAG = re.compile(rb'<(ol|ul|li|/ol|/ul)(?: start="([0-9]+)")?>')
_DIGITS = re.compile(rb"\s*+([0-9]+)")
_RESTYLED = re.compile(
    rb'<(?:(/?h)[1-3]|pre><code class="language-([^"]*)"|(/?table)|(t[hd]) style="text-align: (\w+)")>'
)
_TABLE_TAGS = {b"table": b'<div class="bb-scroll" tabindex="0"><table class="bb-grid">', b"/table": b"</table></div>"}


def render_markdown(text: str) -> Markup:
    """Block-level HTML for an untrusted text."""
    if len(text) > MAX_CHARACTERS:
        notice = f"<p><em>The page stops at {MAX_CHARACTERS:,} characters. The journal has the rest.</em></p>"
        return render_markdown(text[:MAX_CHARACTERS]) + Markup(notice)
    if "```" not in text and "~~~" not in text and _UNFENCED_CODE.search(text):
        # As Markdown this code would lose its indentation, and its comments would become headings.
        return Markup('<pre class="bb-plain">\n%s</pre>') % escape(text.encode(errors="replace").decode())
    source = _hide(text.encode(errors="replace"))
    _PARSER.write_html(source.decode(), output := io.BytesIO())
    html = output.getvalue()
    if b"<ol" in html and _counted_numbers(html) != list(map(int, _ITEM_NUMBER.findall(b"\n" + source))):
        html = _keep_numbers(source, html)
    return Markup(_reveal(html).decode())


def _hide(source: bytes) -> bytes:
    source = source.translate(_HIDE_ALWAYS)
    if b"\r" in source:
        # After a fence the parser would take a lone CR for a space, and drop what follows.
        source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for clue, pattern in _LITERAL:
        if clue in source:
            source = pattern.sub(_hidden, source)
    for clue, pattern in _FENCE_LABELS:
        if clue in source:
            # The parser keeps only the first word after a fence.
            source = pattern.sub(lambda fence: fence[1] + (fence[2] or b"").translate(_HIDE_SPACE), source)
    if b"|" in source:
        start = source.rfind(b"\n", 0, source.index(b"|")) + 1
        source = source[:start] + _keep_surplus_cells(source[start:])
    return source


def _hidden(found: re.Match[bytes]) -> bytes:
    return found[0].translate(_HIDE)


def _keep_surplus_cells(source: bytes) -> bytes:
    """The parser drops the cells of a row that outnumber the header's, so let the last column take them."""
    lines, columns, cells = source.splitlines(keepends=True), 0, 0
    for number, line in enumerate(lines):
        if b"|" not in line:
            columns = columns if line.strip() else 0
        elif not columns and _TABLE_RULE.fullmatch(line):
            columns = sum(b"-" in cell for cell in line.split(b"|"))
        elif columns:
            lines[number] = _fit_row(line, columns)
        cells += columns
    # Short rows are padded to the header's width. Past one cell a byte that is no table, but a way to swell the page.
    return b"".join(lines) if cells <= len(source) else source.replace(b"|", b"\x10")


def _fit_row(row: bytes, columns: int) -> bytes:
    most = columns + row.lstrip(b" \t>").startswith(b"|")
    if row.count(b"|") < most + row.rstrip().endswith(b"|"):
        return row
    cells = _CELL_EDGE.split(_CODE_SPAN.sub(lambda code: _CELL_EDGE.sub(b"\x10", code[0]), row))
    ending = [cells.pop()] if not cells[-1].strip() else []
    cells[most - 1 :] = [b"\x10".join(cells[most - 1 :])] if len(cells) >= most else []
    return b"|".join(cells + ending)


def _counted_numbers(html: bytes) -> list[int]:
    """The numbers that a browser would give to the items of numbered lists."""
    numbers: list[int] = []
    counters: list[Iterator[int]] = []
    for tag, start in _LIST_TAG.findall(html):
        if tag == b"li":
            numbers += islice(counters[-1], 1)
        elif tag.startswith(b"/"):
            counters.pop()
        else:
            counters.append(count(int(start or 1)) if tag == b"ol" else iter(()))
    return numbers


def _keep_numbers(source: bytes, html: bytes) -> bytes:
    """Markdown renumbers a list, which would hide that an answer skipped question 2."""
    item = {"Start": "Item"}
    starts = (span["start"] for event, span in _PARSER.events_with_range(source.decode()) if event == item)
    numbers = (_DIGITS.match(source, start) for start in starts)
    return re.sub(b"<li>", lambda _: b'<li value="%b">' % found[1] if (found := next(numbers)) else b"<li>", html)


def _reveal(html: bytes) -> bytes:
    # Every `<` here begins one of the parser's tags, so the pattern cannot match a model's text.
    html = _RESTYLED.sub(_restyled, html)
    for stand_in, text in _STAND_INS.items():
        if stand_in in html:
            html = html.replace(stand_in, text)
    return html


def _restyled(tag: re.Match[bytes]) -> bytes:
    heading, language, table, cell, side = tag.groups()
    if heading:
        return b"<%b4>" % heading
    if table:
        return _TABLE_TAGS[table]
    if cell:
        return b'<%b class="bb-%b">' % (cell, side)  # The content policy forbids `style`.
    return b'<pre><span class="bb-language">%b</span><code>' % language
