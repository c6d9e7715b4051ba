from django.db import models


class Source(models.Model):
    url = models.TextField(unique=True)
    category = models.ForeignKey("pages.Category", models.SET_NULL, null=True, blank=True, related_name="sources")
