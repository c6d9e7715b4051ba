"""The MODEL and INPUT arguments of the commands that apply a model file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from classify.errors import ModelFileError
from webapp.console.inputs import InputCommand

if TYPE_CHECKING:
    from classify.example import Example
    from classify.model import Model, Prediction

#: A judgement: larger batches spread the cost of a call to the model, and take more memory.
_BATCH_CHARACTERS = 300_000
#: Added to the length of each row, so that a batch of very short texts is bounded too.
_CHARACTERS_PER_ROW = 300


class ModelCommand(InputCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", type=Path, metavar="MODEL", help="a model file from `menlei fit`")
        self.add_input_arguments(parser)

    def predict_inputs(self, options: Mapping[str, Any]) -> tuple[Model, Iterator[tuple[Example, Prediction]]]:
        """The model, and its predictions in order. Only a few batches are held at a time."""
        from classify.modelfile import container
        from classify.parallel.batches import batched
        from classify.parallel.threads import map_threads

        with _naming(options["model"]):
            data = container.read_file(options["model"])
            units = container.needs_units(data)
        batches = batched(self.read_inputs(options, units=units), _BATCH_CHARACTERS, _weight)
        # Taking it starts the workers of a large input, which then go on parsing while the model loads.
        first_batch = list(islice(batches, 1))

        from classify.model import Model

        with _naming(options["model"]):
            model = Model.from_bytes(data)

        def predict(batch: list[Example]) -> Iterator[tuple[Example, Prediction]]:
            return zip(batch, model.predict(example.document for example in batch), strict=True)

        return model, chain.from_iterable(map_threads(predict, chain(first_batch, batches)))


def _weight(example: Example) -> int:
    return _CHARACTERS_PER_ROW + len(example.document.text)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ModelFileError as error:
        raise ModelFileError("{path}: {problem}", path=path, problem=error.message) from error
