"""Writes docs/commands.md from the program's own help: python -m tests.cli.reference"""

from pathlib import Path

import click

from bridgebench.cli import bb

REFERENCE = Path(__file__).parents[2] / "docs/commands.md"

_INTRODUCTION = """# Commands

This page is generated from `bb --help`. Results go to stdout and progress to stderr. Nothing prompts without a
terminal, and `NO_COLOR` turns styles off.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | A check failed, or publishing was refused |
| 2 | Bad usage, settings or input |
| 3 | A run stopped early and can be resumed |
| 130 | Interrupted |

For completion, put one of these lines in your shell's start-up file:

```text
eval "$(_BB_COMPLETE=bash_source bb)"
eval "$(_BB_COMPLETE=zsh_source bb)"
_BB_COMPLETE=fish_source bb | source
```
"""


def contexts(command=bb, name="bb", parent=None):
    context = click.Context(command, parent, name, **command.context_settings, terminal_width=110)
    yield context
    for child in command.list_commands(context) if isinstance(command, click.Group) else []:
        yield from contexts(command.get_command(context, child), child, context)


def every_command():
    return [(context.command_path, context.command) for context in contexts()]


def reference_page():
    sections = (f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n" for context in contexts())
    return "\n".join([_INTRODUCTION, *sections])


if __name__ == "__main__":
    REFERENCE.write_bytes(reference_page().encode())
