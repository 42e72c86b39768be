"""The home folder as a Dagster resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import dagster as dg

from resources.home import Home
from resources.home.migration import upgraded
from scirev.errors import ScirevError


class HomeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home folder. A run holds its lock from start to end, so runs take turns."""

    path: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with upgraded(Home.find(self.path)):
            yield self

    @contextmanager
    def open(self) -> Iterator[Home]:
        """The home. Errors meant for the user become the step's failure message."""
        try:
            yield Home.find(self.path)
        except (ScirevError, OSError) as error:
            raise dg.Failure(str(error), allow_retries=False) from error
