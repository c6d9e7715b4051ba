"""How a model did on pages that it did not train on."""

from dataclasses import dataclass

from classify.errors import Message
from classify.evaluation import CoveragePoint, Scores


@dataclass(frozen=True, slots=True)
class HeldOutPage:
    id: str
    truth: str
    same_site: str
    other_sites: str | None
    svdd: str | None
    confidence: float
    known: float
    accepted: bool


@dataclass(frozen=True, slots=True)
class Assessment:
    held_out: list[HeldOutPage]
    scores: dict[str, Scores]
    coverage: list[CoveragePoint]
    remarks: list[Message]
