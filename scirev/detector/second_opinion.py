"""Asks a language model about the pairs of which the detector is unsure."""

import json
import logging
import os
import sqlite3
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx
import polars as pl

from scirev.detector.question import messages, without_thoughts, yes_or_no
from scirev.errors import ScirevError
from scirev.network.http_client import checked_address, is_this_machine, with_retries
from scirev.schema.mining import IS_REVISION, SCORE, SECOND_OPINION
from scirev.text import digest

KEY_VARIABLE = "SCIREV_LLM_API_KEY"
FIRST_WAIT = 1.0
_TOKENS_FOR_THINKING = 2000

log = logging.getLogger("scirev")


@dataclass(frozen=True)
class SecondOpinion:
    """A server with the OpenAI-compatible API. Each answer is stored as it comes, so a run can be resumed."""

    # Without it, only the stored answers count.
    address: str | None
    model: str
    cache: Path
    band: tuple[float, float] = (0.3, 0.7)
    max_tokens: int = 8

    def review(self, scored: pl.DataFrame, before: str, after: str) -> pl.DataFrame:
        """Adds `second_opinion`, which overrules `is_revision`. `before` and `after` name the texts."""
        unsure = scored.with_row_index("row number").filter(pl.col(SCORE.name).is_between(*self.band))
        opinions = pl.repeat(None, len(scored), dtype=pl.Boolean, eager=True).alias(SECOND_OPINION.name)
        if len(unsure):
            if self.address:
                log.info("Asking %s about %d of %d pairs", self.model, len(unsure), len(scored))
            answers = pl.Series(self._opinions(unsure.select(before, after).rows()), dtype=pl.Boolean)
            if self.address and (n_unclear := answers.null_count()):
                log.warning(
                    "%d answers were neither yes nor no, so the detector's decision stands. "
                    "A model that reasons first needs a higher --llm-max-tokens.",
                    n_unclear,
                )
            opinions.scatter(unsure["row number"], answers)
        overruled = pl.coalesce(SECOND_OPINION.name, IS_REVISION.name).alias(IS_REVISION.name)
        return scored.with_columns(opinions).with_columns(overruled)

    def _opinions(self, pairs: list[tuple[str, str]]) -> list[bool | None]:
        self.cache.parent.mkdir(parents=True, exist_ok=True)
        try:
            with (
                closing(sqlite3.connect(self.cache, 60, isolation_level=None)) as cache,
                self._client(self.address) if self.address else nullcontext() as client,
            ):
                cache.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
                return [yes_or_no(self._answer(client, cache, *pair)) for pair in pairs]
        except sqlite3.Error as error:
            raise ScirevError(f"{self.cache} cannot serve as the cache of answers: {error}") from error

    def _client(self, address: str) -> httpx.Client:
        url = checked_address(address.rstrip("/").removesuffix("/chat/completions"))
        key = os.environ.get(KEY_VARIABLE)
        return httpx.Client(
            base_url=url if url.path.strip("/") else url.copy_with(path="/v1"),
            headers={"Authorization": f"Bearer {key.strip()}"} if key else {},
            timeout=300,
            trust_env=not is_this_machine(url),
        )

    def _answer(self, client: httpx.Client | None, cache: sqlite3.Connection, before: str, after: str) -> str:
        request = {
            "model": self.model,
            "messages": messages(before, after),
            "temperature": 0,
            "max_tokens": self.max_tokens,
        }
        question = digest(json.dumps(request).encode())
        known = cache.execute("SELECT answer FROM answers WHERE question = ?", [question]).fetchone()
        # The first release also stored empty answers.
        if known and without_thoughts(str(known[0])):
            return str(known[0])
        if not client:
            return ""
        server = f"The language model at {client.base_url.copy_with(userinfo=b'')}"
        try:
            answer = with_retries(partial(_ask, client, request, server), server, FIRST_WAIT)
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            # A server that turns a key down may quote it.
            cause = f"Check ${KEY_VARIABLE}." if status in (401, 403) else error.response.text[:300]
            raise ScirevError(f"{server} answered HTTP {status}. {cause}") from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ScirevError(f"{server} did not answer with a chat completion.") from error
        if answer is None:
            return ""
        if not without_thoughts(answer):
            raise ScirevError(
                f"{server} gave an empty answer. A model that reasons first spends its {self.max_tokens:,} "
                f"tokens on thinking: give it more, as with --llm-max-tokens "
                f"{max(_TOKENS_FOR_THINKING, 2 * self.max_tokens)}, or choose one that does not reason."
            )
        cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", [question, answer])
        return answer


def _ask(client: httpx.Client, request: dict[str, object], server: str) -> str | None:
    """None if the model declines these texts, which must not hold up the other pairs."""
    response = client.post("chat/completions", json=request)
    if response.status_code == httpx.codes.BAD_REQUEST and "max_completion_tokens" in response.text:
        # OpenAI's reasoning models take only this name, which older servers ignore, and no temperature.
        renamed = {name: request[name] for name in ("model", "messages")}
        response = client.post(
            "chat/completions", json=renamed | {"max_completion_tokens": request["max_tokens"]}
        )
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS and "insufficient_quota" in response.text:
        raise ScirevError(
            f"{server} answered HTTP 429, insufficient_quota: the account's credit or quota is used up, "
            "so waiting does not help. Add some and run again; the answers so far are kept."
        )
    choice = response.raise_for_status().json()["choices"][0]
    if choice.get("finish_reason") == "content_filter" or choice["message"].get("refusal"):
        return None
    return str(choice["message"].get("content") or "")
