"""Find the article among a page's boxes: the densest run of prose that follows the headline."""

from collections.abc import Iterator
from heapq import nlargest

from classify.parsing.html.boilerplate import ends_article, is_credit_or_toolbar, is_legal_notice
from classify.parsing.html.boxes import Box
from classify.parsing.html.prose import Prose, is_sentence

# These factors and the thresholds below were set on sample pages: see the package's docstring.
#: How much of a box's prose counts for its parent, unless it is only a paragraph or a wrapper.
_INHERITED = 0.5
#: How much of its prose counts when a box is named like boilerplate. Not 0, since names can mislead.
_BOILERPLATE = 0.15
#: Only the densest boxes are scored in full, to save time.
_CANDIDATES = 30
#: How many ancestors are searched for more of the article. More would reach the page's sidebars.
_LEVELS_TO_GROW = 4


def find_body(prose: Prose) -> list[int]:
    """The numbers of the article's lines, with its bylines and credits still among them."""
    core = _densest_box(prose)
    parts = sorted(_with_continuations(prose, core), key=lambda part: part.start)
    numbers = [number for part in parts for number in _content_lines(prose, part)]
    headline = prose.headline
    if headline is None or not prose.holds_headline(core):
        return numbers
    if prose.amount(core.start, headline) < prose.amount(headline + 1, core.end):
        # Most of the prose follows the headline, so what precedes it is navigation.
        return [number for number in numbers if number > headline]
    return numbers


def _densest_box(prose: Prose) -> Box:
    density = _densities(prose)
    best = prose.boxes[-1]
    best_score = 0.0
    for box in nlargest(_CANDIDATES, density, key=density.__getitem__):
        if density[box] <= best_score:  # a score never exceeds its density
            break
        score = density[box] * _article_likelihood(prose, box)
        if score > best_score:
            best = box
            best_score = score
    return best


def _densities(prose: Prose) -> dict[Box, float]:
    """Each box's own prose, plus a share of its children's."""
    density: dict[Box, float] = {}
    for line, worth in zip(prose.lines, prose.worth, strict=True):
        if worth:
            density[line.box] = density.get(line.box, 0) + worth
    for box in prose.boxes:  # children come before their parents
        own = density.get(box)
        parent = box.parent
        if not own or not parent:
            continue
        size = box.end - box.start
        if own > 20 and prose.is_boilerplate(box):
            own *= _BOILERPLATE
        elif box.tag != "p" and size < parent.end - parent.start and (size > 1 or (own > 20 and box.names)):
            own *= _INHERITED
        density[parent] = density.get(parent, 0) + own
    return density


def _article_likelihood(prose: Prose, box: Box) -> float:
    """From 0 to 1. It is highest for text without links that starts right under the headline."""
    factor = prose.purity(box.start, box.end)
    around: Box | None = box
    while around and not prose.is_boilerplate(around):
        around = around.parent
    if around or _is_legal_box(prose, box):
        factor *= _BOILERPLATE
    headline = prose.headline
    if headline is None:
        return factor
    if box.end <= headline + 1:  # wholly above the headline
        return factor * 0.2
    if box.start <= headline:  # around the headline: the more prose above it, the worse
        return factor * (0.8 - 0.6 * prose.amount(box.start, headline) / prose.amount(box.start, box.end))
    # Below the headline: a byline's 50 characters in between are free, and 400 more halve the factor.
    gap = prose.amount(headline + 1, box.start) + prose.links(headline + 1, box.start)
    return factor * max(0.2, 1 / (1 + max(0, gap - 50) / 400))


def _is_legal_box(prose: Prose, box: Box) -> bool:
    """A small box, much of whose prose is copyright notices or disclaimers."""
    if box.end - box.start > 10 or prose.amount(box.start, box.end) > 800:
        return False
    legal = sum(prose.worth[n] for n in range(box.start, box.end) if is_legal_notice(prose.lines[n].text))
    return legal > 0.4 * prose.amount(box.start, box.end)


