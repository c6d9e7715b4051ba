"""A trained model: it files documents, says how sure it is, and explains itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from classify.arrays import Floats
from classify.document import Document, as_documents
from classify.errors import InputError
from classify.example import Example
from classify.files import replacing
from classify.methods import Recipe
from classify.modelfile import container
from classify.parallel.batches import batched
from classify.parts.batch import Batch
from classify.parts.calibration import Calibration
from classify.parts.explanation import Explainer, Words
from classify.parts.multilabel import MultilabelCalibration
from classify.parts.novelty import NoveltyModel, RelevanceModel
from classify.parts.outputs import Outputs
from classify.parts.rejection import Rejection
from classify.parts.scorers import Scorer
from classify.tree import lineage

_BATCH_PAGES = 500
_TOP = 3
#: A further label is given from this probability. F1 is highest at half of itself (Lipton et al., 2014).
_LIKELY = 0.45
#: A page is filed at a parent if its best category is below `_LIKELY_CHILD` and the parent reaches `_LIKELY_PARENT`.
_LIKELY_CHILD = 0.6
_LIKELY_PARENT = 0.8


@dataclass(frozen=True, slots=True)
class Prediction:
    #: The best category, whether or not the page is accepted.
    label: str
    #: The probability that the label is right, if the page belongs to some trained category.
    confidence: float
    #: From 0 to 1: how surely it does belong to one.
    known: float
    accepted: bool
    #: The three likeliest categories, with their probabilities.
    top: list[tuple[str, float]]
    #: `label`, and then every other likely category, if the model was trained on pages with several.
    labels: list[str]
    #: The chance that the label is right, where the page may also be off topic.
    probability: float
    #: Where to file it, each with that chance: nowhere, under its labels, or under a parent if no child is likely.
    filed: list[tuple[str, float]]


@dataclass(frozen=True)
class Model:
    """Made by `train`, from the same parts for every recipe. It never changes, so threads may share one."""

    recipe: Recipe
    labels: list[str]
    scorer: Scorer
    novelty: NoveltyModel | RelevanceModel
    calibration: Calibration | MultilabelCalibration
    rejection: Rejection
    explainer: Explainer
    #: Each category's parent, where it has one.
    parents: dict[str, str]
    #: A page is accepted if its `known` reaches this.
    threshold: float = 0.5

    def predict(self, documents: Iterable[Document | Example | str]) -> list[Prediction]:
        """One prediction for each document, example or string of plain text."""
        predictions = []
        for part in batched(as_documents(documents), _BATCH_PAGES):
            batch = Batch(self.recipe.prepare(part))
            predictions += self.interpret(Outputs.of(batch, self.scorer, self.novelty))
        return predictions

    def interpret(self, outputs: Outputs) -> list[Prediction]:
        """Calibrate the outputs of this model's parts, or of the same parts fitted to a fold."""
        ranks = np.argsort(-outputs.scores, axis=1, kind="stable")[:, :_TOP].tolist()
        known = self.rejection.known(outputs)
        on_topic = self.rejection.on_topic(known).tolist()
        probabilities = self.calibration.probabilities(outputs)
        return list(map(self._prediction, ranks, probabilities, known.tolist(), on_topic, strict=True))

    def _prediction(self, ranks: list[int], chances: Floats, known: float, on_topic: float) -> Prediction:
        top = [(self.labels[category], float(chances[category])) for category in ranks]
        label, confidence = top[0]
        given = top[:1]
        if isinstance(self.calibration, MultilabelCalibration):
            likely = sorted(np.flatnonzero(chances >= _LIKELY).tolist(), key=lambda category: -chances[category])
            given += [(self.labels[category], float(chances[category])) for category in likely if category != ranks[0]]
        labels = [name for name, _ in given]
        if len(given) == 1:
            given = [self._place_in_tree(label, confidence, chances)]
        accepted = known >= self.threshold
        filed = [(name, chance * on_topic) for name, chance in given] if accepted else []
        return Prediction(label, confidence, known, accepted, top, labels, confidence * on_topic, filed)

    def _place_in_tree(self, label: str, chance: float, chances: Floats) -> tuple[str, float]:
        """The label if it is likely, or else its nearest likely ancestor, if it has one."""
        if len(self._within[label]) > 1:  # a parent is right for its children's pages too
            chance = self._chance_within(label, chances)
        if chance < _LIKELY_CHILD:
            for ancestor in reversed(lineage(label, self.parents)[:-1]):
                ancestor_chance = self._chance_within(ancestor, chances)
                if ancestor_chance >= _LIKELY_PARENT:
                    return ancestor, ancestor_chance
        return label, chance

    def _chance_within(self, category: str, chances: Floats) -> float:
        return min(float(chances[self._within[category]].sum()), 1.0)

    @cached_property
    def _within(self) -> dict[str, list[int]]:
        """For each category of the tree, the numbers of the labels that are it or lie under it."""
        within: dict[str, list[int]] = {}
        for number, label in enumerate(self.labels):
            for ancestor in lineage(label, self.parents):
                within.setdefault(ancestor, []).append(number)
        return within

    def explain(self, document: Document | str, label: str | None = None, limit: int = 10) -> Words:
        """The words, as the page writes them, that speak most for the label, which is by default the predicted one."""
        if label is None:
            label = self.predict([document])[0].label
        if label not in self.labels:
            raise InputError("The model has no category “{label}”", label=label)
        [prepared] = self.recipe.prepare(as_documents([document]))
        return self.explainer.explain(prepared, self.labels.index(label), limit)

    def to_bytes(self) -> bytes:
        return container.dump(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Model:
        return container.load(data, trial=lambda model: cls.predict(model, ["试 test"]))

    def save(self, path: str | Path) -> None:
        """A save that fails leaves an earlier file of that name as it was."""
        with replacing(Path(path)) as partial:
            partial.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Model:
        return cls.from_bytes(container.read_file(path))
