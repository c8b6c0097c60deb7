"""The audit: replays a journal by the rules that the runner uses, and reports all that departs from them.

1. Seal: the lines are exactly those that the key signed.                    seal.py
2. Format: every line is strict JSON of a known era's schema.                scan.py, match_rules.py
3. Manifests: each run's manifest has its hash, and its lines agree.         manifests.py, runs.py
4. Schedule: ids, indexes, pairings and times follow from the manifest.      arena_replay.py, runs.py, pairings.py
5. Panels: judges, seats, verdicts and tallies follow from the raw replies.  vote_rules.py, runs.py
6. Outcomes: winners, costs and reused answers follow from the responses.    match_rules.py, reuse.py
7. Ratings: Elo follows from the outcomes.                                   ratings.py
8. Tasks: tasks and references have the hashes that were played.             tasks.py
9. Site: parts, leaderboards and history agree with all of the above.        site.py, ratings.py, memory.py

RTR's journal has checks 2 to 8 of its own, in rtr_lines.py and rtr_replay.py.
"""

from bridgebench.audit.findings import Finding
from bridgebench.audit.journal import accepted, audit_journal
from bridgebench.audit.result import JournalAudit, UnfinishedRun

__all__ = ["Finding", "JournalAudit", "UnfinishedRun", "accepted", "audit_journal"]
