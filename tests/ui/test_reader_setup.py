"""Getting the sentence reader, and playing without it. The hub is stood in for by a file copy."""

import shutil

import pytest
from typer.testing import CliRunner

from agent.language import encoder as encoding
from agent.model.settings import Settings, save_settings
from agent.ui.web.routes import encoder_download as route
from tests.sessions import session
from tests.ui.test_setup import app


@pytest.fixture
def fetched(encoder_folder, monkeypatch):
    names = []

    def copy(repository, name, local_dir, **_):
        names.append(name)
        shutil.copytree(encoder_folder, local_dir, dirs_exist_ok=True)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", copy)
    return names


def setup(*arguments, typed=""):
    return CliRunner().invoke(app, ["setup", *arguments], input=typed)


def test_the_flag_fetches_it_and_asks_nothing(fetched):
    result = setup("--reader")
    assert (result.exit_code, "?" in result.output) == (0, False)
    assert encoding.load()
    assert "Download" not in setup(typed="no model\n").output


def test_set_up_offers_it_once_with_its_size(fetched):
    assert "(24 MB)?" in setup(typed="no model\nn\n").output
    assert "MB" not in setup(typed="no model\n").output
    assert not fetched


def test_a_script_that_does_not_answer_the_offer_still_succeeds(fetched):
    assert (setup(typed="no model\n").exit_code, fetched) == (0, [])


def test_the_browser_can_fetch_it(fetched):
    assert not route.show()["ready"]
    assert route.fetch() == {"ready": True, "size": encoding.SIZE, "done": encoding.SIZE}


def test_a_failed_download_says_why(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("no route to the hub")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(ValueError, match="no route to the hub"):
        route.fetch()


def test_a_setting_names_its_folder(encoder_folder):
    save_settings(Settings(reader=str(encoder_folder)))
    assert encoding.folder() == encoder_folder


def test_its_absence_is_told_once_and_the_game_goes_on():
    game = session()
    first, second = game.play("take the key"), game.play("go north")
    assert "not installed" in first.notice
    assert (second.notice, second.turn) == ("", 2)
