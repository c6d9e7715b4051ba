from typing import Any

from django.db import migrations, models


def keep_buckets_uncompressed(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        columns = ", ".join(f"ALTER {column} SET STORAGE EXTERNAL" for column in ("keys", "counts", "slots"))
        editor.execute(f"ALTER TABLE search_bucket {columns}, SET (toast_tuple_target = 8160)")


def fill_segments(apps: Any, editor: Any) -> None:
    """A restore has no entries yet, and indexes its pages afterwards."""
    page_ids = list(apps.get_model("search", "Entry").objects.values_list("pk", flat=True))
    if page_ids:
        from webapp.search.engine.index import index_entries

        index_entries(page_ids)


class Migration(migrations.Migration):
    dependencies = [("search", "0003_reindex")]
    operations = [
        migrations.RunSQL("DROP TABLE search_tokens"),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pages", models.IntegerField()),
                ("postings", models.IntegerField()),
                ("bits", models.IntegerField()),
                ("packed_ids", models.BinaryField()),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.CreateModel(
            name="Bucket",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("keys", models.BinaryField()),
                ("counts", models.BinaryField()),
                ("slots", models.BinaryField()),
            ],
        ),
        migrations.RunPython(keep_buckets_uncompressed),
        migrations.RunPython(fill_segments),
    ]
