"""Which migrations there are, by name. Django's loader imports every one, which is slow for a small command."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.db import connection

from classify.errors import InputError
from webapp.core.database import select_rows

#: An app's label, and a migration's name.
type Migration = tuple[str, str]


def known_migrations() -> set[Migration]:
    folders = {app.label: str(Path(app.path, "migrations")) for app in apps.get_app_configs()}
    return {(label, module.name) for label, folder in folders.items() for module in pkgutil.iter_modules([folder])}


def applied_migrations() -> set[Migration]:
    """Raises `InputError` if this release does not have them all."""
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    applied = set(select_rows("SELECT app, name FROM django_migrations"))
    if not applied <= known_migrations():
        raise InputError("This archive was written by a newer release of Menlei; upgrade to open it")
    return applied
