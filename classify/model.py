"""A trained model: it files documents, says how sure it is, and explains itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from classify import modelfile
from classify.document import Document
from classify.errors import ModelFileError
from classify.methods import Recipe


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    confidence: float
    known: float
    accepted: bool
    top: list[tuple[str, float]]


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    labels: list[str]
    features: Any
    classifier: Any
    threshold: float

    def predict(self, documents: Iterable[Document]) -> list[Prediction]:
        if not (documents := self.recipe.prepare(documents)):
            return []
        predictions = []
        for scores in self.classifier.class_scores(self.features.transform(documents)):
            odds = np.exp(4 * (scores - scores.max()))
            top = [(self.labels[i], float(odds[i] / odds.sum())) for i in np.argsort(-scores)[:3]]
            known = float(1 / (1 + np.exp(-4 * scores.max() - 2)))
            predictions.append(Prediction(*top[0], known, known >= self.threshold, top))
        return predictions

    def explain(self, document: Document, label: str | None = None, limit: int = 10) -> list[tuple[str, float]]:
        from classify.text.words import cut

        label = label or self.predict([document])[0].label
        words = list(dict.fromkeys(word for word in cut(f"{document.headline}\n{document.text}") if word.isalpha()))
        X = self.features.transform([Document(paragraphs=[word]) for word in ["", *words]])
        scores = self.classifier.class_scores(X)[:, self.labels.index(label)]
        gains = zip(words, (scores[1:] - scores[0]).tolist(), strict=True)
        return sorted((pair for pair in gains if pair[1] > 0), key=lambda pair: -pair[1])[:limit]

    def to_bytes(self) -> bytes:
        return modelfile.dump(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        if not isinstance(model := modelfile.load(data), cls):
            raise ModelFileError("This is not a Menlei model file, or it is damaged")
        return model

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        return cls.from_bytes(Path(path).read_bytes())
