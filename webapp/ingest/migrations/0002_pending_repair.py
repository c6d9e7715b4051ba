from typing import Any

from django.db import migrations, models


def ask_for_repair(apps: Any, editor: Any) -> None:
    """Earlier releases took some notices for articles."""
    if apps.get_model("pages", "Page").objects.exists():
        apps.get_model("ingest", "PendingRepair").objects.create()


class Migration(migrations.Migration):
    dependencies = [("ingest", "0001_initial"), ("pages", "0006_removed_pages_and_separate_events")]
    operations = [
        migrations.CreateModel(
            name="PendingRepair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.RunPython(ask_for_repair, migrations.RunPython.noop),
    ]
