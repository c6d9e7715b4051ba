import operator
from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def _register_functions(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("contains", 2, operator.contains, deterministic=True)


class SearchConfig(AppConfig):
    name = "webapp.search"

    def ready(self) -> None:
        connection_created.connect(_register_functions)
