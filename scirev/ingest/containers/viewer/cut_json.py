"""JSON of which the viewer shows only the start."""

import re
from typing import Any

import jiter

from scirev.ingest.containers.record import Place

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)', re.DOTALL)


def parse_cut_json(text: str) -> tuple[Any, list[Place]]:
    """What is certain of the value, and the places in it that are unfinished.

    >>> parse_cut_json('[{"id": 1, "result": ["yes", "n')
    ([{'id': 1, 'result': ['yes', 'n']}], [(), (0,), (0, 'result'), (0, 'result', 1)])
    >>> parse_cut_json('{"id": 706')  # More digits may follow.
    ({}, [()])
    """
    structure = _STRING.sub('""', text)
    if structure[-1:].isdigit():
        text = text.rstrip("0123456789.eE+-")
    data = text.encode()
    value = jiter.from_json(data, partial_mode="trailing-strings")
    depth = sum(map(structure.count, "[{")) - sum(map(structure.count, "]}"))
    ends_in_string = value != jiter.from_json(data, partial_mode=True)

    # Whatever is still open is the last child of its parent.
    places: list[Place] = [()]
    inner = value
    for _ in range(depth - 1 + ends_in_string):
        if not inner or not isinstance(inner, list | dict):
            raise ValueError("the brackets do not match")
        last = len(inner) - 1 if isinstance(inner, list) else next(reversed(inner))
        places.append((*places[-1], last))
        inner = inner[last]
    return value, places
