import pytest
import typer
from typer.testing import CliRunner

from agent.model.settings import Settings, load_settings, save_settings, settings_file
from agent.ui import setup_and_doctor_commands as setup
from tests.model_server import ModelServer, Raw, calls, error

PASS = (calls(("go", {"place": "barn"})), "You reach the barn.")
app = typer.Typer()
app.command()(setup.setup)
app.command()(setup.doctor)


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("OVERSEER_HOME", str(tmp_path))
    for name in ("OVERSEER_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with ModelServer() as server:
        presets = [p._replace(url=p.url and server.url) for p in setup.PROVIDERS]
        monkeypatch.setattr(setup, "PROVIDERS", presets)
        yield server


def run(*arguments, answers=()):
    typed = "".join(f"{answer}\n" for answer in answers)
    return CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False, color=True)


def test_a_local_server_is_listed_tested_and_saved(server):
    server.models = ["large", "small"]
    server.script(*PASS)
    result = run("setup", answers=["99", " OLLAMA ", "", "7", "2", "100", "8,192"])
    assert result.exit_code == 0
    assert "greater than or equal to 4096" in result.output
    assert "natively" in result.output
    assert load_settings() == server.settings(model="small", context=8192)


def test_a_hosted_provider_gets_its_own_key_and_keeps_it(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    server.script(*PASS * 3)
    for key in ("", "its-own", ""):
        assert run("setup", answers=["openrouter", key, "1", ""]).exit_code == 0
    sent = [headers["Authorization"] for headers in server.headers[::2]]
    assert sent == ["Bearer no-key", "Bearer its-own", "Bearer its-own"]


def test_the_environments_key_is_tested_but_not_saved(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script(*PASS)
    result = run("setup", answers=["other", server.url, "", "1", ""])
    assert server.headers[0]["Authorization"] == "Bearer secret"
    assert "secret" not in settings_file().read_text() + result.output


def test_a_long_list_is_narrowed_by_typing(server):
    server.models = [f"model-{number:03}" for number in range(200)]
    server.script(*PASS)
    result = run("setup", answers=["2", "", "model-15", "3", ""])
    assert "and 170 more" in result.output
    assert load_settings().model == "model-152"


def test_a_failed_test_changes_nothing_unless_asked(server):
    save_settings(before := Settings(confirm=False))
    server.models = Raw("<html>", kind="text/html")
    assert run("setup", answers=["2", "", "mine", "", ""]).exit_code == 1
    assert load_settings() == before
    assert run("setup", answers=["2", "", "mine", "", "y"]).exit_code == 0
    assert load_settings() == server.settings(model="mine", confirm=False)


def test_setup_replaces_a_broken_file_that_doctor_reports():
    settings_file().write_text("model = ")
    result = run("doctor")
    assert (result.exit_code, "settings.toml" in result.output) == (1, True)
    assert run("setup", answers=["no model"]).exit_code == 0
    result = run("doctor")
    assert (result.exit_code, "No model is configured" in result.output) == (0, True)


def test_setup_says_when_the_environment_overrides_it(monkeypatch):
    monkeypatch.setenv("OVERSEER_MODEL", "other")
    assert "OVERSEER_MODEL is set" in run("setup", answers=["12"]).output


def doctor(server, model="scripted"):
    return run("doctor", "--model", model, "--base-url", server.url)


def test_doctor_passes_a_model_without_native_tools(server):
    call = '{"calls": [{"name": "go", "arguments": {"place": "barn"}}]}'
    server.script(error(400, "it does not support tools"), call, '{"say": "A barn."}')
    result = doctor(server)
    assert (result.exit_code, "as JSON" in result.output) == (0, True)


def test_doctor_forgives_one_missed_call_but_not_three(server):
    server.script("Nice day.", *PASS, *["Nice day."] * 4, "A barn.")
    assert doctor(server).exit_code == 0
    result = doctor(server)
    assert (result.exit_code, "did not turn" in result.output) == (1, True)


def test_doctor_lists_models_and_keeps_the_servers_text_inert(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.models = ["a\x1b]0;title\x07", "llama"]
    server.script(error(404, "[bold]no[/red] \x1b[2J model for sk-secret"))
    result = doctor(server, "lama")
    assert result.exit_code == 1
    assert "1. llama" in result.output
    assert "[bold]no[/red]" in result.output
    assert not any(text in result.output for text in ("\x1b", "\x07", "sk-secret"))


def test_a_report_has_versions_and_requests_and_no_key(server):
    save_settings(server.settings(api_key="sk-very-secret"))
    server.script(error(400, "sk-very-secret may not", param="stream"), *PASS)
    result = run("doctor", "--report")
    assert result.exit_code == 0 and "sk-very" not in result.output
    assert all(text in result.output for text in ("Python 3", "[key] may not", "/chat/completions"))


def test_setup_offers_the_context_that_the_server_states(server):
    server.pages["/props"] = {"default_generation_settings": {"n_ctx": 16_384}}
    server.script(*PASS)
    run("setup", answers=["llama.cpp", "", "1", ""])
    assert load_settings().context == 16_384
