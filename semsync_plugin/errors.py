"""Errors whose text is meant for the user."""


class SemsyncError(Exception):
    """A problem that the user can fix; the message names the cause."""


class UnreadableFile(SemsyncError):
    """One file cannot be used. It is skipped, and the run goes on."""

    def __init__(self, cause: str, passing: bool = False) -> None:
        super().__init__(cause)
        self.passing = passing  # the cause lies outside the file's bytes, so the next run tries again


class HostOffline(SemsyncError):
    """A host's server is of no use for now."""
