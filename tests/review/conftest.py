from contextlib import ExitStack

import pytest
from review.firefox import marionette
from review.painted import add_room
from starlette.testclient import TestClient

from panoplan.review.server import Review


@pytest.fixture
def out(tmp_path):
    for name, doubt in {"hall": 0.1, "kitchen": 0.4, "upstairs/bed": 0.2}.items():
        add_room(tmp_path / "out", name, doubt=doubt)
    return tmp_path / "out"


@pytest.fixture
def serve():
    """Starts a server, which is stopped after the test."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Review(*arguments, **options))


@pytest.fixture
def connect(serve):
    """Gives a client that a new server takes for its own page, and each file's address by its name."""

    def client_of(*arguments, **options):
        served = serve(*arguments, **options)
        origin = f"http://127.0.0.1:{served.port}"
        client = TestClient(served.app, origin, headers={"Origin": origin, "Authorization": f"Bearer {served.secret}"})
        client.served = served
        return client, {each["file"]: f"/api/files/{each['id']}" for each in client.get("/api/files").json()["files"]}

    return client_of


@pytest.fixture
def firefox(installed, tmp_path):
    with marionette(installed("firefox-esr", "firefox"), tmp_path / "profile") as send:
        yield send
