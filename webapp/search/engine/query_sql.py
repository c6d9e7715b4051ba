"""A query for the database: the tokens that narrow the pages down, and the test of their text that decides."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from webapp.search.engine.lookup import TokenQuery
from webapp.search.engine.tokens import Tier, in_tier, is_one_token, term_tokens
from webapp.search.language.expressions import And, Expression, Not, Or, Term

type Sql = tuple[str, list[Any]]

_POSITION = {"sqlite": "instr", "postgresql": "strpos"}
_HAS_TEXT = {
    # Python finds a term in a page's bytes in a third of the time that `instr` takes. The app registers the function.
    "sqlite": "contains(CAST(entry.text AS BLOB), CAST(%s AS BLOB))",
    "postgresql": "strpos(entry.text, %s) > 0",
}


def joined(parts: list[Sql], operator: str) -> Sql:
    statement = operator.join(sql for sql, _ in parts) or "1 = 1"
    all_values = [value for _, values in parts for value in values]
    return f"({statement})", all_values


def _text_check(expression: Expression) -> Sql:
    """`holds`, in SQL."""
    position = _POSITION[connection.vendor]
    match expression:
        case Term(spellings, in_title=True):
            headline = f"substr(entry.text, 1, {position}(entry.text, %s))"
            return joined([(f"{position}({headline}, %s) > 0", ["\n", text]) for text in spellings], " OR ")
        case Term(spellings):
            return joined([(_HAS_TEXT[connection.vendor], [text]) for text in spellings], " OR ")
        case And(parts):
            return joined(list(map(_text_check, parts)), " AND ")
        case Or(parts):
            return joined(list(map(_text_check, parts)), " OR ")
        case Not(part):
            condition, values = _text_check(part)
            return f"(NOT {condition})", values


def text_conditions(parts: Sequence[Expression]) -> list[Sql]:
    if not parts:
        return []
    condition, values = _text_check(And(tuple(parts)))
    return [(f"(SELECT {condition} FROM search_entry entry WHERE entry.page_id = page.id)", values)]


def token_query(expression: Expression, tier: Tier | None) -> TokenQuery | None:
    """Tokens that every match has. None where there are none, as for an exclusion."""
    match expression:
        case Term(spellings, in_title):
            tier = Tier.HEADLINE if in_title else tier
            return "OR", [in_tier(term_tokens(text), tier) if tier else term_tokens(text) for text in spellings]
        case And(parts):
            narrowing = [query for query in (token_query(part, tier) for part in parts) if query is not None]
            return ("AND", narrowing) if narrowing else None
        case Or(parts):
            narrowing = [query for query in (token_query(part, tier) for part in parts) if query is not None]
            return ("OR", narrowing) if len(narrowing) == len(parts) else None
    return None


def is_exact(expression: Expression) -> bool:
    """Whether its tokens alone decide. Those of a tier never do, because they are hashed."""
    match expression:
        case Term(spellings, in_title):
            return not in_title and all(map(is_one_token, spellings))
        case And(parts) | Or(parts):
            return all(map(is_exact, parts))
    return False
