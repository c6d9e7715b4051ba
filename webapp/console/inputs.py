"""The INPUT argument: report each bad row or file, go on with the rest, and end with a non-zero status."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from classify.errors import InputError, Message
from webapp.console.base import MenleiCommand

if TYPE_CHECKING:
    from classify.example import Example


class InputCommand(MenleiCommand):
    """A command that reads INPUTs. One that also needs the archive derives from this and `ArchiveCommand`."""

    _problems = 0

    def add_input_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "inputs",
            nargs="+",
            metavar="INPUT",
            help="an HTML, XML or text file; a folder, whose sub-folders name categories; a zip or WARC file; "
            "or a CSV, Excel or JSON Lines table",
        )
        parser.add_argument(
            "--content-type",
            default="",
            metavar="T",
            help='the header that saved pages were served with, such as "text/html; charset=gbk"',
        )

    def read_inputs(
        self, options: Mapping[str, Any], *, keep_originals: bool = False, units: bool = False
    ) -> Iterator["Example"]:
        from classify.inputs.examples import read_examples

        return read_examples(
            options["inputs"],
            on_problem=self.report_problem,
            content_type=options["content_type"],
            keep_originals=keep_originals,
            units=units,
        )

    def report_problem(self, problem: Message) -> None:
        self._problems += 1
        self.note(" ".join(str(problem).split()))

    def execute(self, *args: Any, **options: Any) -> Any:
        self._problems = 0
        output = super().execute(*args, **options)
        if self._problems > 1:
            raise InputError("the input had {count} problems; everything else was read", count=self._problems)
        if self._problems:
            self.stdout.flush()
            raise SystemExit(1)  # its one line has been written
        return output
