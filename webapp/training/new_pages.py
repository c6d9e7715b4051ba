"""How the active model does on pages that it has never seen: those labelled since, or those in a file."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from classify.errors import InputError
from classify.example import Example
from classify.parallel import batched
from webapp.pages.categories import find_category
from webapp.pages.models import COUNT_LIMIT, Category, Origin, Page
from webapp.training.active import ActiveModel
from webapp.training.categorizing import categories_by_label, categorize
from webapp.training.models import HeldOut, ModelVersion
from webapp.training.reports import Report
from webapp.ui.charts import Chart, Period, Series


@dataclass(frozen=True)
class Outcome:
    #: None if no page could be scored.
    report: Report | None
    #: Pages by the names of labels that the model never learned, and so could not give.
    unlearned: list[tuple[str, int]]


@dataclass(frozen=True)
class Drift:
    outcome: Outcome
    chart: Chart
    #: Each period's name and, for each series, its pages, accuracy and interval.
    rows: list[tuple[str, list[tuple[int, float, tuple[float, float]] | None]]]


def _outcome(pairs: list[tuple[str, str]], unlearned: Counter[str]) -> Outcome:
    from classify.evaluation import score

    truth, predicted = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return Outcome(Report(score(truth, predicted).to_json()) if pairs else None, unlearned.most_common(50))


def score_examples(model: ActiveModel, examples: Iterable[Example]) -> Outcome:
    learned, meaning = set(categories_by_label(model).values()) - {None}, cache(find_category)
    pairs, unlearned = [], Counter[str]()
    for batch in batched((example for example in examples if example.label), 500):
        unlearned.update(str(example.label) for example in batch if meaning(example.label) not in learned)
        batch = [example for example in batch if meaning(example.label) in learned]
        for example, answer in zip(batch, categorize(model, [example.document for example in batch]), strict=True):
            pairs.append((str(meaning(example.label)), str(answer.category or _("Uncategorized"))))
    if not pairs and not unlearned:
        raise InputError("No page in the file has a category. Add a column named label or 类别")
    return _outcome(pairs, unlearned)


def drift(version: ModelVersion) -> Drift | None:
    """On the pages most recently labelled, but for reprints of those that the version trained on."""
    from classify.evaluation import wilson_interval

    recent = Page.objects.filter(labelled_at__gt=version.labels_as_of).order_by("-labelled_at")[:COUNT_LIMIT]
    copies = Page.objects.filter(story=OuterRef(OuterRef("story")))
    seen = HeldOut.objects.filter(page__in=copies).values("version").filter(version=version)
    pages = Page.objects.labelled().filter(~Exists(seen), pk__in=recent.values("pk"))
    rows = list(pages.values_list("filed_by", "labelled_at", "category_from", "label", "model_category"))
    names = dict(Category.objects.values_list("pk", "name"))
    learned = set(version.labels.values_list("category", flat=True))
    unlearned = Counter(names[label] for *_rest, label, _guess in rows if label not in learned)
    scored = [row[1:] for row in rows if row[0] == version.pk and row[3] in learned]
    if not scored and not unlearned:
        return None
    outcome = _outcome([(names[row[2]], names.get(row[3], _("Uncategorized"))) for row in scored], unlearned)

    zone = timezone.get_current_timezone()
    days = [row[0].astimezone(zone).date() for row in scored]
    first, last = min(days, default=date.today()), max(days, default=date.today())
    period = Period.reaching(first, last)
    verdicts: dict[tuple[date, str], list[bool]] = defaultdict(list)
    for day, (_moment, origin, label, guess) in zip(days, scored, strict=True):
        verdicts[period.start_of(day), origin].append(label == guess)

    def figures(right: list[bool]) -> tuple[int, float, tuple[float, float]] | None:
        return (len(right), sum(right) / len(right), wilson_interval(sum(right), len(right))) if right else None

    origins = {Origin.SOURCE: (_("Labelled by sources"), "hue-0"), Origin.PERSON: (_("Labelled by people"), "hue-1")}
    table = [
        (period.name_of(start), [figures(verdicts[start, origin]) for origin in origins])
        for start in period.axis(first, last)
    ]
    series = [
        Series(name, colour, [cell[1] if (cell := cells[at]) else None for _name, cells in table])
        for at, (name, colour) in enumerate(origins.values())
    ]
    return Drift(outcome, Chart("lines", _("Accuracy over time"), [row[0] for row in table], series), table)
