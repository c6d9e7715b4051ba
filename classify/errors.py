"""Things to tell a user, kept as template plus values so that the site can translate them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Message:
    """An English `str.format` template, which is also its translation key, and the values that fill it."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict)

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {k: v.render(translate) if isinstance(v, Message) else v for k, v in self.values.items()}
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        values = {k: v.to_json() if isinstance(v, Message) else _plain(v) for k, v in self.values.items()}
        return {"template": self.template, "values": values}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Message:
        values = {k: cls.from_json(v) if isinstance(v, dict) else v for k, v in data["values"].items()}
        return cls(data["template"], values)


def _plain(value: Any) -> str | int | float:
    return value if isinstance(value, int | float) else str(value)


def message(template: str, /, **values: Any) -> Message:
    """Build a `Message`. The template must be a literal, for the translation catalogue to find it."""
    return Message(template, values)


def located(name: str, line: int, problem: Message) -> Message:
    """The problem, prefixed with the file's name and, unless it is 0, the line."""
    if line:
        return message("{name}, line {line}: {problem}", name=name, line=line, problem=problem)
    return message("{name}: {problem}", name=name, problem=problem)


class MenleiError(Exception):
    """A fault that the user can put right. It is shown as one line, never as a traceback."""

    def __init__(self, template: str, /, **values: Any) -> None:
        super().__init__(template)
        self.message = Message(template, values)

    def __str__(self) -> str:
        return str(self.message)


class InputError(MenleiError):
    """A file, row, address or setting that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit of size, nesting or rate."""


class TrainingError(MenleiError):
    """The examples cannot train or score the model that was asked for."""


class ModelFileError(MenleiError):
    """A model file that is damaged, foreign or from a newer release."""
