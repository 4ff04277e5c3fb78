"""Send one request, once. Retries are the predictor's, which counts the tokens of each."""

import json
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

import httpx2
import openai

from extraction.events import Json
from extraction.llm.endpoint import Endpoint
from extraction.messages import storable

MAX_REPLY_BYTES = 2**20
CONNECT_SECONDS = 10
LONGEST_WAIT = 24 * 3600
NO_KEY = "none"  # without a key, the package would send OPENAI_API_KEY to this address


class Trouble(Enum):
    BUSY = auto()  # a rate limit or an outage: wait, and ask again
    FAULT = auto()  # it stalled or broke on this request, and may again
    REJECTED = auto()  # it does not take this request
    FATAL = auto()  # it will take none until someone mends the settings


@dataclass(frozen=True)
class Reply:
    content: str
    finish_reason: str
    refused: bool
    tokens: int | None  # None: the server did not say


@dataclass(frozen=True)
class Failure:
    trouble: Trouble
    cause: str
    tokens: int | None = 0  # None: the server may have done the work, and may charge for it
    retry_after: float | None = None


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.sdk = openai.OpenAI(
            base_url=endpoint.address,
            api_key=endpoint.key or NO_KEY,
            max_retries=0,
            timeout=openai.Timeout(endpoint.timeout, connect=CONNECT_SECONDS),
            # A redirect would take the text to an address that nobody agreed to.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def send(self, request: Json) -> Reply | Failure:
        """No error leaves here, since a server's or a library's words may quote the key."""
        try:
            return _reply(json.loads(self._post(request)))
        except openai.APIStatusError as error:
            return self._refusal(error)
        except (openai.APIConnectionError, httpx2.HTTPError, TimeoutError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                return Failure(Trouble.BUSY, f"It cannot be reached: {self._quoted(cause)}")
            if isinstance(cause, httpx2.TimeoutException | TimeoutError):
                late = f"It did not answer within {self.endpoint.timeout:g} seconds."
                return Failure(Trouble.FAULT, late, None)
            return Failure(Trouble.FAULT, f"Its answer broke off: {self._quoted(cause)}", None)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Failure(Trouble.FAULT, "Its answer is not a chat completion.", None)

    def _post(self, request: Json) -> bytes:
        """The package's timeout is for each read, so a reply that trickles needs a deadline too."""
        deadline, body = time.monotonic() + self.endpoint.timeout, bytearray()
        with self.sdk.chat.completions.with_streaming_response.create(
            model=request["model"], messages=request["messages"], extra_body=request
        ) as response:
            for part in response.iter_bytes():
                body += part
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > MAX_REPLY_BYTES:
                    raise ValueError
        return bytes(body)

    def _refusal(self, error: openai.APIStatusError) -> Failure:
        status = error.status_code
        if status in (401, 403):  # the server's words often quote a part of the key
            return Failure(Trouble.FATAL, f"It refused the key (HTTP {status}).")
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        cause = f"It answered HTTP {status}: {self._quoted(said or 'no reason given')}"
        if status in (408, 409, 429, 502, 503, 504, 529) and error.code != "insufficient_quota":
            tokens = None if status in (502, 504) else 0  # a gateway cannot know what was done
            return Failure(Trouble.BUSY, cause, tokens, _retry_after(error.response.headers))
        if status >= 500:
            return Failure(Trouble.FAULT, cause, None)
        return Failure(Trouble.REJECTED if status in (400, 413, 422) else Trouble.FATAL, cause)

    def _quoted(self, said: object) -> str:
        words = str(said).replace(self.endpoint.key, "[key]") if self.endpoint.key else str(said)
        return storable(" ".join(words.split())[:300]).removesuffix(".") + "."


def _reply(body: Any) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    counts = [usage.get(name) for name in ("prompt_tokens", "completion_tokens", "total_tokens")]
    prompt, completion, total = (n if type(n) is int and 0 < n < 2**31 else 0 for n in counts)
    return Reply(
        content=message["content"] if isinstance(message.get("content"), str) else "",
        finish_reason=str(choice.get("finish_reason")),
        refused=bool(message.get("refusal")),
        tokens=max(prompt + completion, total) or None,
    )


def _retry_after(headers: httpx2.Headers) -> float | None:
    """The wait that a server asks for: in milliseconds, in seconds, or until a date."""
    readers = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    )
    for read in readers:
        with suppress(KeyError, ValueError):
            if not math.isnan(seconds := read()):
                return min(max(seconds, 0), LONGEST_WAIT)
    return None
