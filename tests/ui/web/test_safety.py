import json
import re
import signal
import sys
from pathlib import Path
from subprocess import run
from urllib.parse import urlsplit

import pytest

from agent.campaign import saved_campaigns
from agent.model.settings import Settings, save_settings, saved_settings, settings_file
from agent.ui.web.app import create_app
from agent.ui.web.running_games import Games
from agent.ui.web.security import MAX_BODY, MAX_UPLOAD, Access
from tests.command_line import overseer, started
from tests.model_server import STALL, ModelServer, error
from tests.sessions import HALT
from tests.ui.web.support import Client, Site, saved

KEY = "sk-a-scripted-key"


def test_the_command_listens_on_loopback_and_stops_cleanly_in_mid_turn(model):
    saved()
    model.script(STALL)
    flags = ("--no-open", "--port", "0", "--model", "scripted", "--base-url", model.url)
    with started("web", *flags) as process:
        try:
            link = process.stdout.readline().split()[-1]
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", link)
            client = Client(urlsplit(link).port)
            stream = client.open(f"/api/turns/{client.send('north', 0).json['playing']}")
            assert model.hanging.wait(60)
        finally:
            process.send_signal(signal.SIGINT)
        assert b'"gone"' in stream.read()
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert saved_campaigns.listings()[0].turn == 1


def test_a_port_in_use_is_explained(site):
    result = overseer("web", "--no-open", "--port", site.port)
    assert result.code == 2
    assert "already in use" in result.err


def test_the_command_line_starts_without_the_server():
    check = "import sys, agent.ui.command_list; sys.exit('fastapi' in sys.modules)"
    assert run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_play(site, headers):
    saved()
    assert site.ask("/api/games/halt", **headers).status == 403
    assert site.send("north", 0, **headers).status == 403
    assert site.game()["number"] == 0


def test_only_json_of_a_modest_size_is_read(site):
    saved()
    assert site.send("north", 0, Content_Type="text/plain").status == 415
    assert site.send("north", 0, Content_Length=str(MAX_BODY + 1)).status == 413
    assert site.send("north", 0, Host="localhost:9", Origin="http://localhost:9").status == 202


