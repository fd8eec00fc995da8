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
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def context(browser):
    """Its `errors` and `requests` gather those of all its pages. A script's uncaught error fails the test."""
    with browser.new_context(viewport={"width": 1200, "height": 720}) as context:
        crashes, context.errors, context.requests = [], [], []
        context.on("weberror", lambda error: crashes.append(error.error.stack))
        context.on("console", lambda message: message.type == "error" and context.errors.append(message.text))
        context.on("request", lambda request: context.requests.append(request.url))
        yield context
    assert not crashes
