"""Downloads the corpora from the Hugging Face Hub."""

import logging
import os
from pathlib import Path, PurePosixPath

from scirev.errors import ScirevError

REPOSITORIES = {"pararev": "taln-ls2n/pararev", "earlyscirev": "taln-ls2n/EarlySciRev"}

_DATA_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet", ".csv", ".tsv")
_HUB_METADATA = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")

log = logging.getLogger("scirev")


def fetch_corpus(corpus: str, folder: Path) -> list[Path]:
    """Downloads the repository's data files. Each appears whole, and is fetched again only if it changed."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import HfApi

    repository, hub = REPOSITORIES[corpus], HfApi()
    try:
        listed = hub.list_repo_files(repository, repo_type="dataset")
        wanted = [name for name in listed if _is_data(PurePosixPath(name))]
        if left_out := sorted(set(listed) - set(wanted)):
            log.info("Not data, so left out: %s", ", ".join(left_out))
        paths = []
        for number, name in enumerate(wanted, start=1):
            log.info("Fetching %s (%d of %d)", name, number, len(wanted))
            paths.append(Path(hub.hf_hub_download(repository, name, repo_type="dataset", local_dir=folder)))
    # The hub's client raises its own errors and those of its HTTP library, which has changed before.
    except Exception as error:
        raise ScirevError(f"{repository} could not be fetched from {hub.endpoint}: {error}") from error
    if not paths:
        raise ScirevError(f"{repository} has no {', '.join(_DATA_SUFFIXES)} file.")
    return paths


def _is_data(name: PurePosixPath) -> bool:
    is_visible = not name.is_absolute() and not any(part.startswith(".") for part in name.parts)
    is_data = name.name.lower().removesuffix(".gz").endswith(_DATA_SUFFIXES)
    return is_visible and is_data and name.name not in _HUB_METADATA
