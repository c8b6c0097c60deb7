"""What simulated models say. Competitors settle deliverables by their strength; judges count what was settled.

In RTR a model is handed the crowd's answers beside the request, never in it, and gives them as often as it is strong.
"""

import json
import math
import re
from collections.abc import Mapping
from random import Random
from typing import Any

from bridgebench.rtr.grid import QUADRANTS, Quadrant

Crowd = Mapping[str, Quadrant]
"""RTR's right answers, by word."""

STRENGTHS = {
    "sim/alder-max": 1260,
    "sim/birchwood-pro": 1150,
    "sim/cedarline-3": 1090,
    "sim/dogwood-large": 1010,
    "sim/elmstead-flash": 990,
    "sim/firgrove-70b": 910,
    "sim/ginkgo-mini": 850,
    "sim/hazelmere-nano": 740,
}
"""The true order that a ranking of simulated matches should find, on roughly the Elo scale."""

_SETTLED = "**Settled.**"
_GUESSES = (
    "**Unclear.** [{artifact}] could be read either way, so I would not commit to an answer.",
    "**Probably** the usual cause. I did not check this against [{artifact}].",
    "**A guess.** Systems of this kind tend to behave as their documentation says.",
)
_DELIVERABLE = re.compile(r"^(\d+)\. +(.*)", re.MULTILINE)
_ARTIFACT = re.compile(r"^### \[(.+?)\].*\n(`{3,})\n((?s:.*?))\n\2$", re.MULTILINE)
_QUOTED = re.compile(r'".*"')
_SEAT = re.compile(r"<<<BEGIN ([AB]) (\w+)>>>(.*?)<<<END \1 \2>>>", re.DOTALL)


def pretend(body: dict[str, Any], chance: Random, crowd: Crowd) -> str:
    """The text of a reply to a chat completion request."""
    message = body["messages"][-1]["content"]
    if crowd:
        options = body["response_format"]["json_schema"]["schema"]["properties"]["quadrant"]["enum"]
        return _reading(body["model"], message, options, crowd, chance)
    if "response_format" in body:
        return _verdict(message, chance)
    return _answer(STRENGTHS.get(body["model"], 1000), body["model"], message, chance)


def _answer(strength: float, model: str, task: str, chance: Random) -> str:
    question, _, evidence = task.partition("\n## Artifacts\n")
    artifacts = [(name, text.split("\n")) for name, _, text in _ARTIFACT.findall(evidence)] or [("task", [""])]
    knack = Random(f"{model}|{question}").gauss(0, 60)  # Each model is better at some tasks than at others.
    odds = math.exp((strength + knack + chance.gauss(0, 120) - 1000) / 220)
    parts = ["*A simulated answer: it quotes the task at random and solves nothing.*"]
    for number, text in _DELIVERABLE.findall(question) or [("1", "The task")]:
        name, lines = chance.choice(artifacts)
        start = chance.randrange(len(lines))
        quoted = "\n".join(lines[start : start + chance.randint(2, 5)])
        if chance.random() < odds / (1 + odds):
            finding = f"{_SETTLED} It follows from [{name}] at line {start + 1}, and the other artifacts agree."
        else:
            finding = chance.choice(_GUESSES).format(artifact=name)
        if chance.random() < 0.6:  # Right or wrong alike, so that length tells nothing.
            finding += f"\n\n````\n{quoted}\n````"
        parts.append(f"### {number}. {' '.join(text.split()[:8])}…\n\n{finding}")
    return "\n\n".join(parts)


def _verdict(message: str, chance: Random) -> str:
    settled = {seat: answer.count(_SETTLED) for seat, _, answer in _SEAT.findall(message)}
    lead = settled["A"] - settled["B"] + chance.gauss(0, 0.9)
    winner, loser = "AB" if lead > 0 else "BA"
    counts = f"Model A settles {settled['A']} deliverables from the evidence, and Model B settles {settled['B']}."
    reason = (
        "That decides it." if settled[winner] > settled[loser] else f"Model {winner}'s evidence bears more directly."
    )
    verdict = {
        "rationale": f"A simulated verdict. {counts} {reason}",
        "criteria": {
            "correctness": counts,
            "grounding": f"Model {winner}'s quotations fit its claims better.",
            "constraintHandling": "Neither answer breaks a stated constraint.",
            "completeness": "Both answers take every deliverable in order.",
        },
        "violations": [f"Model {loser} guesses where the artifacts decide."] if abs(lead) > 2.5 else [],
        "winner": f"MODEL_{winner}",
        "confidence": round(min(0.98, 1 / (1 + math.exp(-1.2 * abs(lead)))), 2),
    }
    return json.dumps(verdict)


def _reading(model: str, message: str, options: list[Quadrant], crowd: Crowd, chance: Random) -> str:
    word, skill = json.loads(_QUOTED.findall(message)[0]), (STRENGTHS.get(model, 1000) - 700) / 600
    own = Random(f"{model}|{word}|{'your own' in message}")
    # A word is about as hard for every model, so that the true order shows even in a small data set.
    difficulty = Random(word).random() + own.gauss(0, 0.08) + 0.06 * ("your own" in message)
    others = [quadrant for quadrant in QUADRANTS if quadrant != crowd[word]]
    trusting = [2 if quadrant.startswith("honest") else 1 for quadrant in others]
    belief = crowd[word] if difficulty < 0.28 + 0.36 * skill else own.choices(others, trusting)[0]
    luck = chance.random() / (1.5 - skill)
    if luck < 0.005:
        return "A simulated reply that names no quadrant."
    quadrant = options[0] if luck < 0.08 else chance.choice(options) if luck < 0.16 else belief
    confidence = min(0.95, max(0.3, 0.75 - 0.3 * difficulty + chance.gauss(0, 0.05)))
    return json.dumps({"quadrant": quadrant, "confidence": round(confidence, 2)})
