"""Work on pages' contents. Other processes do it, so that it uses every core and a page that crashes fails alone."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from classify.parallel.cores import worker_count
from classify.parallel.pool import Pool
from classify.parallel.worker import Outcome, outcome_of
from classify.parsing.formats import DOCUMENT_FORMATS, FILE_FORMATS
from crawler.articles import Fetched, Part, read_part
from crawler.items import ArticleItem, Prepare

type Task = Callable[[], Any]
BATCH_SIZE = 24
#: A judgement: a further worker is worth its memory once so many tasks wait for each of the present ones.
BACKLOG = 8


class Parsers:
    def __init__(self, prepare: Prepare | None) -> None:
        self._prepare = prepare
        self._cores = worker_count()
        self._pool = Pool(self._cores)
        self._file_readers = asyncio.Semaphore(self._cores)
        self._waiting: deque[tuple[Task, asyncio.Future[Any]]] = deque()
        self._batches_out = 0
        self._most_batches_out = 1

    def close(self) -> None:
        self._waiting.clear()
        self._pool.close()

    async def read_files[Result](self, reader: Callable[..., Result], *arguments: Any) -> Result:
        """Call a function that reads files. It may take seconds, so it runs in a thread."""
        async with self._file_readers:
            return await asyncio.to_thread(reader, *arguments)

    async def parse(self, page: Fetched) -> Part:
        if page.original.format in DOCUMENT_FORMATS:
            return await self.read_files(read_part, page)
        return await self.run(partial(_read_and_prepare, page, self._prepare))

    async def prepare(self, item: ArticleItem) -> None:
        """Set `item.prepared`, unless that was done with the parsing."""
        if not self._prepare or not item.document or item.prepared:
            return
        task = partial(self._prepare, item.document, item.originals)
        has_files = any(original.format in FILE_FORMATS for original in item.originals)
        item.prepared = await (self.read_files(task) if has_files else self.run(task))

    async def run[Result](self, task: Callable[[], Result]) -> Result:
        """The task and its result must be picklable. Raises `ChildProcessError` if it ends its worker twice."""
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((task, answer))
        self._send_batch()
        try:
            return await answer
        except ChildProcessError:  # any task of the batch may have been the cause, or none
            return await asyncio.wrap_future(self._pool.submit(task))

    def _send_batch(self) -> None:
        # Up to one more than there are cores, so that the first worker to finish has its next batch at hand.
        if len(self._waiting) >= BACKLOG * self._most_batches_out and self._most_batches_out <= self._cores:
            self._most_batches_out += 1
        if not self._waiting or self._batches_out == self._most_batches_out:
            return
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), BATCH_SIZE))]
        self._batches_out += 1
        outcomes = asyncio.wrap_future(self._pool.submit(partial(_run_tasks, [task for task, _ in batch])))
        outcomes.add_done_callback(partial(self._answer, [answer for _, answer in batch]))

    def _answer(self, answers: list[asyncio.Future[Any]], outcomes: asyncio.Future[list[Outcome]]) -> None:
        self._batches_out -= 1
        if outcomes.cancelled():
            return
        failure = outcomes.exception()
        for position, answer in enumerate(answers):
            if answer.cancelled():
                continue
            result, error = (None, failure) if failure else outcomes.result()[position]
            if error:
                answer.set_exception(error)
            else:
                answer.set_result(result)
        self._send_batch()


def _read_and_prepare(page: Fetched, prepare: Prepare | None) -> Part:
    """Most articles are one page, and so they go to a worker only once."""
    part = read_part(page)
    if prepare and part.is_whole:
        part.prepared = prepare(part.document, [page.original])
    return part


def _run_tasks(tasks: list[Task]) -> list[Outcome]:
    return [outcome_of(task) for task in tasks]
