"""The `menlei` command. It starts no more of Django than the chosen command needs."""

import atexit
import gc
import os
import sys
from importlib import import_module

from webapp.console.catalog import FILE_COMMANDS, overview

#: These live in `tasks.commands`, where Django does not look.
CELERY_COMMANDS = ("service", "runjob")
#: They serve the site for weeks, and each rendered page leaves a cycle that holds its request and its rows.
_SERVERS = ("up", "demo")


def main(argv: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if argv is None else argv
    # Idle BLAS threads spin for 2 ** this many cycles. By default, loading NumPy costs each core a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    if not arguments or arguments in (["-h"], ["--help"], ["help"]):
        print(overview())
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("menlei"))
    elif arguments[0] == "help" and arguments[1] in CELERY_COMMANDS:
        main([arguments[1], "--help"])
    elif arguments[0] in FILE_COMMANDS:
        _collect_less_garbage()
        _run("webapp.console.management.commands", arguments)
    elif arguments[0] in CELERY_COMMANDS:
        import django

        _load_settings(arguments[0])
        django.setup()
        _run("tasks.commands", arguments)
    else:
        if arguments[0] not in _SERVERS:
            _collect_less_garbage()
        from django.core.management import execute_from_command_line

        _load_settings(arguments[0])
        execute_from_command_line(["menlei", *arguments])


def _collect_less_garbage() -> None:
    """Imports and batches make many objects and few cycles. By default, looking for those takes a tenth of the time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _run(package: str, arguments: list[str]) -> None:
    command = import_module(f"{package}.{arguments[0]}").Command()
    command.run_from_argv(["menlei", *arguments])


def _load_settings(command: str) -> None:
    from webapp.config.home import switch_to_demo

    if command == "demo":
        switch_to_demo()
    if command in ("up", "service"):  # they and their children log what they do; the rest keep quiet
        os.environ["MENLEI_LOG_LEVEL"] = os.environ.get("MENLEI_LOG_LEVEL") or "info"
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.config.settings"
    try:
        import_module("webapp.config.settings")
    except OSError as error:
        sys.exit(f"menlei: cannot use the data folder (MENLEI_HOME): {error}")
