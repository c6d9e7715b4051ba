"""One article: its text, its earlier versions, and why it is where it is."""

from contextlib import suppress
from difflib import SequenceMatcher

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from classify.document import Document
from classify.errors import MenleiError
from webapp.accounts.access import read_only
from webapp.browse.views.files import listed_files
from webapp.pages.contents import documents
from webapp.pages.models import Category, Label, Origin, Page, Version
from webapp.pages.tree import Tree
from webapp.search.highlights import highlight
from webapp.search.similar import similar_pages
from webapp.training.active import active_model
from webapp.training.predictions import categories_by_label

#: The most corrections, versions or reprints that an article lists.
LISTED = 50
#: The most categories whose deciding words it shows. Each costs one pass of the model.
EXPLAINED = 10


def _explanations(
    page: Page, categories: list[Category], guesses: list[Label], tree: Tree
) -> list[tuple[Category, list[tuple[str, float]]]]:
    """The deciding words of each category. A parent that the model lacks gets those of its likeliest child."""
    active = active_model() if categories else None
    if not active:
        return []
    meanings = categories_by_label(active)
    document = documents([page.pk], units=True)[page.pk] if active.needs_units else page.content.document
    explanations = []
    for category in categories[:EXPLAINED]:
        below = [guess.category for guess in guesses if tree.is_within(guess.category_id, [category.pk])]
        labels = [label for wanted in (category, *below) for label, meaning in meanings.items() if meaning == wanted]
        if not labels:
            continue
        label = category.name if category.name in labels else labels[0]  # merged categories have several
        words = active.model.explain(document, label)
        if words:
            explanations.append((category, words))
    return explanations


@read_only
def article(request: HttpRequest, page_id: int) -> HttpResponse:
    pages = Page.objects.select_related("source", "decided_by", "content").with_categories()
    page = get_object_or_404(pages, pk=page_id)
    tree = Tree()
    labels = list(page.labels.select_related("category").order_by("pk"))
    guesses = [label for label in labels if label.origin == Origin.MODEL]
    probabilities = {guess.category_id: guess.probability for guess in guesses}
    placements = {place.category_id: place for place in page.placements.all()}
    corrections = page.corrections.select_related("user").order_by("-pk")[:LISTED]
    versions = list(page.versions.only("page", "parts", "fetched_at").order_by("-pk")[:LISTED])
    document = page.content.document
    explained = page.categories or [guess.category for guess in guesses if guess.best]
    explanations = []
    with suppress(MenleiError):  # a model that cannot be loaded must not keep anyone from reading
        explanations = _explanations(page, explained, guesses, tree)
    terms = [word for _, words in explanations for word, _ in words]
    context = {
        "page": page,
        "document": document,
        "headline": highlight(page.title, terms),
        "paragraphs": [highlight(paragraph, terms) for paragraph in document.paragraphs],
        "files": listed_files(versions[0], document, terms),
        "explanations": explanations,
        "placements": [(placements[own.pk], probabilities.get(own.pk)) for own in page.categories],
        "removed": any(label.origin == Origin.PERSON and not label.applies for label in labels),
        "claims": page.claims.filter(category__isnull=False).select_related("source", "category"),
        "corrections": [(step, [tree.by_id[pk] for pk in step.categories]) for step in corrections],
        "guesses": guesses,
        "versions": versions,
        "reprints": Page.objects.filter(story=page.story).exclude(pk=page.pk).order_by("pk")[:LISTED],
        "similar": similar_pages(page, document),
        "categories": tree,
    }
    return render(request, "browse/article.html", context)


def _changes(old: Document, new: Document) -> list[tuple[str, str]]:
    """Every paragraph of both, as "equal", "removed" or "added"."""
    before = [line for line in (old.headline, *old.paragraphs) if line]
    after = [line for line in (new.headline, *new.paragraphs) if line]
    lines = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if change == "equal":
            lines += [("equal", line) for line in before[start:end]]
        else:
            lines += [("removed", line) for line in before[start:end]]
            lines += [("added", line) for line in after[new_start:new_end]]
    return lines


@read_only
def earlier_version(request: HttpRequest, page_id: int, version_id: int) -> HttpResponse:
    page = get_object_or_404(Page, pk=page_id)
    version = get_object_or_404(Version, page=page, pk=version_id)
    document = version.packed_originals.parse()
    lines = _changes(document, page.content.document)
    context = {"page": page, "version": version, "lines": lines, "files": listed_files(version, document)}
    return render(request, "browse/version.html", context)
