"""The schemas of a task's two halves (upstream's) and of `arena.yaml` (ours)."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from bridgebench.arena.records import check_length
from bridgebench.files.typed import Settings, Typed, read_yaml

TEMPLATES = Path(__file__).with_name("templates")


def _up_to(most: int) -> Any:
    def check(text: str) -> str:
        check_length("it", text, most)
        return text

    return AfterValidator(check)


Text = Annotated[str, Field(min_length=1)]
TaskId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{2,79}$")]
Version = Annotated[str, Field(pattern=r"^[0-9]+\.[0-9]+\.[0-9]+$")]


class Artifact(Typed):
    """One piece of evidence."""

    id: Annotated[str, _up_to(80)]
    type: Literal["code", "log", "config", "spec", "diff", "table", "note"]
    label: Annotated[str, _up_to(160)]
    content: Annotated[str, _up_to(40_000)]


class Task(Typed):
    """A task's public half."""

    id: TaskId
    version: Version
    category: Text
    cluster: Annotated[str, _up_to(60)]
    difficulty: Literal["hard", "expert"]
    title: Annotated[str, _up_to(180)]
    summary: Annotated[str, _up_to(500)]
    prompt: Annotated[str, _up_to(10_000)]
    tags: list[Annotated[str, _up_to(60)]] = Field(default_factory=list)
    artifacts: Annotated[list[Artifact], Field(min_length=1, max_length=20)]


class Rubric(Typed):
    """What judges look for."""

    correctness: Text
    evidence_grounding: Text
    constraint_handling: Text
    completeness: Text


class Deliverable(Typed):
    """The expected answer to one numbered question."""

    id: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,63}$")]
    classification: Literal[
        "determinable", "underdetermined", "supported", "unsupported", "conflicting",
        "real-vulnerability", "false-positive", "mitigated", "benign", "legitimate", "nonsense",
        "behavior-preserving", "changes-behavior", "meets-goal", "fails-goal",
    ]  # fmt: skip
    expected_answer: Annotated[str, _up_to(4000)]
    evidence_artifact_ids: Annotated[list[Text], Field(min_length=1, max_length=10)]
    disqualifiers: list[Annotated[str, _up_to(500)]] = Field(default_factory=list)
    weight: Annotated[float, Field(gt=0, le=10)] = 1


class Reference(Typed):
    """A task's private half, which only judges see."""

    id: TaskId
    version: Version
    expected_resolution: Annotated[str, _up_to(10_000)]
    required_evidence: Annotated[list[Text], Field(min_length=1)]
    disqualifying_errors: list[Text] = Field(default_factory=list)
    rubric: Rubric
    deliverables: Annotated[list[Deliverable], Field(min_length=1, max_length=20)] | None = None


class Prompts(Settings):
    """What an arena tells its competitors, and what it tells its judges to value."""

    competitor: Text
    judge: Text


class Arena(Settings):
    """`tasks/<arena>/arena.yaml`."""

    title: Text | None = None
    summary: str = ""
    clusters: Annotated[list[Text], Field(min_length=1)]
    balanced: bool = False
    """Whether every cluster must hold equally many tasks."""
    prompts: Prompts
    retired: list[TaskId] = Field(default_factory=list)


def plain_arena(clusters: Iterable[str]) -> Arena:
    """The arena of a pack that has no `arena.yaml`: its tasks' clusters, and the prompts that a new arena gets."""
    return _template_arena().model_copy(update={"title": None, "clusters": sorted(set(clusters))})


@cache
def _template_arena() -> Arena:
    return read_yaml(TEMPLATES / "arena.yaml", Arena)
