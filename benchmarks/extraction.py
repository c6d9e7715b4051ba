"""Extraction beside trafilatura and Resiliparse: text, dates, articles against lists, and time.

python -m benchmarks.extraction DATA
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness import print_machine, print_table
from benchmarks.peers import stock
from classify.document import Document
from classify.example import Original
from classify.parsing.originals import decode, parse_original

_RUNS = 3
_TIMED_PAGES = 300


def parse(body: bytes) -> Document:
    return parse_original(Original(body))


def peer_text(extractor: str, body: bytes) -> str:
    """trafilatura misreads some GBK pages as bytes, and scores 0.1 better on text that is decoded for it."""
    return stock.extract(decode(Original(body)) if extractor == "trafilatura" else body, extractor)[1]


EXTRACTORS: dict[str, Callable[[bytes], str]] = {
    "Menlei": lambda body: parse(body).text,
    **{name: partial(peer_text, name) for name in stock.EXTRACTORS},
}


def four_grams(text: str) -> Counter[str]:
    letters = "".join(filter(str.isalnum, text))
    return Counter(letters[start : start + 4] for start in range(len(letters) - 3))


def text_f1(found: str, gold: str) -> float:
    ours, theirs = four_grams(found), four_grams(gold)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def is_gold_day(document: Document, gold: str) -> bool:
    """A gold date without digits says that the page has none."""
    day = document.published.timetuple()[:3] if document.published else ()
    return day == tuple(map(int, re.findall(r"\d+", gold)[:3]))


def milliseconds_a_page(bodies: Sequence[bytes]) -> dict[str, float]:
    """CPU time from bytes to text, the best of runs that take turns."""
    best = dict.fromkeys(EXTRACTORS, float("inf"))
    for _ in range(_RUNS):
        for name, extract in EXTRACTORS.items():
            started = time.process_time()
            for body in bodies:
                extract(body)
            best[name] = min(best[name], (time.process_time() - started) * 1000 / len(bodies))
    return best


def main(data: Path) -> None:
    print_machine()
    pages = [row | {"body": row["file"].read_bytes()} for row in stock.read_rows(data / "pages/pages.jsonl")]
    gold = [page for page in pages if page["kind"] == "article" and "gold_text" in page]
    sets = {
        name: [row["file"].read_bytes() for row in stock.read_rows(data / f"portals/{name}.jsonl")]
        for name in ("articles", "other_topics", "lists")
    }
    times = milliseconds_a_page(sets["articles"][:: len(sets["articles"]) // _TIMED_PAGES])
    print_table(
        f"Text of {len(gold)} gold articles, and time on portal pages",
        ["Extractor", "F1", "ms a page", "Against Menlei"],
        [
            [
                name,
                f"{mean(text_f1(extract(page['body']), page['gold_text']) for page in gold):.3f}",
                f"{times[name]:.1f}",
                f"{times[name] / times['Menlei']:.1f}×",
            ]
            for name, extract in EXTRACTORS.items()
        ],
    )
    checks = {
        "Gold dates": [is_gold_day(parse(page["body"]), page["gold_date"]) for page in gold if "gold_date" in page],
        **{
            f"Kind of portals/{name}": [(parse(body).kind == "other") == (name == "lists") for body in bodies]
            for name, bodies in sets.items()
        },
        "Kind of pages, without forums": [
            (parse(page["body"]).kind == "other") == (page["kind"] == "list")
            for page in pages
            if page["kind"] != "forum"
        ],
    }
    rows = [[name, f"{sum(right)} of {len(right)}", f"{mean(right):.1%}"] for name, right in checks.items()]
    print_table("Dates and kinds", ["Check", "Right", "Share"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    main(parser.parse_args().data)
