"""An archive of release 0.1.0, with a page in each state that it knew, keeps them all."""

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from classify.document import Document
from webapp.accounts.models import User
from webapp.backup.restore import _migrate
from webapp.backup.tables import kept_models, own_tables
from webapp.console.archive import ensure_database
from webapp.core.database import execute
from webapp.ingest.models import PendingRepair
from webapp.pages.categories import category_named
from webapp.pages.compression import pack_document
from webapp.pages.labels import undo
from webapp.pages.models import Category, Page, Placement
from webapp.pages.precedence import apply_precedence
from webapp.search.results import Search

RELEASED = [("pages", "0002_initial"), ("search", "0002_tokens"), ("sources", "0001_initial")]


def fill_as_released():
    old = kept_models(RELEASED)
    now = timezone.now()
    user = old["accounts_user"].objects.create(username="editor")
    sport, slashed = (old["pages_category"].objects.create(name=name) for name in ("体育", "A/B"))

    def page(key, category=None, origin=None, claims=(), **fields):
        fields |= {"fetched_at": now, "date": now, "category": category, "category_from": origin}
        made = old["pages_page"].objects.create(key=key, **fields)
        for claimed in claims:
            old["pages_claim"].objects.create(page=made, category=claimed)
        return made

    guess = {"filed_by": 1, "model_category": sport, "known": 0.5}
    decided = page("decided", slashed, "person", [sport], person_category=slashed, decided_at=now)
    steps = old["pages_correction"].objects
    steps.create(page=decided, user=user, category=sport)
    steps.create(page=decided, user=user, category=slashed, previous_category=sport, previous_decided_at=now)
    page("none", None, "person", [sport, slashed], decided_at=now, contested=True)
    page("disputed", slashed, "source", [slashed], accepted=True, confidence=0.9, review_reason="disputed", **guess)
    contested = {"contested": True, "review_reason": "contested", "accepted": True, "confidence": 0.9}
    page("contested", sport, "model", [slashed, sport, slashed], **contested, **guess)
    page("unsure", sport, "model", accepted=True, confidence=0.7, review_reason="uncertain", **guess)
    page("rejected", confidence=0.6, review_reason="rejected", **guess)
    deleted = page("deleted")
    last_id = deleted.pk
    deleted.delete()
    return last_id


def state(key):
    page = Page.objects.get(key=key)
    return list(map(str, page.categories)), page.category_from


@pytest.fixture
def released_tables(transactional_db):
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.constraint_checks_disabled():
        for table in own_tables():
            execute(f"DROP TABLE {table}{cascade}")
    _migrate(RELEASED)


def test_an_upgrade_indexes_the_pages_and_leaves_its_repair_to_the_next_start(released_tables):
    old = kept_models(RELEASED)
    page = old["pages_page"].objects.create(key="a", fetched_at=timezone.now(), date=timezone.now())
    packed = pack_document(Document.from_text("保护⻓ 江。"))
    old["pages_content"].objects.create(page=page, signature=b"", packed=packed)
    execute("INSERT INTO search_entry (page_id, text) VALUES (%s, %s)", page.pk, "\n保护⻓ 江。")
    _migrate(MigrationLoader(None).graph.leaf_nodes())  # as if it were killed after that
    assert (Search("长江").ids(), PendingRepair.objects.count()) == ([page.pk], 1)
    ensure_database()
    assert not PendingRepair.objects.exists()


def test_every_decision_undo_step_and_source_label_is_kept(released_tables):
    last_id = fill_as_released()
    _migrate(MigrationLoader(None).graph.leaf_nodes())

    assert {page.key: state(page.key) for page in Page.objects.all()} == {
        "decided": (["A/B"], "person"),
        "none": ([], "person"),
        "disputed": (["A/B"], "source"),
        "contested": (["A/B", "体育"], "source"),
        "unsure": (["体育"], "model"),
        "rejected": ([], None),
    }
    assert [page.key for page in Page.objects.awaiting_review()] == ["disputed", "rejected", "unsure"]
    assert (category_named("A/B").parent, Category.objects.count()) == (None, 2)

    migrated = [list(table.objects.order_by("pk").values()) for table in (Page, Placement)]
    apply_precedence(Page.objects.values_list("pk", flat=True))
    assert [list(table.objects.order_by("pk").values()) for table in (Page, Placement)] == migrated

    for expected in [(["体育"], "person"), (["体育"], "source")]:
        undo(User.objects.get())
        assert state("decided") == expected
    assert Page.objects.create(key="new", fetched_at=timezone.now(), date=timezone.now()).pk > last_id
