"""Where the heavy work runs, and how much of it, as a Dagster resource."""

from functools import partial
from typing import Any

import dagster as dg
from pydantic import Field

from resources.clients.cluster import cluster_workers
from resources.home import Home
from scirev.parallel.workers import WorkerSource, local_workers


class ComputeResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The workers for reading, mining and enrichment."""

    cluster: str | None = Field(
        default=None, description="A Dask scheduler's address. Without it, this machine works."
    )
    jobs: int | None = Field(
        default=None, ge=1, description="Worker processes on this machine. By default, one per core."
    )
    llm: str | None = Field(
        default=None, description="Where the language model of `scirev run --llm-model` is to be asked."
    )
    load_only: bool = Field(default=False, description="Enrich nothing new, and write no report.")

    def get_resource_definition(self) -> Any:
        """Dagster's schema knows no ranges, so they are checked as the config is resolved, before any run."""
        definition = super().get_resource_definition()
        return definition.configured(_within_ranges, definition.config_schema, self.__doc__)

    def workers(self, home: Home) -> WorkerSource:
        return (
            partial(cluster_workers, self.cluster, home)
            if self.cluster
            else partial(local_workers, self.jobs)
        )


def _within_ranges(config: dict[str, Any]) -> dict[str, Any]:
    if (jobs := config.get("jobs")) is not None and jobs < 1:
        problem = f"compute.jobs must be 1 or more, and is {jobs}."
        raise dg.DagsterInvalidConfigError(problem, [], config)  # type: ignore[no-untyped-call]
    return config
