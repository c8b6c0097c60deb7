import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridgebench.arena.verdict import MalformedVerdict, parse_verdict
from tests.support.gateway import verdict

GOOD = verdict()


@pytest.mark.parametrize("form", ["{}", "\ufeff {}\n", "```json\n{}\n```", "```JSON{}```", "```\n{}"])
def test_fences_and_white_space_make_no_difference(form):
    assert parse_verdict(form.format(GOOD)).to_json() == json.loads(GOOD)


@pytest.mark.parametrize(
    "reply",
    ["", f"Here it is: {GOOD}", "[" * 100_000, verdict("TIE"), GOOD.replace("0.8", "NaN"), verdict(rationale="")],
    ids=range(6),
)
def test_what_is_no_verdict_is_refused(reply):
    with pytest.raises(MalformedVerdict):
        parse_verdict(reply)


@given(st.integers(0, len(GOOD)), st.integers(0, 8), st.text(max_size=6))
def test_a_spliced_reply_is_refused_or_reads_back_as_it_is_stored(start, cut, patch):
    try:
        found = parse_verdict(GOOD[:start] + patch + GOOD[start + cut :])
    except MalformedVerdict:
        return
    assert parse_verdict(json.dumps(found.to_json())) == found
