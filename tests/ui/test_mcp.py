"""The official SDK's client, against `overseer mcp` in a process of its own."""

import asyncio
import json

from mcp import Client, StdioServerParameters

from agent.replay import replay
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