def test_every_answer_carries_the_policy_and_shares_nothing(site):
    for path in ("/", "/js/main.js", "/api/campaigns", "/nothing"):
        headers = site.ask(path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert "Access-Control-Allow-Origin" not in headers


def test_any_address_but_loopback_gets_a_token():
    assert [Access.at(each).token for each in ("127.0.0.1", "::1")] == ["", ""]
    tokens = {Access.at(each).token for each in ("0.0.0.0", "::", "192.0.2.7")}
    assert len(tokens) == 3 and min(map(len, tokens)) >= 32


def test_a_token_is_needed_for_everything_and_is_swapped_for_a_cookie():
    with Site(token="sesame") as site:
        for path in ("/", "/api/campaigns", "/?token=", "/?token=s%C3%A9same"):
            assert site.ask(path).status == 401
        welcome = site.ask("/?token=sesame")
        assert (welcome.status, welcome.headers["Location"]) == (303, "/")
        cookie, *attributes = welcome.headers["Set-Cookie"].split("; ")
        assert "HttpOnly" in attributes
        assert site.ask("/api/campaigns", Cookie=cookie).status == 200
        assert site.ask("/api/campaigns", Cookie=cookie, Origin="http://x.example").status == 403


def test_the_key_never_reaches_the_page(site, model):
    saved()
    model.script(*[error(400, f"Bad key {KEY}")] * 9)
    choice = {"base_url": model.url, "model": "scripted", "api_key": KEY}
    site.restart(model.settings(api_key=KEY))
    answers = [
        site.ask("/api/model").text,
        site.ask("/api/model/test", choice).text,
        site.ask("/api/model", choice).text,
        site.ask("/api/model", choice | {"context": KEY}).text,
        site.ask("/api/model", {"api_key": KEY}).text,
        json.dumps(site.play("north")),
        json.dumps(site.play(f"/remember {KEY}")),
        site.ask("/api/campaigns/halt/export/transcript").text,
    ]
    assert "Bad key" in answers[1]
    assert not [each for each in answers if KEY in each]


@pytest.mark.parametrize("source", ["file", "environment"])
def test_the_key_does_not_follow_a_change_of_address(site, model, monkeypatch, source):
    saved()
    settings = model.settings(api_key=KEY)
    if source == "file":
        save_settings(settings)
    else:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
    site.restart(settings)
    with ModelServer() as elsewhere:
        site.ask("/api/model/test", {"base_url": model.url, "model": "scripted"})
        for route in ("/api/model/test", "/api/model"):
            site.ask(route, {"base_url": elsewhere.url, "model": "scripted"})
        tested = len(elsewhere.headers)
        site.play("north")
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert 0 < tested < len(elsewhere.headers)
    assert KEY not in "".join(map(str, elsewhere.headers)) + settings_file().read_text()


def test_saving_the_same_address_keeps_its_key(site, model):
    save_settings(model.settings(api_key=KEY))
    assert site.ask("/api/model", {"base_url": f"{model.url}/", "model": "other"}).json["has_key"]
    assert saved_settings() == model.settings(api_key=KEY, model="other")


def test_no_secret_of_the_adventure_reaches_the_page(site):
    saved(seed="2")  # on which the tripwire goes unnoticed
    shown = json.dumps([site.play("talk to ruth"), site.play("pick the lock"), site.game()])
    assert "Ruth" in shown
    assert not re.search("derailed|boots|tripwire|raider|never come up|seed", shown)


def test_a_page_cannot_name_a_file(site, home):
    saved()
    sheet = home / "mae.toml"
    sheet.write_text(site.ask("/api/campaigns/halt/export/character").text)
    new = {"rules": "special", "adventure": "wasteland", "ready_made": "juno"}
    for path in ({"adventure": HALT}, {"ready_made": str(sheet)}, {"campaign": "../outside"}):
        assert site.ask("/api/campaigns", new | path).status == 400
    assert site.ask("/api/tables", {"rules": "special", "adventure": HALT}).status == 400
    fight = {"rules": "special", "party": [str(sheet)], "foes": "raider"}
    assert site.ask("/api/forecasts", fight).status == 400
    assert site.ask("/../server.py").status == 404
    assert [each.name for each in saved_campaigns.listings()] == ["halt"]
    site.ask("/api/tables", {"rules": "special"})
    for line in (f"add {sheet}", f"add < {sheet}"):
        assert site.ask("/api/tables/table/commands", {"line": line, "after": 0}).json["refused"]


def test_every_route_is_guarded(site):
    saved()
    app = create_app(Games(Settings()), Access("127.0.0.1"))
    paths = app.openapi()["paths"]
    assert {"/api/uploads/{kind}", "/api/games/{name}/edits"} <= paths.keys()
    for template, methods in paths.items():
        path = re.sub(r"\{\w+\}", "halt", template)
        body = {} if "post" in methods else None
        assert site.ask(path, body, Origin="http://other.example").status == 403
        assert site.ask(path, body, Host="rebound.example").status == 403
        if "post" in methods:
            assert site.ask(path, body, Content_Type="multipart/form-data").status == 415
    assert [(each.name, each.turn) for each in saved_campaigns.listings()] == [("halt", 0)]


@pytest.mark.parametrize(
    ("kind", "flags"),
    [
        ("transcript", ["import"]),
        ("lore", ["--lore"]),
        ("adventure", ["--adventure"]),
        ("character", ["--character"]),
    ],
)
@pytest.mark.parametrize("data", [b"", "format = 1".encode("utf-16"), b'format = "1"'])
def test_an_upload_is_refused_in_the_command_lines_words(site, tmp_path, kind, flags, data):
    (file := tmp_path / "mine.json").write_bytes(data)
    refused = site.upload(kind, "mine.json", data)
    assert refused.status == 400
    assert refused.json["detail"] == overseer(*flags, file).err.strip().replace(
        str(file), file.name
    )


def test_an_uploads_name_and_size_are_limited(site):
    assert site.upload("adventure", "../../halt.toml", Path(HALT).read_bytes()).status == 201
    assert site.upload("transcript", "big", b"", Content_Length=str(MAX_UPLOAD + 1)).status == 413
    new = {"rules": "special", "adventure_upload": HALT, "ready_made": "juno"}
    assert site.ask("/api/campaigns", new).status == 400
