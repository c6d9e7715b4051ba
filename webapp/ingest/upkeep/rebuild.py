"""Parsing and indexing every page again from its original, offline. Labels are not touched."""

from classify.errors import Message, message
from classify.limits import MEGABYTE
from classify.parallel.batches import batched
from classify.parallel.processes import map_batches
from webapp.core.database import id_batches, writing
from webapp.ingest.contents import replace_contents
from webapp.ingest.parsed_pages import ParsedPage, parse_again
from webapp.ingest.upkeep.repairs import repair_notices
from webapp.ingest.upkeep.reparse import reparse_source
from webapp.jobs.models import Kind
from webapp.jobs.runs import Run
from webapp.jobs.shards import own_share
from webapp.pages.compression import PackedOriginals
from webapp.pages.contents import batches_by_size, latest_versions
from webapp.pages.models import Page
from webapp.search.engine.index import repair_index
from webapp.sources.models import Source
from webapp.training.active import active_model
from webapp.training.guesses import file_pages

#: The most pages sent to a worker process at a time, and how many such batches share a transaction.
#: Larger ones cost less overhead, but more memory and a longer write lock.
PARSED_AT_ONCE = 60
BATCHES_WRITTEN_AT_ONCE = 8


def _weight(batch: dict[int, ParsedPage | None]) -> int:
    """A batch with long attachments counts as several."""
    return 1 + sum(len(parsed.searchable.text) for parsed in batch.values() if parsed) // MEGABYTE


def rebuild(run: Run) -> Message:
    pages = own_share(run, Kind.REBUILD, Page.objects.all())
    total = pages.count()
    counts = {"pages": 0, "changed": 0, "unreadable": 0}
    if "ids" not in run.job.arguments:  # the other shares leave this to the first
        with writing():
            repair_index()
        counts["changed"] = sum(map(reparse_source, Source.objects.filter(reparse_due=True))) + repair_notices()
    version_ids: dict[int, int] = {}

    def read(ids: list[int]) -> list[tuple[int, PackedOriginals]]:
        versions = latest_versions(ids)
        version_ids.update({page_id: version.pk for page_id, version in versions.items()})
        return [(page_id, version.packed_originals) for page_id, version in versions.items()]

    id_lists = (ids for many in id_batches(pages, PARSED_AT_ONCE) for ids in batches_by_size(many))
    parsed_batches = map_batches(parse_again, map(read, id_lists))
    for batches in batched(parsed_batches, BATCHES_WRITTEN_AT_ONCE, _weight):
        by_version = {version_ids.pop(page_id): parsed for batch in batches for page_id, parsed in batch.items()}
        readable = {version_id: parsed for version_id, parsed in by_version.items() if parsed}
        changed = replace_contents(readable)
        model = active_model() if changed else None
        if model:
            file_pages(model, changed)
        counts["pages"] += len(by_version)
        counts["changed"] += len(changed)
        counts["unreadable"] += len(by_version) - len(readable)
        run.progress(
            counts["pages"] / total, message("Rebuilding: {done} of {total}", done=counts["pages"], total=total)
        )
    run.result.update(counts)
    return message(
        "Rebuilt {pages} pages: {changed} changed, and {unreadable} could not be read and were kept", **counts
    )
