from typing import Any

from django.db import migrations


def fold_again(apps: Any, editor: Any) -> None:
    """Entries are derived, so today's code makes them. The next migration indexes them."""
    from webapp.core.database import id_batches, update_rows
    from webapp.pages.compression import unpack_document
    from webapp.search.engine.tokens import searchable_text

    entry = apps.get_model("search", "Entry")
    contents = apps.get_model("pages", "Content").objects
    for ids in id_batches(entry.objects.all(), 500):
        packed = contents.filter(pk__in=ids).values_list("pk", "packed")
        update_rows(entry, ["text"], [(searchable_text(unpack_document(each)), pk) for pk, each in packed])


class Migration(migrations.Migration):
    dependencies = [("search", "0002_tokens"), ("pages", "0003_category_rows")]
    operations = [migrations.RunPython(fold_again, migrations.RunPython.noop)]
