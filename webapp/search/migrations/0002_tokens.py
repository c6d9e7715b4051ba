from typing import Any

from django.db import migrations

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_tokens USING fts5(tokens, content='', detail=none, columnsize=0, tokenize=ascii)",
    ],
    "postgresql": [
        "CREATE TABLE search_tokens (page_id bigint PRIMARY KEY, tokens int[] NOT NULL) PARTITION BY RANGE (page_id)",
        "ALTER TABLE search_tokens ALTER tokens SET STORAGE EXTERNAL",
        "CREATE INDEX search_tokens_gin ON search_tokens USING gin (tokens)",
    ],
}


def create(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Any, editor: Any) -> None:
    editor.execute("DROP TABLE search_tokens")


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
