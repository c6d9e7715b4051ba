import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("pages", "0001_initial"),
        ("sources", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="claim",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="claims", to="sources.source"
            ),
        ),
        migrations.CreateModel(
            name="Content",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="pages.page"
                    ),
                ),
                ("signature", models.BinaryField()),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="page",
            name="category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="pages",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="decided_by",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="label",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="model_category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="person_category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="pages", to="sources.source"
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="source_category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="page",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="pages.page"
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="page",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="pages.page"
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="previous_category",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pages.category",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="previous_decided_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="corrections",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="page",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="pages.page"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["category", "date", "id"], name="page_by_category"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["date", "id"], name="page_by_date"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["site", "date"], name="page_by_site"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["story", "category", "id"], name="page_by_story"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                condition=models.Q(("review_priority__isnull", False)),
                fields=["review_priority", "id"],
                name="page_to_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("page", "source"), name="one_claim_a_source"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["id", "category", "site", "date"], name="page_facets"),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(
                condition=models.Q(("review_priority__isnull", False)),
                fields=["review_reason", "review_priority", "id"],
                name="page_by_reason",
            ),
        ),
    ]
