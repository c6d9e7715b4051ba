import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("pages", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("labels_as_of", models.DateTimeField()),
                ("recipe", models.JSONField()),
                ("pages", models.PositiveIntegerField()),
                ("seconds", models.FloatField()),
                ("threshold", models.FloatField()),
                ("scores", models.JSONField()),
                ("coverage", models.JSONField(default=list)),
                ("remarks", models.JSONField(default=list)),
                ("held_back", models.JSONField(null=True)),
                ("active", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ModelLabel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="HeldOut",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("truth", models.TextField()),
                ("same_site", models.TextField()),
                ("other_sites", models.TextField(null=True)),
                ("svdd", models.TextField(null=True)),
                ("confidence", models.FloatField()),
                ("known", models.FloatField()),
                ("accepted", models.BooleanField()),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="held_out", to="pages.page"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelFile",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="file",
                        serialize=False,
                        to="training.modelversion",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)), fields=("active",), name="one_active_model"
            ),
        ),
        migrations.AddField(
            model_name="heldout",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="held_out",
                to="training.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="modellabel",
            name="category",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="pages.category"
            ),
        ),
        migrations.AddField(
            model_name="modellabel",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="labels", to="training.modelversion"
            ),
        ),
        migrations.AddIndex(
            model_name="heldout",
            index=models.Index(fields=["version", "truth"], name="held_out_by_truth"),
        ),
    ]
