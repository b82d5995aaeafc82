"""Failures that may pass. A plain `Refused` is final."""

from blogtrawl.storage.records import Refused


class Unreachable(Refused):
    """The host could not be reached, which says nothing about the URL."""


class Broken(Refused):
    """This request failed on the way; the same one may work later."""


class NoResolver(Unreachable):
    """No name server could be reached."""
