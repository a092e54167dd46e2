import contextlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest
import uvicorn
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def server(root, tmp_path_factory):
    """The URL of `python app.py`, offering the shipped model and one without attention."""
    command = [
        sys.executable,
        "app.py",
        "--port",
        "0",
        "--model",
        "default",
        "--model",
        "tests/cases/format-1",
    ]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
        assert "Marlow" not in process.stdout.read(), "a user's text was logged"


@pytest.fixture(scope="session")
def running():
    """Serve an app in this process, so that a test can look inside it."""

    @contextlib.contextmanager
    def run(app):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = uvicorn.Server(
                uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
            )
            (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join(20)

    return run


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
        path = next(
            filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", own])),
            None,
        )
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "No browser: install Chromium, or run `playwright install chromium`."
            )
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )
