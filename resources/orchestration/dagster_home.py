"""Dagster's state inside the home folder, shared by the command line and the UI."""

from pathlib import Path

from resources.home import Home
from resources.storage.json_files import write_json

# Where `scirev ui` serves the report.
REPORT_VARIABLE = "SCIREV_REPORT_URL"

# YAML reads JSON.
_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "concurrency": {"runs": {"max_concurrent_runs": 1}},
    "python_logs": {"managed_python_loggers": ["scirev"], "python_log_level": "INFO"},
    # Capturing standard output would start helper processes for every run.
    "compute_logs": {
        "module": "dagster._core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
    "retention": {"sensor": {"purge_after_days": {"skipped": 1}}},
}
_WORKSPACE = {
    "load_from": [{"python_module": {"module_name": "pipelines.definitions", "location_name": "scirev"}}]
}


def prepare_dagster_home(home: Home) -> Path:
    """Writes the settings that are not there yet; those that are may be the owner's."""
    home.create()
    home.dagster.mkdir(exist_ok=True)
    for name, content in (("dagster.yaml", _SETTINGS), ("workspace.yaml", _WORKSPACE)):
        if not (home.dagster / name).exists():
            write_json(home.dagster / name, content)
    return home.dagster


def storage_settings(home: Home) -> dict[str, object]:
    """For a run outside the UI, on top of the home's own settings unless those choose a storage."""
    own = (home.dagster / "dagster.yaml").read_text("utf-8")
    event_log = {"module": "resources.orchestration.event_log", "class": "PooledEventLog"}
    folder = {"base_dir": str(home.dagster / "history" / "runs")}
    return (
        {}
        if "storage" in own.replace("_core.storage", "")
        else {"event_log_storage": event_log | {"config": folder}}
    )
