from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from webapp.console.model_command import ModelCommand

if TYPE_CHECKING:
    from classify.example import Example
    from classify.model import Prediction

_DIGITS = 6


def _candidates(chances: list[tuple[str, float]]) -> list[dict[str, Any]]:
    return [{"label": label, "probability": round(chance, _DIGITS)} for label, chance in chances]


def _words(words: list[tuple[str, float]]) -> list[dict[str, Any]]:
    return [{"word": word, "weight": round(weight, _DIGITS)} for word, weight in words]


class Command(ModelCommand):
    uses_labels = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--explain", action="store_true", help="add the words that decided each label")

    def handle(self, *args: Any, **options: Any) -> None:
        model, predictions = self.predict_inputs(options)

        def row(example: Example, prediction: Prediction) -> dict[str, Any]:
            fields = {
                "id": example.id,
                "label": prediction.label,
                "confidence": round(prediction.confidence, _DIGITS),
                "known": prediction.known,  # in full, so that it always agrees with `accepted`
                "accepted": prediction.accepted,
                "top": _candidates(prediction.top),
                "labels": prediction.labels,
                "probability": round(prediction.probability, _DIGITS),
                "filed": _candidates(prediction.filed),
            }
            if options["explain"]:
                words = {label: _words(model.explain(example.document, label)) for label in prediction.labels}
                fields["words"] = words[prediction.label]
                fields["words_by_label"] = words
            return fields

        self.write_json_lines(row(*pair) for pair in predictions)
