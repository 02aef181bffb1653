"""The tool registry over MCP. The client is the model, with a model's limits and no more."""

import asyncio
import json
from contextlib import closing
from typing import Annotated, Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import Field, ValidationError

import prompts
from agent.campaign import info_pages, saved_campaigns
from agent.campaign.errors import CampaignError
from agent.campaign.store import Campaign
from agent.desk.rulings import answer
from agent.graph import tools
from agent.model.request_types import ToolCall
from agent.model.settings import home
from agent.narrate.events_as_facts import facts
from agent.narrate.rolls_and_changes import changes, roll_line
from agent.solo import new_campaign
from agent.solo.character_creation import OWN_STORY
from agent.solo.session import Session
from agent.solo.turn_report import Report
from rules import content
from rules.base_types import Frozen, Refusal, slug
from rules.engine import LONGEST_WISH, RULE_SETS, House, Story
from rules.journal import journal

_MOST_CAMPAIGNS_NAMED = 5
RulesName = Annotated[str, Field(json_schema_extra={"enum": list(RULE_SETS)})]


class Start(Frozen):
    """Resume the campaign of that name, or start a new one."""

    campaign: str | None = None
    rules: RulesName = content.DEFAULT_RULES
    adventure: str = Field(content.DEFAULT_ADVENTURE, description=", ".join(content.adventures()))
    character: str = Field("juno", description=", ".join(content.ready_made(content.DEFAULT_RULES)))
    goal: str = Field(
        "", max_length=LONGEST_WISH, description="The player's own: a story is written for it"
    )
    backstory: str = Field("", max_length=LONGEST_WISH)


class Look(Frozen):
    """The scene, the character, the journal and what could be done. It takes no time."""


class RuleQuestion(Frozen):
    """Ask about the rules or the odds, in plain words. It needs no game."""

    question: str
    rules: RulesName | None = None


class McpHost:
    """Holds only a campaign's name. Each call opens the save, so it sees other windows' turns."""

    def __init__(self, launched_with: str | None) -> None:
        self._launched_with = launched_with
        # This file outlives a restart, and says that the client has left the --campaign given.
        self._switched = home() / "mcp" / f"{launched_with}.switched"
        self._campaign = None if self._switched.exists() else launched_with

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        rule = tools.described(RuleQuestion).model_copy(update={"name": "rule"})
        listed = tools.described(Start), tools.described(Look), rule, *tools.actions()
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=each.name,
                    description=each.description,
                    input_schema=each.parameters,
                    annotations=types.ToolAnnotations(
                        read_only_hint=each.name in ("look", "rule"), open_world_hint=False
                    ),
                )
                for each in listed
            ]
        )

    async def call_tool(self, _: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return self._call(call.name, call.arguments or {})
        except ValidationError as error:
            problem = error.errors()[0]
            return _refused("malformed", f"{problem['loc'][0]}: {problem['msg']}.")
        except (ValueError, CampaignError, OSError) as error:
            return _refused("failed", str(error))

    def _call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if name == "rule":
            return self._rule(RuleQuestion.model_validate(arguments))
        if name == "start":
            return self._start(Start.model_validate(arguments))
        if not self._campaign:
            saved = [each.name for each in saved_campaigns.listings() if each.mode == "solo"]
            advice = "No campaign is open. Call start first, naming the one that you were playing."
            return _refused("not-started", advice, *saved[:_MOST_CAMPAIGNS_NAMED])
        with closing(saved_campaigns.load(self._campaign)) as campaign:
            session = Session(campaign)
            if name == "look":
                return _shown(campaign.name, session.report(_everything_known(session)))
            call = ToolCall(id="", name=name, arguments=json.dumps(arguments))
            return _shown(campaign.name, session.call(call))

    def _start(self, asked: Start) -> types.CallToolResult:
        name = asked.campaign if asked.model_fields_set else self._launched_with
        resumed = name and saved_campaigns.exists(name)
        with closing(
            saved_campaigns.load(name) if name and resumed else _new(asked, name)
        ) as campaign:
            report = Session(campaign).opening()
        if self._launched_with == campaign.name:
            self._switched.unlink(missing_ok=True)
        elif self._launched_with:
            self._switched.parent.mkdir(exist_ok=True)
            self._switched.touch()
        self._campaign = campaign.name
        return _shown(
            campaign.name, report, resumed=bool(resumed), instructions=prompts.render("mcp")
        )

    def _rule(self, asked: RuleQuestion) -> types.CallToolResult:
        rules, sheet, house = str(asked.rules or ""), None, House()
        if self._campaign:
            with closing(saved_campaigns.load(self._campaign)) as campaign:
                if rules in ("", (state := campaign.state).rules.NAME):
                    rules, sheet, house = state.rules.NAME, state.party[0], state.house
        ruling = answer(asked.question, rules or None, sheet, house)
        return _result(ruling.text, ruling.model_dump())


def serve(campaign: str | None) -> None:
    host = McpHost(campaign)
    server: Server[Any] = Server(
        "overseer",
        instructions=prompts.render("mcp"),
        on_list_tools=host.list_tools,
        on_call_tool=host.call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _new(asked: Start, name: str | None) -> Campaign:
    # A client names neither a file nor a seed: one could be read, and the other foretells the dice.
    builds = content.ready_made(asked.rules)
    if slug(asked.adventure) not in content.adventures() or slug(asked.character) not in builds:
        raise ValueError("Choose an adventure and a character from those that this tool lists.")
    build = builds[slug(asked.character)]
    own_story = asked.goal.strip() and "adventure" not in asked.model_fields_set
    story = Story(goal=" ".join(asked.goal.split()), backstory=" ".join(asked.backstory.split()))
    header = new_campaign.new_header(
        [build], OWN_STORY if own_story else asked.adventure, story=story
    )
    campaign = new_campaign.begin(header)
    return saved_campaigns.keep(campaign, name or saved_campaigns.unused_name(build.name))


def _everything_known(session: Session) -> str:
    view, book = session.view, journal(session.campaign.state, session.actor)
    pages = info_pages.sheet(view), info_pages.inventory(view), info_pages.journal(book)
    return "\n\n".join(pages)


def _shown(campaign: str, report: Report, **extra: object) -> types.CallToolResult:
    """The text is made from the structured result, since some clients pass on only one of them."""
    told = {
        "campaign": campaign,
        "rolls": [roll_line(event) for event in report.events if event.roll],
        "facts": facts(report.events, report.view),
        "changes": changes(report.events, report.view),
        "scene": prompts.render("scene", view=report.view, task="interpret", roomy=True, sent=()),
    }
    data = report.as_json() | told | extra
    return _result(prompts.render("mcp_result", **data), data)


def _refused(code: str, message: str, *choices: str) -> types.CallToolResult:
    data = {"refusal": Refusal(code=code, message=message, choices=choices).model_dump(mode="json")}
    return _result(prompts.render("mcp_result", **data), data)


def _result(text: str, data: dict[str, Any]) -> types.CallToolResult:
    words, failed = types.TextContent(type="text", text=text), bool(data.get("refusal"))
    return types.CallToolResult(content=[words], structured_content=data, is_error=failed)
