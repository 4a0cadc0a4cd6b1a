"""Real Rasa Core holds a conversation, with mingbai as its NLU server."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import requests
from conftest import ROOT, daemon, free_port, run, tool

TOKEN = "core-and-nlu-share-this"
QUIET = {"TF_CPP_MIN_LOG_LEVEL": "2", "PYTHONWARNINGS": "ignore"}


@dataclass
class Core:
    url: str
    nlu_port: int
    names_its_model: bool


@dataclass
class User:
    core: Core
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    def say(self, message: str) -> dict:
        """The bot's one reply."""
        body = {"sender": self.name, "message": message}
        [reply] = requests.post(f"{self.core.url}/webhooks/rest/webhook", json=body, timeout=30).json()
        return reply


@pytest.fixture(scope="module")
def rasa() -> Path:
    return tool(os.environ.get("RASA_BIN", "rasa"))


@pytest.fixture(scope="module")
def dialogue_project(rasa, tmp_path_factory) -> Path:
    project = shutil.copytree(ROOT / "examples/rasa-core", tmp_path_factory.mktemp("core") / "project")
    run(rasa, "train", "core", cwd=project, env=QUIET)
    return project


@pytest.fixture(scope="module", params=["", "/models/demo"], ids=["default-model", "named-model"])
def core(request, rasa, dialogue_project) -> Iterator[Core]:
    """Core is slow to start, so it stays, and each test starts an NLU server where Core expects one."""
    prefix, port, nlu_port = request.param, free_port(), free_port()
    command = [rasa, "run", "--interface", "127.0.0.1", "--port", str(port)]
    env = {**QUIET, "NLU_URL": f"http://127.0.0.1:{nlu_port}{prefix}", "NLU_TOKEN": TOKEN}
    with daemon(*command, log_file=dialogue_project / "core.log", cwd=dialogue_project, env=env) as server:
        url = f"http://127.0.0.1:{port}"
        server.wait_for(lambda: requests.get(url, timeout=30).ok, "Rasa Core", seconds=300)
        yield Core(url, nlu_port, names_its_model=bool(prefix))


@pytest.fixture
def nlu_server(mingbai, demo_model, core, tmp_path):
    @contextmanager
    def nlu_server(token: str) -> Iterator[None]:
        # With --models there is no default model, so only a request that names one succeeds.
        model = ["--models", demo_model.parent] if core.names_its_model else ["--model", demo_model]
        command = [mingbai, "run", "--port", str(core.nlu_port), "--auth-token", token, *model]
        with daemon(*command, log_file=tmp_path / "mingbai.log", cwd=tmp_path) as server:
            server.wait_for(lambda: "listening on" in server.log, "mingbai")
            yield

    return nlu_server


@pytest.fixture
def user(core, nlu_server) -> Iterator[User]:
    with nlu_server(TOKEN):
        yield User(core)


def test_entities_fill_slots_by_role(user):
    assert user.say("帮我订明天从杭州到魔都的高铁")["text"] == "好的，从杭州到上海的高铁。"


def test_a_button_fills_a_slot(user):
    question = user.say("帮我订一张从北京到南京的票")
    assert question["text"] == "想怎么去？"
    [by_air] = [button for button in question["buttons"] if button["title"] == "坐飞机"]
    assert user.say(by_air["payload"])["text"] == "好的，从北京到南京的飞机。"


def test_restart_forgets_the_slots(user):
    user.say("从北京到上海的高铁")
    assert user.say("我想坐高铁去长沙")["text"] == "好的，从北京到长沙的高铁。"
    assert user.say("/restart")["text"] == "我们重新开始。"
    assert user.say("我想坐高铁去长沙")["text"] == "从哪里出发？"


def test_a_retrieval_intent_chooses_the_answer(user):
    assert user.say("怎么开发票")["text"] == "在订单详情页点“开发票”即可。"
    assert user.say("退款怎么申请")["text"] == "在订单详情页点“申请退款”即可。"


def test_an_unrelated_message_falls_back(user):
    assert user.say("量子力学的波函数坍缩")["text"] == "我没太明白，能换个说法吗？"


def test_core_is_understood_only_with_the_right_token(core, nlu_server):
    with nlu_server(TOKEN):
        assert User(core).say("你好呀")["text"] == "你好！我可以帮你订票。"
    with nlu_server("another-token"):
        assert User(core).say("你好呀")["text"] == "抱歉，这个我暂时办不了。"
