"""What every command shares: data on standard output, and errors as one line on standard error."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any, NoReturn

import orjson
from django.core.management.base import BaseCommand, CommandParser

from classify.errors import MenleiError
from webapp.console.catalog import ARCHIVE_COMMANDS, FILE_COMMANDS


class OneLineParser(CommandParser):
    def error(self, message: str) -> NoReturn:
        if not self.called_from_command_line:
            super().error(message)
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def _make_one_line(parser: ArgumentParser) -> None:
    parser.__class__ = OneLineParser  # Django offers no hook for the parser's class
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for choice in action.choices.values():
                if isinstance(choice, ArgumentParser):
                    _make_one_line(choice)


class MenleiCommand(BaseCommand):
    """A command that needs no database."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }
    #: Errors that are the user's to fix, so they need no traceback.
    plain_errors: tuple[type[Exception], ...] = (MenleiError, OSError)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        _make_one_line(parser)
        parser.description = (FILE_COMMANDS | ARCHIVE_COMMANDS).get(subcommand, self.help)
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the platform's code page
        try:
            super().run_from_argv(argv)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            sys.exit(130)
        except self.plain_errors as error:
            if "--traceback" in argv:
                raise
            sys.exit(f"menlei {argv[1]}: {' '.join(str(error).split())}")

    def write_json_lines(self, rows: Iterable[Any]) -> None:
        for row in rows:
            self.stdout.write(orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY).decode())

    def note(self, text: object) -> None:
        """Progress and remarks, which must stay out of piped data."""
        self.stderr.write(str(text), style_func=str)
