from typing import Any

from django.db import migrations, models


def keep_buckets_uncompressed(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        columns = ", ".join(f"ALTER {column} SET STORAGE EXTERNAL" for column in ("keys", "counts", "slots"))
        editor.execute(f"ALTER TABLE search_bucket {columns}, SET (toast_tuple_target = 8160)")


def index_entries(apps: Any, editor: Any) -> None:
    """A restore has no entries yet, and indexes its pages afterwards."""
    entries = apps.get_model("search", "Entry").objects
    if not entries.exists():
        return
    from webapp.core.database import id_batches, id_list
    from webapp.search.engine.segments import add_pages
    from webapp.search.engine.tokens import page_tokens

    for ids in id_batches(entries.all(), 500):
        texts = entries.filter(pk__in=id_list(ids)).order_by("pk").values_list("pk", "text").iterator(100)
        add_pages({page_id: page_tokens(text) for page_id, text in texts})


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
        migrations.RunPython(index_entries),
    ]