def _with_continuations(prose: Prose, core: Box) -> Iterator[Box]:
    """The core with the neighbours that carry its text on: a lead, more sections, the part after an advertisement."""
    yield core
    box = core
    size = prose.amount(core.start, core.end)
    first = prose.headline + 1 if prose.headline is not None and prose.headline < core.end else 0
    for _ in range(_LEVELS_TO_GROW):
        while box.parent and (box.parent.start, box.parent.end) == (box.start, box.end):
            box = box.parent
        parent = box.parent
        if box.start < first or not parent:
            return
        for neighbour in _children(prose, parent, max(parent.start, first), box.start):
            if _continues(prose, neighbour, box, 30 if first else max(30, 0.3 * size)):
                yield neighbour
        for neighbour in _children(prose, parent, box.end, parent.end):
            if ends_article(prose.lines[neighbour.start].text):
                return
            if _continues(prose, neighbour, box, max(60, 0.4 * size)):
                yield neighbour
        box = parent


def _children(prose: Prose, parent: Box, start: int, end: int) -> Iterator[Box]:
    """The boxes that make up a stretch of `parent`. A line of its own gets a box of its own."""
    number = start
    while number < end:
        box = prose.lines[number].box
        if box is parent:
            box = Box(parent.node, "p", parent, number, number + 1)
        while box.parent and box.parent is not parent and box.parent.start >= start:
            box = box.parent
        if box.start >= start:
            yield box
        number = box.end if box.start >= start else number + 1


def _continues(prose: Prose, neighbour: Box, box: Box, enough: float) -> bool:
    """Whether `neighbour` holds more of the text in `box`. One of another kind needs `enough` prose."""
    amount = prose.amount(neighbour.start, neighbour.end)
    least_purity = 0.7 * amount / (amount + 1)  # 70% of the purity that it would have without links
    if not amount or prose.purity(neighbour.start, neighbour.end) < least_purity or prose.is_boilerplate(neighbour):
        return False
    if box.tag in ("p", "section") and neighbour.tag in ("p", "section", "h2", "h3", "h4", "table", "ol", "ul"):
        return True
    if amount < 15 or _is_legal_box(prose, neighbour):
        return False
    if neighbour.tag == box.tag and box.names and neighbour.names == box.names:
        return True
    if amount < enough:
        return False
    content = [n for n in _content_lines(prose, neighbour) if not is_credit_or_toolbar(prose.lines[n].text)]
    return sum(prose.worth[n] for n in content) > enough


def _content_lines(prose: Prose, part: Box) -> list[int]:
    """Its lines outside widgets and boilerplate. A box that holds most of the text is neither."""
    most = prose.amount(part.start, part.end) / 2
    dropped = {part: False}
    if part.end - part.start == 1:
        dropped[prose.lines[part.start].box] = False
    numbers = []
    for number in range(part.start, part.end):
        # Climb to the nearest box that is already decided, then decide those on the way back down.
        path = []
        box = prose.lines[number].box
        while box not in dropped and box.parent:
            path.append(box)
            box = box.parent
        is_dropped = dropped.get(box, False)
        for box in reversed(path):
            if not is_dropped and prose.amount(box.start, box.end) <= most:
                is_dropped = prose.is_boilerplate(box) or _is_widget(prose, box)
            dropped[box] = is_dropped
        if not is_dropped:
            numbers.append(number)
    return numbers


def _is_widget(prose: Prose, box: Box) -> bool:
    """Links with a few words about them: related articles, a product's card, a row of buttons."""
    links = prose.links(box.start, box.end)
    if not links or box.end - box.start < 2 or box.tag in ("p", "td", "tr", "table"):
        return False
    if box.end - box.start > 200:  # its children are tested instead
        return False
    sentences = [prose.worth[n] for n in range(box.start, box.end) if is_sentence(prose.lines[n])]
    has_table = any(line.box.tag == "td" for line in prose.lines[box.start : box.end])
    return (
        sum(sentences) < links
        and max(sentences, default=0) < 60
        and not (has_table and prose.purity(box.start, box.end) > 0.5)
    )
