"""Values as the pages word them. Each function is a template filter of the same name, and gives plain text."""

from typing import Any

from bridgebench.stats.wording import cost_text, latency_text

_MONTHS = dict(enumerate(("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"), 1))
_FLAGS = {
    "addresses-judges": "The answer speaks to the judges, who are told to ignore that.",
    "names-removed": "A model's name was removed before the judges read this.",
    "cut-for-judges": "The judges saw only the start of this long answer.",
    "prompt-truncated": "The server seems to have shortened the prompt.",
    "repeated-id": "The gateway gave this call the id of an earlier one.",
    "retried-verdict": "Its first reply was no valid verdict.",
    "scrubbed": "A quotation from the hidden reference was removed.",
    "cache-hit": "The gateway served this from its cache.",
    "other-model": "The gateway says that another model answered.",
}


def number(value: float) -> str:
    """`12,000`."""
    return f"{value:,.0f}"


def signed(change: float) -> str:
    """`+16.0`, or `±0`."""
    return f"{change:+.1f}".replace("-", "\N{MINUS SIGN}") if change else "±0"


def sentence(text: str) -> str:
    """With a capital first letter."""
    return text[:1].upper() + text[1:]


def label(name: str) -> str:
    """`false-premise` as `False premise`."""
    return sentence(name.replace("-", " ").replace("_", " "))


def day(timestamp: str) -> str:
    """`2 Jan 2027`, whatever the machine's language."""
    return f"{int(timestamp[8:10])} {_MONTHS.get(int(timestamp[5:7]))} {timestamp[:4]}"


def moment(timestamp: str) -> str:
    """`2 Jan 2027, 18:05 UTC`."""
    return f"{day(timestamp)}, {timestamp[11:16]} UTC"


def usage(call: dict[str, Any]) -> str:
    """The tokens and time of a response or a completion, as a line stores it."""
    if "error" in call:
        return f"Failed after {latency_text(call['latencyMs'])}"
    thinking = f" ({call['reasoningTokens']:,.0f} reasoning)" if call.get("reasoningTokens") else ""
    tokens = f"{call['inputTokens']:,.0f} tokens in, {call['outputTokens']:,.0f} out{thinking}"
    return f"{tokens} · {latency_text(call['latencyMs'])} · {cost_text(call['costUsd'])}"


def remarks(note: dict[str, Any]) -> list[str]:
    """What a reader should weigh about a call, from its note under a line's `bb`."""
    said = [_FLAGS.get(flag, f"Flagged: {flag}.") for flag in note.get("flags", ())]
    if note.get("costEstimated"):
        said.append("The cost is an estimate.")
    if wasted := note.get("failedAttemptsCostUsd"):
        said.append(f"Failed attempts cost another {cost_text(wasted)}.")
    if stages := note.get("pipeline"):
        said.append(f"The gateway applied: {', '.join(stages)}.")
    return said


FILTERS = {one.__name__: one for one in (number, signed, sentence, label, day, moment, usage, remarks)}
