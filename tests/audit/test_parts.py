from hypothesis import given
from hypothesis import strategies as st

from bridgebench.journal import parts
from bridgebench.journal.writer import MAX_LINE_BYTES


@given(st.lists(st.integers(1, 40_000) | st.integers(1, MAX_LINE_BYTES), max_size=200), st.integers(0, 200))
def test_parts_cover_the_journal_and_only_the_last_changes_as_it_grows(lengths, earlier):
    leaves = [number.to_bytes(32) for number in range(len(lengths))]
    now, before = (parts.split_into_parts(leaves[:size], lengths[:size]) for size in (None, earlier))
    assert sum(part.length for part in now) == sum(lengths) + len(lengths)
    assert now[: max(0, len(before) - 1)] == before[:-1]
    assert parts.parse_tree(parts.format_tree(now)) == now
