"""Keeps judges from learning who wrote an answer. docs/blinding.md gives the rules."""

from bridgebench.arena.blinding.redact import PLACEHOLDER, Blinder, addresses_judges

__all__ = ["PLACEHOLDER", "Blinder", "addresses_judges"]
