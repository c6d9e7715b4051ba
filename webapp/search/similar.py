"""Articles like a given one: those that share its most telling words. It needs no model."""

import math
from collections import Counter, defaultdict

from classify.document import Document
from classify.text.words import cut_folded, is_content_word
from webapp.pages.models import Page
from webapp.search.engine.lookup import pages_with
from webapp.search.engine.tokens import NO_TOKENS, term_tokens
from webapp.search.language.spellings import normalize_text
from webapp.search.models import Entry

SHOWN = 5
#: The next four bound the work: the characters that are cut into words, the words that are
#: looked up, the pages taken for each word, and the pages whose text is then read.
_CHARACTERS = 1500
_WORDS = 40
_PAGES_A_WORD = 150
_CANDIDATES = 40
#: A word in the headline counts as so many in the text.
_HEADLINE_COUNT = 3
#: Set by reading the results for 30 news pages: above it, nearly all were on the same subject.
_LEAST_LIKENESS = 0.15


def similar_pages(page: Page, document: Document) -> list[Page]:
    """The most alike first. Each story comes once, and the page's own does not."""
    counts = _word_counts(document)
    words = sorted(counts, key=lambda word: counts[word] * min(len(word), 4), reverse=True)[:_WORDS]
    if not words:
        return []
    # Tokens alone decide, so a page may have only a word's parts.
    every_page, *pages_by_word = pages_with([NO_TOKENS, *map(term_tokens, words)])
    weights = {}
    votes: dict[int, float] = defaultdict(float)
    for word, ids in zip(words, pages_by_word, strict=True):
        rarity = math.log(1 + len(every_page) / max(len(ids), 1))
        weights[word] = (1 + math.log(counts[word])) * rarity**2
        for page_id in ids[:_PAGES_A_WORD].tolist():
            votes[page_id] += weights[word]
    candidates = sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]
    entries = Entry.objects.filter(pk__in=candidates).exclude(page__story=page.story).select_related("page")
    scored = [(_likeness(weights, entry.text), entry.page) for entry in entries]
    by_story: dict[int, Page] = {}
    for likeness, other in sorted(scored, key=lambda pair: (-pair[0], pair[1].pk)):
        if likeness >= _LEAST_LIKENESS:
            by_story.setdefault(other.story, other)
    return list(by_story.values())[:SHOWN]


def _word_counts(document: Document) -> Counter[str]:
    words = cut_folded(normalize_text(document.headline[:_CHARACTERS])) * _HEADLINE_COUNT
    words += cut_folded(normalize_text(document.text[:_CHARACTERS]))
    return Counter(word for word in words if len(word) > 1 and is_content_word(word))


def _likeness(weights: dict[str, float], text: str) -> float:
    """The share of the words' weight that the text has. One mention earns half, and a long text needs more."""
    damping = max(1.0, len(text) / _CHARACTERS)
    counts = {word: text.count(word) for word in weights}
    earned = sum(weight * counts[word] / (counts[word] + damping) for word, weight in weights.items())
    return earned / sum(weights.values())
