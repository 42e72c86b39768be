"""Repeats an HTTP request when the server or the network asks for patience."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx

from scirev.errors import ScirevError

Result = TypeVar("Result")

ATTEMPTS = 5
LONGEST_WAIT = 600
_TEMPORARY = (408, 429, 500, 502, 503, 504)

log = logging.getLogger("scirev")


def with_retries(attempt: Callable[[], Result], what: str, first_wait: float) -> Result:
    """Waits as long as Retry-After says, else twice as long each time. Lasting HTTP errors pass through."""
    for number in range(ATTEMPTS):
        try:
            return attempt()
        except httpx.HTTPStatusError as error:
            if error.response.status_code not in _TEMPORARY:
                raise
            problem, asked = f"HTTP {error.response.status_code}", _retry_after(error.response)
        except httpx.RequestError as error:
            problem, asked = str(error) or type(error).__name__, None
        wait = first_wait * 2**number if asked is None else asked
        if wait > LONGEST_WAIT:
            raise ScirevError(
                f"{what}: {problem}, and the server asks for a pause of {wait:,.0f} s. Try later."
            )
        if number + 1 < ATTEMPTS:
            log.warning("%s: %s; trying again in %.0f s", what, problem, wait)
            time.sleep(wait)
    raise ScirevError(f"{what}: {problem}, {ATTEMPTS} times in a row. What was done so far is kept.")


def checked_address(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL as error:
        raise ScirevError(f"{address} is not an address: {error}") from error
    if url.scheme not in ("http", "https") or not url.host:
        raise ScirevError(f"{address} must start with http:// or https://.")
    return url


def is_this_machine(url: httpx.URL) -> bool:
    """What goes to it must not pass through a proxy from the environment."""
    return url.host in ("localhost", "127.0.0.1", "::1")


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    try:
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
