"""Which column has which role, by its heading."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from unicodedata import normalize

from classify.errors import InputError, Message

#: Each role with its column's position. Where a role has several, the best comes last.
type Roles = list[tuple[str, int]]
type OnNote = Callable[[Message], None]
#: A judgement: a longer cell is no heading, unless a remark in brackets makes it so long.
LONGEST_HEADING = 50


class Columns:
    """The columns that a reader wants: each one's name with its other spellings, the best first.

    The header is the row that names most of them, and at least one of `needed`. In the columns of `lists`, a JSON
    list stays one; elsewhere its strings are lines of text.
    """

    def __init__(
        self, spellings: Mapping[str, Iterable[str]], needed: Collection[str], lists: Collection[str] = ()
    ) -> None:
        self.needed = needed
        self.lists = lists
        self._ranked = [(normalised(word), name) for name, others in spellings.items() for word in (name, *others)]

    def find(self, header: Iterable[str]) -> Roles:
        """By the headings alone."""
        positions = self._positions(list(header))
        return [(name, positions[word]) for word, name in reversed(self._ranked) if word in positions]

    def _positions(self, header: list[str]) -> dict[str, int]:
        return {normalised(cell[:LONGEST_HEADING]): position for position, cell in reversed(list(enumerate(header)))}

    def header_score(self, cells: list[str], chosen: Collection[str] = ()) -> int:
        """How many known or `chosen` columns the cells name, or 0 without a needed or chosen one."""
        names = dict(self.find(cells))
        headings = {normalised(heading) for heading in chosen if heading and not heading.isdigit()}
        named = len(headings.intersection(self._positions(cells))) if headings else 0
        if len(names) + named == 1 and any(cell.rstrip().endswith("。") for cell in cells):
            return 0  # a row of data whose label happens to be a heading
        return len(names) + named if named or any(name in names for name in self.needed) else 0

    def roles(self, header: list[str], sample: list[list[str]], chosen: Mapping[str, str], on_note: OnNote) -> Roles:
        """From the headings and the user's choices. Raises `InputError` if the table cannot be read so."""
        roles = with_chosen(self.find(header), header, chosen)
        if not any(name in self.needed for name, _ in roles):
            raise InputError("it has no header row with one of the columns {names}", names=", ".join(self.needed))
        return roles


@lru_cache(maxsize=1024)
def normalised(heading: str) -> str:
    """The heading without letter case, spacing or a bracketed remark."""
    return "".join(filter(str.isalnum, normalize("NFKC", heading).partition("(")[0])).casefold()


def with_chosen(roles: Roles, header: list[str], chosen: Mapping[str, str]) -> Roles:
    positions = {role: _position(heading, header) for role, heading in chosen.items() if heading}
    kept = [(role, position) for role, position in roles if role not in chosen and position not in positions.values()]
    return kept + list(positions.items())


def _position(heading: str, header: list[str]) -> int:
    if heading in header:
        return header.index(heading)
    if heading.isdecimal() and len(heading) < 6 and 0 < int(heading) <= len(header):
        return int(heading) - 1
    plain = [normalised(cell[:LONGEST_HEADING]) for cell in header]
    if normalised(heading) and normalised(heading) in plain:
        return plain.index(normalised(heading))
    raise InputError("it has no column {name}; its columns are {names}", name=heading, names=listed(header))


def listed(names: Iterable[str]) -> str:
    """For a message, so the list is kept short."""
    shown = [" ".join(name[:LONGEST_HEADING].split()) for name in names]
    return ", ".join(shown if len(shown) <= 20 else [*shown[:20], "…"])
