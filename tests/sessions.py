"""Whole sessions for tests to play, with no model or a scripted one."""

import json
from collections import deque
from pathlib import Path

from agent.campaign import saved_campaigns
from agent.model.request_types import Reply, ToolCall
from agent.model.settings import Settings
from agent.narrate.turn_listener import Audience
from agent.solo import new_campaign
from agent.solo.session import Session
from rules import content

HALT = str(Path(__file__).parent / "samples" / "halt.toml")
MOOD = "The wind gets up a little."
UNFORESEEN = "I juggle three imaginary oranges to pass the time"


def session(
    model=None, adventure=HALT, rules="special", seed="1", name=None, story=None, **settings
):
    """In memory, unless it is given a name."""
    header = new_campaign.new_header(
        [content.character("juno", rules)], adventure, seed, story=story
    )
    campaign = new_campaign.begin(header)
    return Session(
        saved_campaigns.keep(campaign, name) if name else campaign, Settings(**settings), model
    )


def call(name, /, **arguments):
    return ToolCall(id=f"scripted-{name}", name=name, arguments=json.dumps(arguments))


def kinds(report):
    return [event.kind for event in report.events]


def carried(report):
    return [item.id for item in report.view.sheet.inventory]


class Scripted:
    """Each reply is prose, a call, a list of calls or an exception. After the last, it is MOOD."""

    name = "scripted"

    def __init__(self, *replies):
        self.replies, self.requests = deque(replies), []

    def next_reply(self, request):
        return self.replies.popleft() if self.replies else MOOD

    def complete(self, request, allowance, listener=None):
        allowance.used += 1
        self.requests.append(request)
        reply = self.next_reply(request)
        if isinstance(reply, BaseException):
            raise reply
        if not isinstance(reply, str):
            return Reply(calls=reply if isinstance(reply, list) else [reply])
        for start in range(0, len(reply) if listener else 0, 7):
            if listener(reply[start : start + 7]) is False:
                return Reply(text=reply[: start + 7])
        return Reply(text=reply)

    @property
    def sent(self):
        """Every word of the last request."""
        return self.requests[-1].model_dump_json()


class Watcher(Audience):
    def __init__(self):
        self.order, self.prose = [], ""

    def resolved(self, events):
        self.order.append("dice")

    def hears(self, prose):
        self.order.append("prose")
        self.prose += prose
