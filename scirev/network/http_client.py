"""Repeats an HTTP request when the server or the network asks for patience."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
import tenacity

from scirev.errors import ScirevError

Result = TypeVar("Result")

ATTEMPTS = 5
LONGEST_WAIT = 600
_TEMPORARY = (408, 429, 500, 502, 503, 504)

log = logging.getLogger("scirev")


def with_retries(attempt: Callable[[], Result], what: str, first_wait: float) -> Result:
    """Waits as long as Retry-After says, else twice as long each time. Lasting HTTP errors pass through."""
    doubling = tenacity.wait_exponential(first_wait)

    def wait(state: tenacity.RetryCallState) -> float:
        error = _error_of(state)
        asked = _retry_after(error.response) if isinstance(error, httpx.HTTPStatusError) else None
        seconds = doubling(state) if asked is None else asked
        if seconds > LONGEST_WAIT:
            raise ScirevError(
                f"{what}: {_problem(state)}, and the server asks for a pause of {seconds:,.0f} s. Try later."
            )
        return seconds

    def announce(state: tenacity.RetryCallState) -> None:
        log.warning("%s: %s; trying again in %.0f s", what, _problem(state), state.upcoming_sleep)

    def give_up(state: tenacity.RetryCallState) -> None:
        raise ScirevError(
            f"{what}: {_problem(state)}, {ATTEMPTS} times in a row. What was done so far is kept."
        )

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_temporary),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=wait,
        before_sleep=announce,
        retry_error_callback=give_up,
    )
    return retrying(attempt)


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


def _is_temporary(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in _TEMPORARY
    return isinstance(error, httpx.RequestError)


def _error_of(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _problem(state: tenacity.RetryCallState) -> str:
    error = _error_of(state)
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    return str(error) or type(error).__name__


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    try:
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
