import pytest

from tests.model.support import Caller
from tests.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def caller(server):
    return Caller(server)


@pytest.fixture
def streaming(server, caller):
    """A caller past the model's first reply, which is held back in case it is reasoning."""
    server.script("Ready.")
    caller.ask()
    server.requests.clear()
    return caller
