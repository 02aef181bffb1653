import json
import threading

import pytest

from agent.model.request_types import Usage
from tests.model.support import named
from tests.model_server import Raw, calls, chunk, plain, prose, stream

RAT, DOG = '{"target": "rat"}', '{"target": "dog"}'


def part(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def in_pieces(text, size):
    pieces = (chunk(content=text[at : at + size]) for at in range(0, len(text), size))
    return stream(*pieces, chunk("stop"))


TWO_CALLS = {
    "by the book, interleaved": [
        part("", "attack", index=0, id="a"),
        part(DOG[:5], "attack", index=1, id="b"),
        part(RAT, index=0),
        part(DOG[5:], index=1),
    ],
    "no index": [part(RAT[:5], "attack", id="a"), part(RAT[5:]), part(DOG, "attack", id="b")],
    "index always 0": [part(RAT, "attack", index=0, id="a"), part(DOG, "attack", index=0, id="b")],
    "empty ids": [part(RAT, "attack", index=0, id=""), part(DOG, "attack", index=0, id="")],
    "one id": [part(RAT, "attack", index=0, id="a"), part(DOG, "attack", index=0, id="a")],
    "name in every piece": [
        part(RAT[:5], "attack", index=0, id="a"),
        part(RAT[5:], "attack", index=0, id="a"),
        part("", "attack", index=0, id="a"),
        part(DOG, "attack", index=1, id="b"),
    ],
    "objects": [part({"target": "rat"}, "attack"), part({"target": "dog"}, "attack")],
}


@pytest.mark.parametrize("finish", ["stop", "tool_calls"])
@pytest.mark.parametrize("dialect", TWO_CALLS)
def test_two_calls_stay_two(server, caller, dialect, finish):
    server.script(stream(*TWO_CALLS[dialect], chunk(finish)))
    reply = caller.ask("calls")
    assert named(reply) == [("attack", RAT), ("attack", DOG)]
    assert len({call.id for call in reply.calls} - {""}) == 2
    assert not reply.cut_off


def test_cut_off_arguments_are_not_repaired(server, caller):
    server.script(calls(("attack", '{"target": "ra')))
    assert named(caller.ask("calls")) == [("attack", '{"target": "ra')]


def test_usage_comes_in_a_chunk_without_choices(server, caller):
    usage = {"prompt_tokens": 90, "completion_tokens": 7}
    usage["prompt_tokens_details"] = {"cached_tokens": 64}
    server.script(stream(chunk("stop", content="Dust."), {"choices": [], "usage": usage}))
    assert caller.ask().usage == Usage(prompt=90, cached=64, completion=7)


def test_plain_json_for_a_stream_request(server, caller):
    call = {"id": "a", "function": {"name": "attack", "arguments": RAT}}
    message = {"content": "Dust.", "tool_calls": [call, call]}
    server.script(plain({"choices": [{"message": message}]}))
    reply = caller.ask()
    assert (reply.text, named(reply)) == ("Dust.", [("attack", RAT)] * 2)


def test_a_stream_with_the_wrong_content_type(server, caller):
    server.script(Raw(prose("Dust blows.").body, kind="application/json"))
    assert caller.ask().text == "Dust blows."


@pytest.mark.parametrize(
    "first",
    [
        {"reasoning": "Plan."},
        {"reasoning_content": "Plan.", "content": None},
        {"content": [{"type": "thinking", "thinking": "Plan."}]},
    ],
)
def test_reasoning_in_its_own_field(server, caller, first):
    server.script(stream(chunk(**first), chunk("stop", content="Dust.")))
    assert caller.ask().text == "Dust."


CALL = f'{{"name": "attack", "arguments": {RAT}}}'
XML = "<function=attack>\n<parameter=target>\nrat\n</parameter>\n</function>"


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize(
    ("noise", "recovered"),
    [
        (f"<think>I could {CALL}.</think>\n", 0),
        ("[THINK]Plan.[/THINK]", 0),
        ("<|channel|>analysis<|message|>Plan.<|end|><|channel|>final<|message|>", 0),
        (f"<tool_call>\n{CALL}\n</tool_call>", 1),
        (f"<tool_call>{XML}</tool_call>", 1),
        (XML, 1),
        (f"```json\n{CALL}\n```", 1),
        (f"[\n  {CALL}, {CALL}]", 2),
        (f"[TOOL_REQUEST]{CALL}[END_TOOL_REQUEST]", 1),
        ('{"note": "a } and a \\" inside"}', 0),
        ('[attack(target="rat")]', 0),
    ],
)
def test_the_listener_hears_only_prose(server, streaming, noise, recovered, size):
    server.script(in_pieces(f"{noise} Dust blows.\n", size))
    reply = streaming.ask()
    assert reply.text == "Dust blows."
    assert named(reply) == [("attack", RAT)] * recovered


@pytest.mark.parametrize(
    "tail", ["<think>And now", f"<tool_call>{CALL[:-3]}", CALL[:-1], "<tool_c", "[TOOL_CALLS]x"]
)
def test_an_unfinished_leak_is_neither_shown_nor_repaired(server, streaming, tail):
    server.script(in_pieces(f"Dust blows. {tail}", 3))
    reply = streaming.ask()
    assert (reply.text, reply.calls) == ("Dust blows.", [])


@pytest.mark.parametrize("size", [1, 1000])
def test_ordinary_prose_is_untouched(server, streaming, size):
    text = 'You rest (briefly). "Okay," she says: 3 < 4 [sic].\n\nThe sign reads <EXIT>. 砂が舞う。'
    server.script(in_pieces(text, size))
    assert streaming.ask().text == text


def test_a_wrapping_tag_is_dropped_and_its_words_kept(server, streaming):
    server.script(in_pieces("<narrator>Dust blows.</narrator>", 2))
    assert streaming.ask().text == "Dust blows."


def test_control_characters_are_dropped(server, caller):
    server.script("Dust\x1b\x07 blows\ud800.")
    assert caller.ask().text == "Dust blows."


@pytest.mark.parametrize("size", [1, 1000])
def test_reasoning_with_only_a_closing_tag(server, caller, size):
    server.script(*[in_pieces("A hit, so the rat should die now.\n</think>\n\nIt dies.", size)] * 2)
    assert [caller.ask().text, caller.ask().text] == ["It dies.", "It dies."]


def test_slow_untagged_reasoning_is_known_by_its_opening(server, caller, monkeypatch):
    monkeypatch.setattr("agent.model.reply_text_cleanup._DOUBT_SECONDS", 0)
    server.script(in_pieces("Okay, the user wants me to narrate a hit.</think>It dies.", 2))
    assert caller.ask().text == "It dies."


def test_a_late_closing_tag_stops_the_reply_and_is_remembered(server, streaming):
    server.script(*["A hit, then. </think> It dies."] * 2)
    assert streaming.ask().cut_off
    assert streaming.ask().text == "It dies."


def test_reasoning_without_content_is_asked_again(server, caller):
    server.script(stream(chunk("length", reasoning="Plan.", content="")), "Dust.")
    assert caller.ask().text == "Dust."


def test_prose_is_heard_before_the_reply_ends(server, streaming):
    heard = threading.Event()

    def pieces():
        yield stream(chunk(content="Dust blows. ")).body
        yield prose("Heard." if heard.wait(10) else "Not heard.").body

    server.script(Raw(pieces()))
    assert streaming.ask(listener=lambda _: heard.set() or True).text == "Dust blows. Heard."


def test_the_listener_can_stop_the_reply(server, streaming):
    server.script(Raw(prose("One two three four", finish=None).body, hang=True))
    reply = streaming.ask(listener=lambda text: "two" not in text)
    assert (reply.text, reply.cut_off) == ("One two", True)
    assert server.hung_up.wait(10)


def test_a_listeners_own_error_is_not_mistaken_for_the_servers(server, caller):
    server.script("Dust.")
    with pytest.raises(json.JSONDecodeError):
        caller.ask(listener=json.loads)
    assert len(server.requests) == 1


def test_endless_prose_is_capped(server, caller):
    server.script(Raw(prose("dust " * 50, finish=None).body, hang=True))
    reply = caller.ask(max_characters=24)
    assert (reply.text, reply.cut_off) == ("dust dust dust dust dust", True)
    assert server.hung_up.wait(10)


def test_endless_arguments_are_capped(server, caller):
    server.script(stream(part('{"target": "', "attack"), *[part("a" * 100)] * 50, hang=True))
    reply = caller.ask("calls", max_characters=100)
    assert reply.cut_off
    assert len(reply.calls[0].arguments) < 1000


def test_reasoning_does_not_count_towards_the_cap(server, caller):
    server.script(in_pieces(f"<think>{'plan ' * 400}</think>Dust.", 50))
    reply = caller.ask(max_characters=5)
    assert (reply.text, reply.cut_off) == ("Dust.", False)
