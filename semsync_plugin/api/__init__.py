"""The catalog object behind every front end. Each module here gives it the methods for one kind of work."""

from .deciding import Deciding
from .evaluating import Evaluating
from .listing import Listing
from .syncing import Syncing


class Catalog(Syncing, Deciding, Evaluating, Listing):
    """A catalog file, created if need be. Use it from one thread; other threads and processes open their own.

    Wherever a method takes an `event`, that is its name or its folder.
    """
