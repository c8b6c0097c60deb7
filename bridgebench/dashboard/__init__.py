"""The local control room: start a run, watch it, and browse what the audit accepted."""
