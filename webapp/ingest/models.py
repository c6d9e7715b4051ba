from django.conf import settings
from django.db import models
from django.utils import timezone


class StagedUpload(models.Model):
    """A file whose preview someone is looking at. It is kept for an hour, and is no part of the archive."""

    #: Random, since on a public site it is all that tells one visitor's file from another's.
    key = models.CharField(max_length=32, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)
    #: The last import that was started from it.
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True)
    data = models.BinaryField()


class PendingRepair(models.Model):
    """A migration adds one for a repair that needs today's tables. It stays until that is done, even after a kill."""
