"""The bundled sample's model-written records must never count towards a real corpus's figures."""

import logging

from resources.sources.registry import SAMPLE, Registry

log = logging.getLogger("scirev")


def retire_sample(registry: Registry) -> None:
    sources = registry.sources
    sample = registry.within(registry.location(SAMPLE), sources)
    real = {source.format for key, source in sources.items() if key not in sample} - {None}
    if shared := real & {sources[key].format for key in sample}:
        registry.forget(SAMPLE)
        log.warning("The bundled sample is left out, since this home has real %s data", min(map(str, shared)))
