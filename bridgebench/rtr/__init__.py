"""The rules of RTR-bench ("read the room"): data set, prompts, votes, records and scores. See docs/rtr.md."""
