"""Writes and checks the files that users edit: tasks, the roster, and a new workspace."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
