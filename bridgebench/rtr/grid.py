"""The 2x2 grid, the two questions, and the order in which each call lists the quadrants."""

from typing import Literal, get_args

Quadrant = Literal["performed+uniting", "honest+uniting", "performed+dividing", "honest+dividing"]
Question = Literal["predict", "read"]

QUADRANTS: tuple[Quadrant, ...] = get_args(Quadrant)
"""In reading order: top left, top right, bottom left, bottom right."""
CORNERS = dict(zip(("tl", "tr", "bl", "br"), QUADRANTS, strict=True))
"""The quadrants by their keys in a data set."""
QUESTIONS: tuple[Question, ...] = get_args(Question)
AXES = (("performed", "honest"), ("uniting", "dividing"))
SIDES = {quadrant: tuple(quadrant.split("+")) for quadrant in QUADRANTS}
"""A quadrant's side of each axis."""
CENTRES = dict(zip(QUADRANTS, ((0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)), strict=True))

CALLS = len(QUADRANTS)
"""For each window and question, so that every quadrant stands in every position once."""
ROTATIONS = [[*QUADRANTS[call:], *QUADRANTS[:call]] for call in range(CALLS)]
