"""What the matches support: standings, ratings with intervals, judge and task diagnostics, and triage."""
