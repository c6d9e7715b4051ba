from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import Role

NAME_LENGTH = 100


class Token(models.Model):
    """Lets a program act as its user. The secret itself is shown once and never stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    #: The most that it may do. It never does more than its user's present role allows.
    role = models.CharField(_("role"), max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: Only the day, so that a busy token is written once a day and not on every request.
    last_used_on = models.DateField(null=True)

    class Meta:
        ordering = ["-id"]
