"""Looking over a whole archive. Tests call these inside an installation, with `ask`."""

import hashlib
import json
import re


def ask(installation, function):
    return ask_all(installation, function)[0]


def ask_all(installation, *functions):
    """Each function's answer, from one process."""
    calls = ", ".join(f"audit.{function.__name__}()" for function in functions)
    return json.loads(
        installation.python(f"import json; from tests.support import audit; print(json.dumps([{calls}]))")
    )


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:16]


def every_table():
    """Each table's size, and a digest of every value in it. The token index depends on the batches that built it."""
    from django.apps import apps

    from webapp.search.models import Bucket, Segment

    models = set(apps.get_models(include_auto_created=True)) - {Bucket, Segment}
    tables = {model._meta.db_table: list(model._base_manager.order_by("pk").values_list()) for model in models}
    return {name: [len(rows), _digest(rows)] for name, rows in tables.items()}


def crawled_pages():
    """By address, all that does not depend on the order in which pages arrived."""
    from webapp.pages.models import Page

    return {
        page.url: [
            page.title,
            _digest(page.content.document.text),
            [_digest([original.body for original in version.originals]) for version in page.versions.all()],
            sorted(claim.source.url for claim in page.claims.all()),
            sorted(str(claim.category) for claim in page.claims.all()),
        ]
        for page in Page.objects.all()
    }


def wrong_searches():
    """Terms for which the index and a scan of the pages disagree. Each page supplies one."""
    from webapp.pages.models import Content
    from webapp.search.engine.tokens import searchable_text
    from webapp.search.results import Search

    texts = {content.pk: searchable_text(content.document) for content in Content.objects.all()}
    terms = {match[0] for text in texts.values() if (match := re.search("[\u4e00-\u9fff]{2}", text))}
    assert terms
    return [term for term in terms if set(Search(term).ids()) != {pk for pk, text in texts.items() if term in text}]


def best_guesses():
    """The active model's label for every page."""
    from webapp.pages.models import Content
    from webapp.training.active import require_model

    return [guess.label for guess in require_model().guess([content.document for content in Content.objects.all()])]
