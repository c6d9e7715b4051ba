"""What a list's address and title say about which articles are its own."""

import re
from collections.abc import Collection

from crawler.urls import without_scheme

_INDEX = re.compile(r"(?<=/)(index|default|list)([_-]\d{1,3})?\.\w+$|(?<=/)page/\d+/?$|\?p(age)?=\d+$")


def _place(url: str) -> str:
    """The host and path of an address, ending in a slash if it stands for a folder."""
    place = _INDEX.sub("", without_scheme(url).removeprefix("www."))
    return place if re.search(r"[.?]|^$", place.rpartition("/")[2]) else f"{place}/"


class Scope:
    def __init__(self, url: str, title: str, articles: Collection[str]) -> None:
        self._place, self._title = _place(url), re.sub(r"[\W\d]", "", title)
        self._prefix = self._find_prefix(list(map(_place, articles)), url)

    def _find_prefix(self, places: list[str], url: str) -> str | None:
        """The list's folder, or the nearest one above it, under which a fair share of the articles are kept."""
        folder = self._place.partition("?")[0].rpartition("/")[0]
        while folder:
            inside = sum(place.startswith(f"{folder}/") for place in places)
            if inside >= max(min(3, len(places)), len(places) / 10):
                # A whole host says something only if it is the channel's, as sports.example.com is.
                telling = "/" in folder or (inside < len(places) and "//www." not in url and folder.count(".") > 1)
                return f"{folder}/" if telling else None
            folder = folder.rpartition("/")[0]
        return None

    def share_inside(self, urls: Collection[str]) -> float | None:
        """None where the site's addresses do not tell channels apart."""
        prefix = self._prefix
        return sum(_place(url).startswith(prefix) for url in urls) / len(urls) if prefix else None

    def vouches_for(self, urls: Collection[str]) -> bool:
        """Whether the articles are kept under the list's own address, not merely near it."""
        return self._prefix == self._place and (self.share_inside(urls) or 0) >= 0.8

    def covers_section(self, url: str) -> bool:
        """Whether a list page is this one or a part of it."""
        return _place(url).startswith(self._place) if self._place.endswith("/") else _place(url) == self._place

    def is_own_name(self, heading: str) -> bool:
        return heading in self._title
