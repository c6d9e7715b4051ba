import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("pages", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Host",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("free_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lists", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("changed", models.PositiveIntegerField(default=0)),
                ("unchanged", models.PositiveIntegerField(default=0)),
                ("skipped", models.JSONField(default=dict)),
                ("problem", models.JSONField(null=True)),
                ("remark", models.JSONField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="crawls", to="jobs.job"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=2000, unique=True, verbose_name="address")),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                (
                    "schedule",
                    models.PositiveIntegerField(
                        choices=[
                            (0, "Only when asked"),
                            (15, "Every 15 minutes"),
                            (60, "Every hour"),
                            (360, "Every 6 hours"),
                            (1440, "Every day"),
                            (10080, "Every week"),
                        ],
                        default=60,
                        verbose_name="schedule",
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="enabled")),
                ("intranet", models.BooleanField(default=False, verbose_name="on an intranet")),
                ("delay", models.FloatField(default=1.0, verbose_name="seconds between requests")),
                ("encoding", models.CharField(blank=True, max_length=40, verbose_name="encoding")),
                ("link_pattern", models.CharField(blank=True, max_length=500, verbose_name="link pattern")),
                ("content_selector", models.CharField(blank=True, max_length=500, verbose_name="content selector")),
                ("site", models.CharField(editable=False, max_length=255)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("next_run_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("last_new_at", models.DateTimeField(editable=False, null=True)),
                ("unfinished", models.JSONField(default=dict, editable=False)),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="pages.category",
                        verbose_name="category",
                    ),
                ),
                (
                    "last_crawl",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="sources.crawl",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="crawl",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="crawls", to="sources.source"
            ),
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("url", models.TextField()),
                ("article_url", models.TextField(blank=True)),
                ("anchor_text", models.TextField(blank=True)),
                ("own", models.BooleanField(default=False)),
                ("etag", models.TextField(blank=True)),
                ("last_modified", models.TextField(blank=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["source", "due_at"], name="visit_by_source")],
                "constraints": [models.UniqueConstraint(fields=("key", "source"), name="one_visit_a_source")],
            },
        ),
    ]
