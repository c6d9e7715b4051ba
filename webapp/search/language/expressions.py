"""A parsed query, as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Term:
    #: Normalized. A page has the term if it contains any of them.
    spellings: tuple[str, ...]
    in_title: bool = False
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class And:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Not:
    part: Expression


type Expression = Term | And | Or | Not


def holds(expression: Expression, searchable: str) -> bool:
    """Whether it is true of a page's `searchable_text`."""
    match expression:
        case Term(spellings, in_title):
            end = searchable.index("\n") if in_title else len(searchable)
            return any(searchable.find(spelling, 0, end) >= 0 for spelling in spellings)
        case And(parts):
            return all(holds(part, searchable) for part in parts)
        case Or(parts):
            return any(holds(part, searchable) for part in parts)
        case Not(part):
            return not holds(part, searchable)


def wanted_terms(expression: Expression, excluded: bool = False) -> Iterator[Term]:
    """The terms that count for a page, not against it."""
    match expression:
        case Term() if not excluded:
            yield expression
        case And(parts) | Or(parts):
            for part in parts:
                yield from wanted_terms(part, excluded)
        case Not(part):
            yield from wanted_terms(part, not excluded)
