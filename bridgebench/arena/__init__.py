"""The rules of the arena. The runner and the audit call the same functions."""
