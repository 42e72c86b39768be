"""The home folder as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import dagster as dg
from pydantic import PrivateAttr

from resources.home import Home
from resources.home.migration import upgraded
from resources.sources.raw_layer import RawLayer
from scirev.errors import ScirevError


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home folder. A run holds its lock from start to end, so runs take turns."""

    path: str
    _raw_layer: RawLayer | None = PrivateAttr(default=None)
    _inbox_before: str | None = PrivateAttr(default=None)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with upgraded(Home.find(self.path)):
            yield self

    @property
    def raw_layer(self) -> RawLayer:
        """One for the whole run, so that the sources are searched for once."""
        self._raw_layer = self._raw_layer or RawLayer(Home.find(self.path))
        return self._raw_layer

    @property
    def inbox_before(self) -> str | None:
        """The fingerprint of the inbox before this run searched it, if it has."""
        return self._inbox_before

    def note_inbox(self) -> None:
        self._inbox_before = self.raw_layer.inbox_fingerprint()[0]

    @contextmanager
    def open(self) -> Iterator[Home]:
        """The home. Errors meant for the user become the step's failure message."""
        try:
            yield Home.find(self.path)
        except (ScirevError, OSError) as error:
            raise dg.Failure(str(error), allow_retries=False) from error
