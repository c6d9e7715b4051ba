import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32, unique=True)),
                ("url", models.TextField(blank=True)),
                ("site", models.CharField(blank=True, max_length=255)),
                ("reference", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("summary", models.TextField(blank=True)),
                ("published", models.DateTimeField(null=True)),
                ("fetched_at", models.DateTimeField()),
                ("date", models.DateTimeField()),
                ("story", models.BigIntegerField(default=0)),
                ("decided_at", models.DateTimeField(null=True)),
                ("contested", models.BooleanField(default=False)),
                ("filed_by", models.BigIntegerField(db_index=True, default=0)),
                ("confidence", models.FloatField(null=True)),
                ("known", models.FloatField(null=True)),
                ("accepted", models.BooleanField(default=False)),
                (
                    "category_from",
                    models.CharField(
                        choices=[("person", "A person"), ("source", "Its source"), ("model", "The model")],
                        max_length=6,
                        null=True,
                    ),
                ),
                ("labelled_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "review_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("contested", "Two channels claim it"),
                            ("disputed", "The model disagrees with its source"),
                            ("uncertain", "The model is unsure"),
                            ("rejected", "It fits no category"),
                        ],
                        max_length=9,
                    ),
                ),
                ("review_priority", models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("previous_decided_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="DeletedPage",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="StoryBand",
            fields=[
                ("key", models.BigIntegerField(primary_key=True, serialize=False)),
                ("page_id", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fetched_at", models.DateTimeField()),
                ("url", models.TextField(blank=True)),
                ("anchor_text", models.TextField(blank=True)),
                ("content_selector", models.TextField(blank=True)),
                ("fingerprint", models.CharField(max_length=32)),
                ("parts", models.JSONField()),
                ("packed", models.BinaryField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "category",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="pages.category",
                    ),
                ),
            ],
        ),
    ]
