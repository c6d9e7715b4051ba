"""Timing requests to a running site, over one kept-alive connection."""

import statistics
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPConnection

from benchmarks.harness import Command, background


class Client:
    def __init__(self, port: int, headers: Mapping[str, str] | None = None) -> None:
        self.headers = dict(headers or {})
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def seconds(self, path: str, body: bytes | None = None) -> float:
        """Raises unless the answer is 200."""
        started = time.perf_counter()
        self._connection.request(
            "POST" if body else "GET", path, body, {"Content-Type": "application/json"} | self.headers
        )
        response = self._connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}: {content[:200]!r}")
        return time.perf_counter() - started


@contextmanager
def serving(command: Command, settings: Mapping[str, object] | None = None) -> Iterator[int]:
    """Yields the port."""
    with background(command, r"running at http://127.0.0.1:(\d+)", settings) as found:
        yield int(found[1])


def percentile_95(seconds: Iterable[float]) -> float:
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]
