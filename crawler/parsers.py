"""Parsing on the other cores, once pages come faster than this one can spare the time."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

from classify.parallel import start_workers, worker_count
from crawler.articles import Fetched, Part, read_part, read_parts

#: Workers are started once this many pages have come within a second.
BUSY_RATE = 40
BATCH_SIZE = 24


class Parsers(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._workers = self._room = worker_count() - 1
        self._submit: Callable[[Any, Any], Future[Any]] | None = None
        self._waiting: list[tuple[Fetched, asyncio.Future[Part]]] = []
        self._second = self._count = 0

    async def parse(self, page: Fetched) -> Part:
        if not self._submit and not self._start_if_busy():
            return read_part(page)
        answer: asyncio.Future[Part] = asyncio.get_running_loop().create_future()
        self._waiting.append((page, answer))
        self._send()
        return await answer

    def _start_if_busy(self) -> bool:
        second = int(time.monotonic())
        self._second, self._count = second, self._count + 1 if second == self._second else 1
        if self._workers and self._count >= BUSY_RATE:
            self._submit, self._room = start_workers(self._workers, self), 2 * self._workers
        return bool(self._submit)

    def _send(self) -> None:
        while self._submit and self._room and self._waiting:
            batch, self._waiting = self._waiting[:BATCH_SIZE], self._waiting[BATCH_SIZE:]
            self._room -= 1
            done = asyncio.wrap_future(self._submit(read_parts, [page for page, _ in batch]))
            done.add_done_callback(lambda done, batch=batch: self._deliver(done, batch))  # type: ignore[misc]

    def _deliver(self, done: asyncio.Future[list[Part]], batch: list[tuple[Fetched, asyncio.Future[Part]]]) -> None:
        if done.cancelled():
            return
        for position, (_, answer) in enumerate(batch):
            if answer.cancelled():
                continue
            if error := done.exception():
                answer.set_exception(error)
            else:
                answer.set_result(done.result()[position])
        self._room += 1
        self._send()
