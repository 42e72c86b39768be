"""Errors whose message is written for the user."""


class ScirevError(Exception):
    """Stops a command. The message says what happened and what to do about it."""


class RefusedFile(ScirevError):
    """A whole file cannot be loaded; other files still can."""


class NotAnInput(RefusedFile):
    """Nothing shows that the file was meant as an input. One that was not named is passed over."""


class UnreadableFile(RefusedFile):
    """The fault lay in the disk or the network, so the same file is worth another try."""


class BadRecord(ScirevError):
    """One record cannot be loaded; the rest of its file still can."""
