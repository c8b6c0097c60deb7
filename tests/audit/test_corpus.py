"""Upstream's conformance corpus: journals of every era, valid and tampered with."""

import json

import pytest

from bridgebench.audit import audit_journal


def cases(shared, valid):
    for folder in sorted((shared / "upstream/journals").iterdir()):
        expected = json.loads((folder / "expected.json").read_text("utf-8"))
        if expected["valid"] == valid:
            yield folder, expected


def test_valid_journals_give_upstreams_ratings(shared):
    for folder, expected in cases(shared, True):
        audit = audit_journal(folder)
        assert audit.errors == [], folder.name
        assert audit.ratings == pytest.approx(expected["ratings"], abs=1e-9, rel=0), folder.name
        assert (audit.points, audit.sealed) == (expected["points"], False), folder.name
        assert audit.simulated == (folder.name == "v06-builtin-mock"), folder.name
        assert len(audit.matches) == audit.size
        assert audit.category == expected["category"] or not audit.size, folder.name


def test_tampered_journals_fail_on_the_tampered_line_without_a_flood(shared):
    for folder, expected in cases(shared, False):
        errors = audit_journal(folder).errors
        assert errors and errors[0].line == expected["line"], (folder.name, errors)
        assert len(errors) <= 12, (folder.name, errors)
