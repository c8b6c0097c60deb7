"""Renders what a model wrote as HTML that can do nothing and has lost nothing.

The parser never sees the characters that begin raw HTML, links, images and entities: control characters stand in for
them, and are turned back into text afterwards. So the only tags that can come out are the parser's own, for
paragraphs, emphasis, lists, quotes, tables and code, and an address stays visible text. The same device protects
what Markdown would swallow, such as the stars of `2*3*4` and the backslashes of LaTeX.
"""

import re
from itertools import pairwise

import pyromark
from markupsafe import Markup, escape

MAX_CHARACTERS = 500_000
"""A longer text is cut here, which keeps its page within what hosts accept."""

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)

_UNPRINTABLE = bytes([*range(9), 11, 12, *range(14, 32), 127])
_HIDE_ALWAYS = bytes.maketrans(b"<&[" + _UNPRINTABLE, b"\1\2\3" + b"\4" * len(_UNPRINTABLE))
_HIDE = bytes.maketrans(b"*_\\", b"\5\6\7")
_HIDE_SPACE = bytes.maketrans(b" \t", b"\x11\x12")
_REVEAL = bytes.maketrans(b"\3\5\6\7\x10\x11\x12", b"[*_\\| \t")
_REPLACEMENTS = [(b"\1", b"&lt;"), (b"\2", b"&amp;"), (b"\4", "\N{REPLACEMENT CHARACTER}".encode())]

# Each pattern starts with a literal, which lets the search skip ahead, and only runs if its clue is in the text.
_LITERAL = [
    (b"\\", re.compile(rb"\\\\|\\(?![*_`|#])")),
    (b"*", re.compile(rb"\*(?<=[0-9A-Za-z)\]}]\*)\*?(?=[0-9A-Za-z(\3\7])")),
    (b"_", re.compile(rb"_(?:_+|(?=\{)|(?<=[})\]]_))")),
]
_FENCE_LABEL = re.compile(rb"((?:```|~~~)[`~]*+[ \t]*+)([^\r\n]*+)")
_TABLE_RULE = re.compile(rb"[ \t>]*+(?=[^|]*+\|)[|:\s]*+-[-|:\s]*+")
_CELL_EDGE = re.compile(rb"(?<!\\)\|")
_CODE_SPAN = re.compile(rb"`[^`]*+`")
_BULLET = r"[-*+•]\s|[0-9]++[.)]\s"
_UNFENCED_CODE = re.compile(rf"^(?!{_BULLET}|\*\*)\S.*[:{{>]\r?\n(?: {{2}}|\t)[ \t]*+(?!{_BULLET})\S", re.M)
_ITEM = {"Start": "Item"}
_ITEM_NUMBER = re.compile(rb"\n[ \t>]*+([0-9]{1,9})[.)]\s")
_DIGITS = re.compile(rb"\s*+([0-9]+)")
_LABELLED_CODE = re.compile(rb'<pre><code class="language-([^"]*)">')
_HEADING = re.compile(rb"h[1-3]>")


def render_markdown(text: str) -> Markup:
    """Block-level HTML for an untrusted text."""
    if len(text) > MAX_CHARACTERS:
        notice = f"<p><em>The page stops at {MAX_CHARACTERS:,} characters. The journal has the rest.</em></p>"
        return render_markdown(text[:MAX_CHARACTERS]) + Markup(notice)
    if "```" not in text and "~~~" not in text and _UNFENCED_CODE.search(text):
        # As Markdown this code would lose its indentation, and its comments would become headings.
        return Markup('<pre class="bb-plain">\n%s</pre>') % escape(text.encode(errors="replace").decode())
    source = _hide(text.encode(errors="replace"))
    html = _PARSER.html(source.decode()).encode()
    if b"<ol" in html and not _numbered_in_order(source, html):
        html = _keep_numbers(source, html)
    return Markup(_reveal(html).decode())


def _hide(source: bytes) -> bytes:
    source = source.translate(_HIDE_ALWAYS)
    for clue, pattern in _LITERAL:
        if clue in source:
            source = pattern.sub(_hidden, source)
    if b"`" in source or b"~" in source:
        # The parser keeps only the first word after a fence.
        source = _FENCE_LABEL.sub(lambda fence: fence[1] + fence[2].translate(_HIDE_SPACE), source)
    if b"|" in source and b"-" in source:
        source = _keep_surplus_cells(source)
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


def _numbered_in_order(source: bytes, html: bytes) -> bool:
    """Whether every list starts at 1 and counts up by one, so that a browser shows the numbers that were written."""
    numbers = [int(number) for number in _ITEM_NUMBER.findall(b"\n" + source)]
    restarts = sum(number != before + 1 for before, number in pairwise([-1, *numbers]))
    return numbers.count(1) == restarts == html.count(b"<ol") == html.count(b"<ol>")


def _keep_numbers(source: bytes, html: bytes) -> bytes:
    """Markdown renumbers a list, which would hide that an answer skipped question 2."""
    starts = (span["start"] for event, span in _PARSER.events_with_range(source.decode()) if event == _ITEM)
    numbers = (_DIGITS.match(source, start) for start in starts)
    return re.sub(b"<li>", lambda _: b'<li value="%b">' % found[1] if (found := next(numbers)) else b"<li>", html)


def _reveal(html: bytes) -> bytes:
    # Every `<` and `>` here belongs to one of the parser's tags, so these patterns cannot match a model's text.
    html = _HEADING.sub(b"h4>", html)
    html = _LABELLED_CODE.sub(lambda code: b'<pre><span class="bb-language">%b</span><code>' % code[1], html)
    if b"<table>" in html:
        html = html.replace(b"<table>", b'<div class="bb-scroll" tabindex="0"><table class="bb-grid">')
        html = align_by_class(html.replace(b"</table>", b"</table></div>"))
    for stand_in, text in _REPLACEMENTS:
        html = html.replace(stand_in, text)
    return html.translate(_REVEAL)


def align_by_class(html: bytes) -> bytes:
    """Markdown tables align their cells with `style`, which the site's content policy forbids."""
    return re.sub(rb'<(t[hd]) style="text-align: (\w+);?">', rb'<\1 class="bb-\2">', html)
