"""What went wrong with a request, what the player can do, and whether to try again."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from agent.model.protocol import ModelError

_TOOLS = re.compile(r"\btools?\b|tool_choice|function.call", re.I)
_LACKING = re.compile(
    r"support|requires? --|not (enabled|permitted|allowed|available)|un(recogni[sz]ed|known)", re.I
)
_ADVICE = {
    401: "The server refused the key. Set OPENAI_API_KEY or run `overseer setup`.",
    402: "The account is out of credit. Top it up or choose another model.",
    403: "The key may not use this model. Check its permissions or run `overseer setup`.",
    404: "The server has no such model or path. Check the model's name, and that the address "
    "ends in /v1; `overseer doctor` lists the models.",
    429: "The server is limiting requests. Wait a little or choose another model.",
}


class Failure(ModelError):
    """One attempt failed. `said` is the server's own text, which may hold the key."""

    def __init__(
        self,
        advice: str,
        said: str = "",
        *,
        retry: bool = False,
        down: bool = False,
        wait: float | None = None,
    ) -> None:
        super().__init__(advice)
        self.said = said
        self.retry = retry
        self.down = down  # the server is dead or overloaded, so leave it alone for a while
        self.wait = wait  # seconds before a retry; None leaves that to the back-off

    def blames(self, field: str) -> bool:
        """Whether the server turned the request down because it had this field."""
        if field == "tools":
            return bool(_TOOLS.search(self.said) and _LACKING.search(self.said))
        names = "response_format|schema|grammar" if field == "response_format" else re.escape(field)
        return not self.retry and bool(re.search(rf"(?<![a-z])({names})\b", self.said, re.I))


def garbled(what: str) -> Failure:
    return Failure(f"{what} If it keeps happening, run `overseer doctor`.", retry=True, wait=0)


def reported(error: Any, status: int | None = None, retry_after: str | None = None) -> Failure:
    """An error from the server. One sent inside HTTP 200 has no status, but may have a code."""
    details = error if isinstance(error, dict) else {"message": error}
    said = str(details.get("message") or error or "")
    labels = {str(details.get("code")), str(details.get("type"))}
    if status is None:
        codes = [int(label) for label in labels if re.fullmatch(r"[45]\d\d", label)]
        status = codes[0] if codes else 400 if "invalid_request_error" in labels else 500
    if "insufficient_quota" in labels:
        status = 402
    if status != 429 and re.search(r"context.(length|size|window)", f"{labels} {said}", re.I):
        return Failure("The model's context is too small. Raise it or lower --context.", said)
    if status in (408, 409, 429) or status >= 500:
        advice = _ADVICE.get(status, f"The server failed ({status}). Check its log or status page.")
        return Failure(advice, said, retry=True, down=True, wait=_seconds(retry_after))
    refused = f"The server refused the request ({status}). Try another model, or `overseer doctor`."
    return Failure(_ADVICE.get(status, refused), said)


def _seconds(retry_after: str | None) -> float | None:
    if retry_after is None:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return None
