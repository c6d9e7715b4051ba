from django.db import models

from webapp.pages.models import Page


class Entry(models.Model):
    """A page's text as search sees it. The table `search_tokens`, which differs by database, indexes it."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="+")
    #: The folded headline, a line break, and the folded text.
    text = models.TextField()
