from compression import zstd
from typing import TYPE_CHECKING

from django.db import models

from webapp.pages.models import Page

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type PageIds = NDArray[np.int64]


class Entry(models.Model):
    """A page's text as search sees it. The segments index it."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="+")
    #: The folded headline, a line break, and the folded text.
    text = models.TextField()


class Segment(models.Model):
    """The token index of some pages. Its buckets never change."""

    MOST_BITS = 16

    #: How many pages it was written with, and about how many tokens they have together.
    pages = models.IntegerField()
    postings = models.IntegerField()
    #: It has 2 to this power buckets.
    bits = models.IntegerField()
    packed_ids = models.BinaryField()

    class Meta:
        ordering = ["id"]

    @property
    def first_bucket(self) -> int:
        return self.pk << self.MOST_BITS

    @property
    def page_ids(self) -> PageIds:
        """The page in each slot. 0 where it has been deleted, or changed and indexed again."""
        import numpy as np  # small commands load the models, and do without NumPy

        return np.frombuffer(zstd.decompress(self.packed_ids), "<i8").cumsum()

    @page_ids.setter
    def page_ids(self, ids: PageIds) -> None:
        steps = ids.astype("<i8")
        steps[1:] -= ids[:-1]  # nearly all are 1, so they take no room
        self.packed_ids = zstd.compress(steps.tobytes())


class Bucket(models.Model):
    """The arrays of a segment's `Postings`, for the keys that start with the same bits."""

    #: The segment's `first_bucket`, plus those bits.
    id = models.BigIntegerField(primary_key=True)
    keys = models.BinaryField()
    counts = models.BinaryField()
    slots = models.BinaryField()
