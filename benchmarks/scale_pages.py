"""Timing the site's pages on an archive of generated articles. Each figure is a 95th percentile, in seconds."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlencode

import orjson

from benchmarks.client import Client, percentile_95, serving
from benchmarks.harness import MENLEI, Command, measure, module
from classify.text.words import cut, is_content_word

type Settings = Mapping[str, object]
QUERIES = 200
SCAN = "An `icontains` scan, with no page"
#: A scan takes about as long for any query, so a few of them do.
SCANNED_QUERIES = 6
#: How often a page with one address is fetched, and how many answers are given in review.
REPEATS = 30
_SIGN_IN = (
    "from django.test import Client; client = Client(); "
    "client.force_login(User.objects.get_or_create(username='timer', role='administrator')[0]);"
    "print(client.cookies['sessionid'].value)"
)
_WAITING = f"print(*Page.objects.awaiting_review().values_list('pk', flat=True)[:{REPEATS}])"
#: Django accepts any 32 letters, if the cookie and the header agree.
_CSRF_TOKEN = "a" * 32


def queries(sentences: dict[str, list[str]]) -> list[str]:
    """Words as often as the text has them, so many are common: single ones, pairs, and runs of two."""
    chance, found = random.Random(0), list[str]()
    while len(found) < QUERIES:
        words = [word for word in cut(chance.choice(chance.choice(list(sentences.values())))) if word.isalpha()]
        if len(content := list(filter(is_content_word, words))) > 3:
            start = chance.randrange(len(words) - 1)
            word, pair, run = chance.choice(content), chance.sample(content, 2), words[start : start + 2]
            found.append(chance.choice([word, word, " ".join(pair), "".join(run)]))
    return found


def _shell(menlei: Command, settings: Settings, code: str) -> str:
    return measure([*menlei, "shell", "-v0", "-c", code], settings).output.strip()


@contextmanager
def _signed_in(menlei: Command, settings: Settings) -> Iterator[Client]:
    cookie = f"sessionid={_shell(menlei, settings, _SIGN_IN)}; csrftoken={_CSRF_TOKEN}"
    with serving([*menlei, "service", "web", "--port", 0], settings) as port:
        yield Client(port, {"Cookie": cookie, "X-CSRFToken": _CSRF_TOKEN})


def _fetch(client: Client, pages: Mapping[str, list[str]]) -> dict[str, float]:
    for paths in pages.values():
        client.seconds(paths[0])
    return {name: percentile_95(map(client.seconds, paths)) for name, paths in pages.items()}


def time_lists(menlei: Command, settings: Settings, words: list[str], categories: int) -> dict[str, float]:
    """The search and category pages, which every release has."""
    by_date = {"sort": "date", "category": 1}
    pages = {
        "Search, by relevance": [f"/search/?{urlencode({'q': word})}" for word in words],
        "Search, by date, in a category": [f"/search/?{urlencode({'q': word} | by_date)}" for word in words],
        "Category": [f"/categories/{n}/?page={page}" for n in range(1, categories + 1) for page in range(1, 6)],
    }
    with _signed_in(menlei, settings) as client:
        return _fetch(client, pages)


def time_other_pages(settings: Settings) -> dict[str, float]:
    days = [f"2025-11-{day:02}" for day in range(1, 21)]
    pages = {
        "Article": [f"/pages/{number}/" for number in range(1, 400, 10)],
        "Home": ["/"] * REPEATS,
        "Category tree": ["/admin/categories/"] * REPEATS,
        "Dashboard": ["/dashboard/"] * REPEATS,
        "A day's briefing": [f"/briefing/?since={day}&until={day}" for day in days],
        "Review": ["/review/"] * REPEATS,
    }
    waiting = _shell(MENLEI, settings, _WAITING).split()
    with _signed_in(MENLEI, settings) as client:
        return _fetch(client, pages) | {"An answer in review": _time_answers(client, waiting)}


def _time_answers(client: Client, page_ids: list[str]) -> float:
    """Each is undone, so that a kept archive stays as it was."""
    client.headers |= {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}
    seconds = []
    for page_id in page_ids:
        seconds.append(client.seconds("/review/decide/", f"category=1&page={page_id}".encode()))
        client.seconds("/review/undo/", b"undo")
    return percentile_95(seconds)


def time_peers(settings: Settings, words: list[str]) -> dict[str, float]:
    """A count and the first results, with no web page around them."""
    engines = orjson.loads(measure([*module("benchmarks.peers.engines"), *words], settings).output)
    scans = measure([*module("benchmarks.peers.scan"), *words[:SCANNED_QUERIES]], settings).output.split()
    times = engines | {SCAN: map(float, scans)}
    return {name: percentile_95(seconds) for name, seconds in times.items()}
