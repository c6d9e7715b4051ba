"""How well a channel's own articles are told from the rest of its page, on real list pages. It requests nothing.

    python benchmarks/list_links.py DATA [--errors]

The portal keeps each channel on a host of its own, so a link's host tells its topic, and an article is a link whose
path holds a date or a document number. Links to hosts that serve every topic (blogs, video, general news) are not
scored. The second run gives every article an address that hides its channel, which leaves only the page's layout.
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from pathlib import Path

from classify.example import Original
from classify.parsing.html import build_tree
from classify.parsing.originals import decode
from crawler.lists.anchors import find_anchors
from crawler.lists.markup import read_markup
from crawler.plan import Plan
from crawler.urls import host_of

ARTICLE = re.compile(r"/doc-\w+|/detail-\w+|20\d\d-\d\d-\d\d/|/slide_\d+_\d+_\d+|/\d{6,}\.s?html")
ADDRESS = re.compile(r"""(?<=href=["'])\s*(?:https?:)?//[^"'\s]+""")


def topic_of(url: str, topics: dict[str, str]) -> str | None:
    """slide.sports.example.com is under sports.example.com."""
    host = host_of(url)
    return next((topic for name, topic in topics.items() if f".{host}".endswith(f".{name}")), None)


def disguise(markup: str, page_url: str) -> tuple[str, dict[str, str]]:
    """Move every article to one folder of the page's host. Also returns the real address of each."""
    real = {}

    def move(found: re.Match[str]) -> str:
        if not ARTICLE.search(url := "http://" + found[0].partition("//")[2]) or ".sina.com.cn/" not in url:
            return found[0]
        flat = f"http://{host_of(page_url)}/a/{hashlib.md5(url.encode()).hexdigest()[:16]}.html"
        real[flat] = url
        return flat

    return ADDRESS.sub(move, markup), real


def score(rows: list[dict[str, str]], folder: Path, disguised: bool, show_errors: bool) -> None:
    topics = {host_of(f"{row['url']}/"): row["label"] for row in rows}
    total: Counter[str] = Counter()
    precisions = []
    for row in rows:
        url = row["url"] if row["url"].count("/") > 2 else f"{row['url']}/"
        markup = decode(Original((folder / row["file"]).read_bytes()))
        markup, real = disguise(markup, url) if disguised else (markup, {})
        links = {anchor.url: anchor.text for anchor in find_anchors(build_tree(markup), url, "utf-8")}
        own = {link.url for link in read_markup(markup, url, "utf-8", Plan(url, channel=True)).links if link.own}
        counts: Counter[str] = Counter()
        for link, text in links.items():
            if (topic := topic_of(address := real.get(link, link), topics)) and ARTICLE.search(address):
                verdict = ("right" if topic == row["label"] else "wrong") + (" taken" if link in own else " left")
                counts[verdict] += 1
                if show_errors and verdict == "wrong taken":
                    print(f"  {url}\t{address}\t{text[:30]}")
        counts["unscored"] = len(own) - counts["right taken"] - counts["wrong taken"]
        if taken := counts["right taken"] + counts["wrong taken"]:
            precisions.append(counts["right taken"] / taken)
        total += counts
    right, wrong = total["right taken"], total["wrong taken"]
    everything = (right + total["right left"]) / (total.total() - total["unscored"])
    print(
        f"{'Layout alone' if disguised else 'As published'}: precision {right / (right + wrong):.4f} of {right + wrong} "
        f"links (mean of pages {sum(precisions) / len(precisions):.4f}), recall {right / (right + total['right left']):.3f}; "
        f"{wrong} of {wrong + total['wrong left']} other channels' links taken; {total['unscored']} not scored. "
        f"Taking every article: precision {everything:.4f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the unpacked evaluation data")
    parser.add_argument("--errors", action="store_true", help="print each link that was wrongly taken")
    arguments = parser.parse_args()
    folder = arguments.data / "portals"
    rows = [json.loads(line) for line in (folder / "lists.jsonl").read_text("utf-8").splitlines()]
    for disguised in (False, True):
        score(rows, folder, disguised, arguments.errors)


if __name__ == "__main__":
    main()
