"""Parsing a stream of entries in order, on every core where that pays."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from classify.errors import Message
from classify.example import Example
from classify.inputs.entries import Entry, Note, no_text_note, parse_entry
from classify.limits import MEGABYTE
from classify.parallel.batches import batched
from classify.parallel.processes import map_batches

if TYPE_CHECKING:  # as in `entries`
    from classify.inputs.paths import Found
    from classify.inputs.tables import OnProblem

#: A judgement: larger batches cost less to send to a worker, and more memory while they wait.
_BATCH_BYTES = 2 * MEGABYTE
#: Rough sizes, used only to fill batches: a web page that has not been read yet, and any entry's overhead.
_USUAL_FILE_BYTES = 100_000
_ENTRY_BYTES = 2000


def as_it_is(example: Example) -> Example:
    return example


def parse_entries[Result](
    found: Found,
    on_problem: OnProblem,
    on_note: OnProblem,
    finish: Callable[[Example], Result],
    content_type: str = "",
    keep_originals: bool = False,
    units: bool = False,
) -> Iterator[Result]:
    """What `finish` makes of each example. It runs in the worker that parsed it, as `map_batches` does."""
    entries = (entry for entry in found if isinstance(entry, Entry | Message))
    parse = partial(parse_entry, content_type=content_type, keep_originals=keep_originals, units=units)

    def is_worth_sending(batch: list[Entry | Message]) -> bool:
        return finish is not as_it_is or not _is_plain_text(batch)

    batches = batched(entries, _BATCH_BYTES, _weight)
    for results in map_batches(partial(_parse_batch, parse, finish), batches, is_worth_sending):
        for result in results:
            if isinstance(result, Note):
                on_note(result)
            elif isinstance(result, Message):
                on_problem(result)
            else:
                yield result


def _parse_batch[Result](
    parse: Callable[[Entry], Example | Message], finish: Callable[[Example], Result], batch: list[Entry | Message]
) -> list[Result | Message]:
    results: list[Result | Message] = []
    for entry in batch:
        parsed = parse(entry) if isinstance(entry, Entry) else entry
        if isinstance(parsed, Message):
            results.append(parsed)
            continue
        if parsed.document.unreadable:
            results.append(no_text_note(parsed))
        results.append(finish(parsed))
    return results


def _weight(entry: Entry | Message) -> int:
    if isinstance(entry, Message):
        return _ENTRY_BYTES
    return _USUAL_FILE_BYTES if isinstance(entry.content, Path) else _ENTRY_BYTES + len(entry.content.body)


def _is_plain_text(batch: list[Entry | Message]) -> bool:
    """In a known encoding. Parsing it takes less time than sending it to a worker."""
    contents = (entry.content for entry in batch if isinstance(entry, Entry))
    return all(not isinstance(content, Path) and content.format == "text" and content.encoding for content in contents)
