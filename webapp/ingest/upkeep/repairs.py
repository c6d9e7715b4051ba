"""Mending archives in which an earlier release took a notice for an article."""

from collections.abc import Iterable

from django.db.models import Count
from django.utils import timezone

from classify.copies.notice_kinds import Notice
from classify.copies.notices import is_doubtful, notice_in, notice_in_place_of
from classify.document import Document
from classify.errors import InputError
from classify.parallel.batches import batched
from webapp.core.database import writing
from webapp.ingest.contents import update_listings, write_contents
from webapp.ingest.models import PendingRepair
from webapp.ingest.parsed_pages import ParsedPage
from webapp.pages.contents import documents
from webapp.pages.models import Page, Version
from webapp.sources.models import Visit

_BATCH_SIZE = 500


def repair_after_upgrade() -> None:
    """It needs today's tables and index, so it cannot be a migration itself."""
    if PendingRepair.objects.exists():
        repair_notices()
        PendingRepair.objects.all().delete()


def repair_notices() -> int:
    """Bring articles back from their versions, and fetch again what never was one. Returns how many came back."""
    edited = Version.objects.order_by().values("page").annotate(count=Count("pk")).filter(count__gt=1)
    restored = [page_id for page_id in list(edited.values_list("page", flat=True)) if _restore_article(page_id)]
    copies = Version.objects.order_by().values("fingerprint").annotate(count=Count("pk")).filter(count__gt=1)
    repeated = Version.objects.filter(fingerprint__in=copies.values("fingerprint")).values_list("page", flat=True)
    # A summary holds all of a very short text.
    short = Page.objects.filter(summary__regex=r"^.{0,100}$").exclude(source=None).values_list("pk", flat=True)
    _revisit_notices(set(repeated) | set(short))
    return len(restored)


def _restore_article(page_id: int) -> bool:
    """The article becomes the latest version again, so that no original is lost."""
    versions = [version for version in Version.objects.filter(page=page_id) if version.parts[0]["format"] == "html"]
    if len(versions) < 2 or versions[-1].pk != Version.objects.filter(page=page_id).latest("pk").pk:
        return False
    latest = versions[-1]
    best: tuple[Version, Document] | None = None
    removed_at = None
    for version in versions:
        try:
            document = version.packed_originals._replace(content_selector=latest.content_selector).parse()
        except InputError:
            return False
        notice = notice_in_place_of(best[1], document) if best else None
        if not notice:
            best = version, document
            removed_at = None
        elif notice in (Notice.REMOVED, Notice.WALL):
            removed_at = removed_at or version.fetched_at
    if not best or best[0] is latest:
        return False
    article, document = best
    parsed = ParsedPage.of(document)
    with writing():
        if not Page.objects.filter(pk=page_id).update(removed_at=removed_at):
            return False
        article.pk = None
        article.content_selector = latest.content_selector
        article.fingerprint = parsed.fingerprint
        article.save(force_insert=True)
        update_listings({page_id: parsed})
        write_contents({page_id: parsed})
    return True


def _revisit_notices(page_ids: Iterable[int]) -> None:
    for ids in batched(page_ids, _BATCH_SIZE):
        notices = [pk for pk, document in documents(ids).items() if is_doubtful(document) or notice_in(document)]
        keys = Page.objects.filter(pk__in=notices).values("key")
        Visit.objects.filter(key__in=keys).update(due_at=timezone.now(), attempts=1, etag="", last_modified="")
