"""Text copied from the Hugging Face dataset viewer."""

from scirev.ingest.containers.viewer.page import records

__all__ = ["records"]
