"""Fixtures that run the built program as a user would. A missing tool is a failure, never a skip."""

import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import pytest
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
LISTENING = re.compile(r"listening on (http://\S+:\d+)\D")

T = TypeVar("T")
Argument = str | Path

# Every child process inherits these.
os.environ.update(ORT_DISABLE_TELEMETRY="1", RASA_TELEMETRY_ENABLED="false")
expect.set_options(timeout=20_000)


def tool(name: str) -> Path:
    """The absolute path of a program, given by its path or by its name on PATH."""
    found = shutil.which(name)
    if found is None:
        pytest.fail(f"{name} is missing; `make build` and .ci/install provide what these tests run")
    return Path(found).absolute()


def free_port() -> int:
    """A port for a server that cannot pick its own."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def eventually(probe: Callable[[], T | None], what: str, seconds: float = 60) -> T:
    """The first true value of `probe`. A connection that fails counts as "not yet"."""
    deadline, failure = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if value := probe():
                return value
        except OSError as error:
            failure = error
        time.sleep(0.05)
    raise TimeoutError(f"waited {seconds} s for {what}") from failure


class Daemon:
    """A server's process. It logs to a file, so it never blocks on a full pipe."""

    def __init__(self, process: subprocess.Popen[bytes], log_file: Path) -> None:
        self.process = process
        self.log_file = log_file

    @property
    def log(self) -> str:
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def wait_for(self, probe: Callable[[], T | None], what: str, seconds: float = 60) -> T:
        """As `eventually`, but gives up as soon as the process ends."""

        def while_alive() -> T | None:
            assert self.process.poll() is None, f"{self.process.args!r} ended:\n{self.log}"
            return probe()

        return eventually(while_alive, what, seconds)


@contextmanager
def daemon(
    *command: Argument, log_file: Path, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Iterator[Daemon]:
    """Runs a server for the length of a `with` block. `env` adds to the environment."""
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    running = Daemon(process, log_file)
    try:
        yield running
    finally:
        process.terminate()
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        print(running.log)  # pytest shows this only if the test failed.


def run(*command: Argument, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """The output of a command that has to succeed. `env` adds to the environment."""
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.fixture(scope="session")
def mingbai() -> Path:
    return tool(os.environ.get("MINGBAI_BIN", str(ROOT / "target/release/mingbai")))


@pytest.fixture(scope="session")
def train(mingbai: Path, tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Path]:
    """`train(folder, *args)` trains the project in `folder`, and gives the model's file."""

    def train(folder: Path, *args: Argument) -> Path:
        out = tmp_path_factory.mktemp("models")
        run(mingbai, "train", "--out", out, *args, cwd=folder)
        [model] = out.glob("*.tar.gz")
        return model

    return train


@pytest.fixture(scope="session")
def demo_model(train: Callable[..., Path]) -> Path:
    return train(ROOT, "--fixed-model-name", "demo")


@pytest.fixture
def servers() -> dict[str, Daemon]:
    """What `serve` has started, by URL, for a test that reads a log."""
    return {}


@pytest.fixture
def serve(
    mingbai: Path, servers: dict[str, Daemon], tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., str]]:
    """`serve(*args, cwd=None, env=None)` runs a server until the test ends, and gives its URL.

    Without `cwd` it runs in an empty folder. `env` adds to the environment.
    """
    with ExitStack() as running:

        def serve(
            *args: Argument,
            cwd: Path | None = None,
            env: Mapping[str, str] | None = None,
            command: str = "run",
            program: Path = mingbai,
        ) -> str:
            log_file = tmp_path_factory.mktemp("log") / "mingbai.log"
            folder = cwd or tmp_path_factory.mktemp("server")
            server = running.enter_context(
                daemon(program, command, "-p", "0", *args, log_file=log_file, cwd=folder, env=env)
            )
            url = server.wait_for(lambda: LISTENING.search(server.log), "mingbai's address")[1]
            servers[url] = server
            return url

        yield serve


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if it throws, opens a dialog, or asks anything of another place."""
    contexts, faults = [], []

    def open_page(url: str, **options) -> Page:
        contexts.append(browser.new_context(**{"locale": "en-US", **options}))
        page = contexts[-1].new_page()
        allowed = (url.rpartition("/")[0] + "/", "data:")
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
