import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real saves, or a real model."""
    for name in ("OVERSEER_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OVERSEER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
