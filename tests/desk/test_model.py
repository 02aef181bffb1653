"""Rulings with a model. Every model reply here is scripted."""

import json
from pathlib import Path

import pytest

from agent.desk import model_answer_check
from agent.desk.consultation import Consultation
from agent.desk.record_and_replay_rulings import Recorder
from agent.desk.rulings import MODEL_SAYS, answer
from agent.desk.tools import Finding
from agent.model import connect
from agent.model.token_estimate import tokens
from agent.replay import replay
from rules.systems.special import checks
from tests.model_server import ModelServer, calls, error

TRANSCRIPT = Path(__file__).parents[2] / "transcripts" / "rulings-scripted.jsonl"
LOCK = "per 6 agi 7 no lockpick perk, easy lock, chances?"
PICK = {"asks": ["chance"], "task": "lockpick", "stats": "perception 6, agility 7"}
PICK["skills"] = "lockpick untrained"


def consult(question, *replies, **options):
    with ModelServer(*replies) as server:
        talk = Consultation("special", connect(server.settings()), **options)
        return talk.ask(question), server.requests


def test_a_tools_numbers_and_citations_are_shown():
    prose = "She needs 7 or under, so 35% [lockpick-roll]."
    asked = "she is sharp-eyed (6) and nimble (7) but never learnt locks. how likely?"
    answered, requests = consult(asked, calls(("read", PICK)), prose)
    verdict, *_, words, _ = answered.ruling.answer.split("\n")
    assert verdict.startswith("7 or under")
    assert words == MODEL_SAYS + prose
    assert answered.ruling.read_as.startswith("Read by the model as")
    assert "Lockpick untrained" in answered.ruling.read_as
    assert (answered.ruling.chance, answered.ruling.basis) == ("7/20", "written")
    assert "7/20" in requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("prose", "invented", "fault"),
    [
        ("It is 9/20 [lockpick-roll].", "9/20", "a number"),
        ("It is 6/7.", "6/7", "a number"),
        ("She needs nineteen.", "nineteen", "a number"),
        ("It is 7/20 [bobby-pins].", "bobby", "a citation"),
        ("It is 7/20 [sneak-murder].", "sneak-murder", "a citation"),
        ("It is 7/20, see page 6.", "page", "a citation"),
    ],
)
def test_an_invented_number_or_citation_is_withheld(prose, invented, fault):
    answered, _ = consult(LOCK, prose)
    assert answered.ruling == answer(LOCK, "special")
    assert fault in answered.notice
    assert invented not in answered.ruling.answer + answered.notice


def test_an_invented_stat_cannot_be_passed_off_as_a_tools_result():
    invented = calls(("read", PICK | {"stats": "perception 6, agility 11"}))
    answered, requests = consult(LOCK, invented, "It is 11/20.")
    assert "does not give that agility" in requests[1]["messages"][-1]["content"]
    assert "11" not in answered.ruling.answer


def test_a_percentage_may_be_rounded():
    found = [Finding("7 or more: 7/12 (58.33%).")]
    assert model_answer_check.unsupported("About 58 percent, or 7 in 12.", [], found, "2d6") == ""
    assert model_answer_check.unsupported("About 60%.", [], found, "2d6") == "a number"


def test_a_suggestion_is_not_passed_off_as_a_rule():
    answered, _ = consult("can i dual wield pistols", "Let her, at one attack for each action.")
    assert answered.ruling.basis == "unanswered"
    assert answered.ruling.answer.split("\n")[1].startswith(MODEL_SAYS + "Let her")


def test_a_failed_model_leaves_the_built_in_answer_and_a_notice():
    answered, _ = consult(LOCK, error(401))
    assert answered.ruling == answer(LOCK, "special")
    assert "built-in answer" in answered.notice


def test_a_bad_call_goes_back_with_its_reason():
    bad = calls(("check", "{nonsense"), ("fly", {}), ("check", {"task": "juggling"}))
    answered, requests = consult(LOCK, bad, "It is 7/20.")
    assert all("not run" in each["content"] for each in requests[1]["messages"][-3:])
    assert MODEL_SAYS + "It is 7/20." in answered.ruling.answer


def test_endless_calls_stop_and_every_request_fits_the_context():
    searches = calls(*[("search", {"words": "crit tables"})] * 9)
    long = ("how do crits work, " * 60)[:1000]
    answered, requests = consult(long, *[searches] * 9, earlier=[long] * 8)
    assert 1 <= len(requests) <= 4
    assert "built-in answer" in answered.notice
    for request in requests:
        said = sum(tokens(each.get("content") or "") for each in request["messages"])
        assert said + len(json.dumps(request["tools"])) // 4 < 4096 - 300


def test_a_recording_replays_and_is_never_overwritten(tmp_path):
    path = tmp_path / "talk.jsonl"
    with ModelServer(calls(("read", PICK)), "It is 7/20.", error(401)) as server:
        talk = Consultation(None, connect(server.settings(api_key="sk-private")))
        recorder = Recorder(path, talk)
        for question in (LOCK, "and with agi 9?"):
            recorder.add(talk.ask(question))
    assert replay(path) is None
    assert "sk-private" not in path.read_text()
    with pytest.raises(ValueError, match="Cannot record"):
        Recorder(path, talk)


def test_the_kept_conversation_replays_until_a_rule_changes(monkeypatch):
    assert replay(TRANSCRIPT) is None
    monkeypatch.setattr(checks, "MISSING_PERK", -5)
    assert "question 1" in replay(TRANSCRIPT)


@pytest.mark.parametrize("text", ["", "[1]", '{"version": 2}', '{}\n{"question": 1}'])
def test_a_damaged_recording_is_named(tmp_path, text):
    (path := tmp_path / "bad.jsonl").write_text(text)
    with pytest.raises(ValueError, match=r"bad\.jsonl"):
        replay(path)


def test_a_replay_does_not_depend_on_the_reader(tmp_path):
    path, talk = tmp_path / "talk.jsonl", Consultation()
    Recorder(path, talk).add(talk.ask(LOCK))
    path.write_text(path.read_text().replace(LOCK, "words that no reader knows"))
    assert replay(path) is None
    assert "question 1" in replay(path, reread=True)


def test_a_true_number_in_a_false_sentence_is_never_the_verdict():
    answered, _ = consult(LOCK, "She needs 7 or more.")
    assert answered.ruling.answer.startswith("7 or under")
    assert MODEL_SAYS + "She needs 7 or more." in answered.ruling.answer
