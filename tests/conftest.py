import os
import shutil
import sys

import pytest
from hypothesis import settings

from panoplan.cli import main

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in a folder of its own, and gives its exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["panoplan", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.fixture(scope="session")
def installed():
    """Finds a browser by any of its names. A missing one skips its tests, except in CI."""

    def path_of(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        return found or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")

    return path_of


@pytest.fixture(scope="session")
def browser(installed):
    from playwright.sync_api import sync_playwright

    chromium = installed("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def context(browser, request):
    """Its `errors` and `requests` gather those of all its pages. A script's uncaught error fails the test."""
    with browser.new_context(viewport={"width": 1200, "height": 720}, **getattr(request, "param", {})) as context:
        crashes, context.errors, context.requests = [], [], []
        context.on("weberror", lambda error: crashes.append(error.error.stack))
        context.on("console", lambda message: message.type == "error" and context.errors.append(message.text))
        context.on("request", lambda request: context.requests.append(request.url))
        yield context
    assert not crashes
