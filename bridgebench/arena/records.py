"""A journal line: upstream's match record in every era, and what we add under the key `bb`."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

Outcome = Literal["judged", "forfeit", "no-contest", "speed-decided"]
Agreement = Literal["unanimous", "split", "insufficient"]
VerdictLabel = Literal["MODEL_A", "MODEL_B", "TIE", "ABSTAIN"]

Name = Annotated[str, Field(min_length=1)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Amount = Annotated[float, Field(ge=0)]


def _whole(number: float) -> int:
    if number != int(number):
        raise ValueError("must be a whole number")
    return int(number)


# JSON has one kind of number, so 2.0 is a count too.
Count = Annotated[
    Annotated[int, Field(ge=0, le=2**53)] | Annotated[float, Field(ge=0), AfterValidator(_whole)],
    Field(union_mode="left_to_right"),
]


def utf16_length(text: str) -> int:
    """Length as the format counts it, which is as JavaScript does."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def check_length(name: str, text: str, most: int, least: int = 1) -> None:
    """Raise unless `text` has `least` to `most` UTF-16 units."""
    if len(text) < least or (len(text) * 2 > most and utf16_length(text) > most):
        raise ValueError(f"{name} must have {least} to {most} characters")


class Record(BaseModel):
    """Base of what is stored as JSON: exact types, camelCase keys, no unknown ones.

    Read one with `model_validate` and write one with `to_json`; build one from Python values with `of`.
    """

    model_config = ConfigDict(
        alias_generator=to_camel,
        serialize_by_alias=True,
        strict=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def of(cls, **fields: Any) -> Self:
        """Build a checked record from its fields' Python names. Optional fields given as None stay absent."""
        known = cls.model_fields
        present = {name: value for name, value in fields.items() if value is not None or known[name].is_required()}
        return cls.model_validate(present, by_name=True, by_alias=False)

    def to_json(self) -> Any:
        """Plain values, with only the keys that were given."""
        return self.model_dump(exclude_unset=True)


class TaskStamp(Record):
    """Which task was played, in which exact bytes."""

    id: Name
    version: Name
    category: Name | None = None
    cluster: Name
    public_hash: Name
    private_hash: Name | None


class Completion(Record):
    """A model's reply and what it cost."""

    generation_id: str
    content: str
    input_tokens: Amount
    output_tokens: Amount
    reasoning_tokens: Amount | None = None
    cost_usd: Amount
    latency_ms: Amount
    ttft_ms: Amount | None = None
    total_ms: Amount | None = None
    finish_reason: str
    attempts: Count | None = None


class Answer(Completion):
    """A competitor's reply."""

    model_id: Name
    success: Literal[True]


class Failure(Record):
    """A competitor's failure to reply."""

    model_id: Name
    success: Literal[False]
    error: str
    latency_ms: Amount
    attempts: Count | None = None
    # Upstream's earliest builds wrote these, empty, on a failure too.
    generation_id: Literal[""] | None = None
    content: Literal[""] | None = None
    finish_reason: str | None = None
    input_tokens: Amount | None = None
    output_tokens: Amount | None = None
    reasoning_tokens: Amount | None = None
    cost_usd: Amount | None = None


Response = Annotated[Answer | Failure, Field(discriminator="success")]


class Competitors(Record):
    """The two sides of a match."""

    model_a: Name
    model_b: Name
    response_a: Response
    response_b: Response


class Criteria(Record):
    """A judge's finding on each part of the rubric."""

    correctness: str
    grounding: str
    constraint_handling: str
    completeness: str


class DecisiveDifference(Record):
    """From v0.5: the one point on which a verdict turns."""

    deliverable_id: str
    winner_claim: str
    loser_error: str
    artifact_ids: Annotated[list[str], Field(max_length=10)]
    rubric_criterion: Literal["correctness", "grounding", "constraintHandling", "completeness"]

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        check_length("deliverableId", self.deliverable_id, 64)
        check_length("winnerClaim", self.winner_claim, 1000)
        check_length("loserError", self.loser_error, 1000)
        for artifact_id in self.artifact_ids:
            check_length("an artifact id", artifact_id, 128)
        return self


class Verdict(Record):
    """A judge's decision between the seats Model A and Model B."""

    winner: VerdictLabel
    confidence: Annotated[float, Field(ge=0, le=1)]
    rationale: str
    criteria: Criteria
    violations: Annotated[list[str], Field(max_length=20)]
    abstain_reason: Literal["reference-conflict", "insufficient-evidence", "task-defect"] | None = None
    decisive_difference: DecisiveDifference | None = None

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        check_length("rationale", self.rationale, 4000)
        for finding in vars(self.criteria).values():
            check_length("each of criteria", finding, 1000)
        for violation in self.violations:
            check_length("each of violations", violation, 500, least=0)
        return self


class Vote(Record):
    """One judge's part in a match. The identities say who sat in the seats that this judge saw."""

    judge_model_id: Name
    model_a_identity: Name
    model_b_identity: Name
    verdict: Verdict | None
    winner_model_id: Name | None
    completion: Completion | None
    error: str | None = None


class Panel(Record):
    """The votes and their tally."""

    winner_model_id: Name | None
    valid_votes: Count
    votes_by_model: dict[str, float]
    agreement: Agreement
    votes: list[Vote]
    tie_votes: Count | None = None
    adjudicated: bool | None = None


class SpeedSide(Record):
    """One side's timing in upstream's speed arena."""

    ttft_ms: Amount
    total_ms: Amount
    output_tokens: Amount
    tps: Amount


class SpeedMetrics(Record):
    """Both sides' timing in upstream's speed arena."""

    a: SpeedSide
    b: SpeedSide


class CallNote(Record):
    """What we know of one response or vote beyond upstream's fields."""

    provider: str | None = None
    """The provider that served the call, as the gateway reported it."""
    model: str | None = None
    """The model that answered, as the gateway reported it."""
    cost_estimated: bool = False
    """The gateway gave no cost for some attempt, so tokens and prices stood in."""
    failed_attempts_cost_usd: Amount = 0
    """Spent on attempts that gave no usable reply. It is not part of `matchCostUsd`."""
    reused_from: Name | None = None
    """The id of the earlier match that bought this answer."""
    origin_cost_usd: Amount | None = None
    """What a reused answer cost when it was bought."""
    pipeline: list[str] = Field(default_factory=list)
    """Gateway stages that acted on the request, such as a guardrail."""
    flags: list[str] = Field(default_factory=list)
    """Things for a reader to weigh; docs/formats.md lists them."""


class Notes(Record):
    """The `bb` key of a line. `votes` follows the order of the panel's votes."""

    response_a: CallNote
    response_b: CallNote
    votes: list[CallNote]


class Match(Record):
    """One line of an arena's journal."""

    methodology_version: Name
    run_id: Name
    run_manifest_hash: Sha256 | None = None
    match_id: Name
    schedule_index: Count
    seed: str
    timestamp: Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z$")]
    task: TaskStamp
    competitors: Competitors
    outcome: Outcome
    winner_model_id: Name | None
    panel: Panel | None
    speed_metrics: SpeedMetrics | None = None
    ranked: bool = True
    elo_before: dict[str, float]
    elo_after: dict[str, float]
    point_awarded: bool
    match_cost_usd: Amount
    bb: Notes | None = None
