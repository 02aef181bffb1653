"""The official SDK's client, against `overseer mcp` in a process of its own."""

import asyncio
import json

from mcp import Client, StdioServerParameters, types

from agent.campaign import saved_campaigns
from agent.replay import replay
from agent.ui.mcp_server import McpHost
from tests.command_line import OVERSEER, overseer
from tests.sessions import HALT, session


async def play(client):
    heard = []

    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        heard.append(result.model_dump_json())
        return result

    async def events(name, **arguments):
        result = await call(name, **arguments)
        assert not result.is_error, result.content
        return [event["kind"] for event in result.structured_content["events"]]

    names = {tool.name for tool in (await client.list_tools()).tools}
    assert names >= {"start", "look", "rule", "attack", "improvise"}
    assert not names & {"forget", "override", "set"}

    before = (await call("look")).structured_content
    assert (await call("attack", target="ruth", damage=99)).is_error
    assert (await call("use", item="minigun")).is_error
    assert (await call("start", adventure=HALT)).is_error
    assert (await call("start", seed="1")).is_error
    ruling = await call("rule", question="per 6 agi 7 no lockpick perk, easy lock, chances?")
    assert ruling.structured_content["basis"] != "unanswered"
    assert (await call("look")).structured_content == before

    assert "roll" in await events("attempt", target="locker", way="pick")
    await events("trade", how="buy", person="ruth", item="plank")
    assert "crafted" in await events("craft", item="bat")
    happened = await events("go", to="siding")
    while "fight-ended" not in happened:
        happened = await events("attack", target="raider")
    assert not any(secret in "".join(heard) for secret in ("derailed", "tripwire"))


def test_a_client_plays_a_check_a_craft_and_a_fight(home, tmp_path):
    session(name="halt", seed="2").campaign.close()  # this one misses the tripwire
    server = StdioServerParameters(
        command=OVERSEER[0],
        args=[*OVERSEER[1:], "mcp", "--campaign", "halt"],
        env={"OVERSEER_HOME": str(home)},
    )

    async def run():
        async with Client(server) as client:
            await play(client)

    asyncio.run(run())
    (path := tmp_path / "halt.jsonl").write_text(overseer("export", "halt").out)
    assert json.loads(path.read_text().splitlines()[-1])["called"]["name"] == "attack"
    assert replay(path) is None


def ask(host, name, **arguments):
    call = types.CallToolRequestParams(name=name, arguments=arguments)
    return asyncio.run(host.call_tool(None, call)).structured_content


def test_the_structured_result_is_enough_to_run_the_game():
    host = McpHost(None)
    started = ask(host, "start", campaign="Dry Run")
    assert (started["campaign"], started["resumed"]) == ("dry-run", False)
    assert "Call start" in started["instructions"]
    assert "Exits:" in started["scene"]
    searched = ask(host, "search")
    assert searched["facts"]
    assert "rules" in ask(host, "start", rules="chess")["refusal"]["message"]
    listed = asyncio.run(host.list_tools()).tools
    assert {each.name for each in listed if each.annotations.read_only_hint} == {"look", "rule"}


def test_a_client_starts_the_players_own_story_and_reads_the_journal():
    host = McpHost(None)
    ask(host, "start", campaign="mine", goal="Find my sister Mara")
    assert "Mara" in ask(host, "look")["narration"].partition("In hand")[2]


def test_a_restarted_server_asks_for_start_and_makes_no_save():
    ask(McpHost(None), "start", campaign="first")
    restarted = McpHost(None)
    for tool in ("search", "look", "no-such-tool"):
        refusal = ask(restarted, tool)["refusal"]
        assert (refusal["code"], refusal["choices"]) == ("not-started", ["first"])
    assert [each.name for each in saved_campaigns.listings()] == ["first"]
    assert ask(restarted, "start", campaign="first")["resumed"]


def test_a_restart_does_not_fall_back_to_a_campaign_that_the_client_left():
    session(name="halt").campaign.close()
    assert ask(McpHost("halt"), "look")["campaign"] == "halt"
    ask(McpHost("halt"), "start", campaign="other")
    assert ask(McpHost("halt"), "search")["refusal"]["code"] == "not-started"
    assert ask(McpHost("halt"), "start")["campaign"] == "halt"
    assert ask(McpHost("halt"), "look")["campaign"] == "halt"
