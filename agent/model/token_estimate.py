"""Counting tokens without the model's tokeniser, erring on the high side."""

import json
import re
from functools import lru_cache

from agent.model.request_types import Request

# A short run of letters, or any one digit, mark or line end.
_TOKEN = re.compile(r"[A-Za-z]{1,6}|[^A-Za-z ]")


@lru_cache(maxsize=1024)  # a conversation is counted again for each request
def tokens(text: str) -> int:
    beyond_ascii = len(text.encode(errors="replace")) - len(text)  # at worst, a token a byte
    return max(len(_TOKEN.findall(text)) + beyond_ascii, len(text) // 4 + 1)


def request_tokens(request: Request) -> int:
    """All that a request takes of the context, with the reasoning that it sends back."""
    data = [json.dumps(tool.model_dump()) for tool in request.tools]
    text = 0
    for message in request.messages:
        text += tokens(message.content) + 8  # a chat template's framing
        text += sum(tokens(call.name + call.arguments) + 16 for call in message.calls)
        data += [json.dumps(part.extra) for part in message.parts if part.extra]
    return text + sum(map(len, data)) // 3
