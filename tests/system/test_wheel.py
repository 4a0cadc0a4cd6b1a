"""The wheel, installed in a new virtual environment outside the checkout, with no Rust on the path."""

import json
import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import requests
from conftest import ROOT, eventually, run


@pytest.fixture(scope="module")
def wheel() -> Path:
    wheels = sorted((ROOT / "dist").glob("mingbai-*.whl"), key=os.path.getmtime)
    assert wheels, "`make wheel` builds what these tests install"
    return wheels[-1]


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("venv")
    run(os.environ.get("WHEEL_PYTHON", sys.executable), "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--only-binary=:all:", wheel, env={"PATH": str(folder / "bin")})
    return folder / "bin"


class Folder:
    """A bot's folder, in which the wheel's programs run."""

    def __init__(self, path: Path, programs: Path) -> None:
        self.path, self.programs, self.env = path, programs, {"PATH": str(programs)}

    def write(self, name: str, text: str) -> None:
        (self.path / name).write_text(textwrap.dedent(text), "utf-8")

    def pipeline(self, *stages: str | dict) -> None:
        self.write("config.yml", json.dumps({"language": "zh", "pipeline": stages}))

    def mingbai(self, *arguments: str) -> str:
        return run(self.programs / "mingbai", *arguments, cwd=self.path, env=self.env)

    def attempt(self, *command: str | Path, typed: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.path,
            env=os.environ | self.env,
            input=typed,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def python(self, code: str):
        """What the code prints, as JSON."""
        done = self.attempt(self.programs / "python", "-c", "import json, mingbai\n" + textwrap.dedent(code))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "null")

    def parse(self, *texts: str) -> list[dict]:
        return self.python(f"print(json.dumps(mingbai.load().parse_many({texts!r})))")


@pytest.fixture(scope="module")
def demo(programs, tmp_path_factory) -> Folder:
    bot = Folder(tmp_path_factory.mktemp("demo"), programs)
    bot.mingbai("init", ".")
    bot.mingbai("train")
    return bot


@pytest.fixture
def example(programs, tmp_path) -> Folder:
    return Folder(shutil.copytree(ROOT / "examples/python", tmp_path / "bot"), programs)


LIGHT = ("JiebaTokenizer", "CountVectorsFeaturizer", "LogisticRegressionClassifier")


def test_the_readmes_lines_work(wheel, demo):
    assert wheel.stat().st_size < 25_000_000
    assert "abi3" in wheel.name
    code = 'print(json.dumps(mingbai.load("models").parse("明天上海天气怎么样")))'
    assert demo.python(code)["intent"]["name"] == "ask_weather"


def test_replies_are_those_of_http(demo, serve):
    url = serve(cwd=demo.path, env=demo.env, program=demo.programs / "mingbai")
    texts, now = ["明天上海天气怎么样", "怎么开发票", "/greet", "", "😀"], "2027-03-10T10:30:00+08:00"
    expected = [
        requests.post(f"{url}/model/parse", json={"text": t, "reference_time": now}).json() for t in texts
    ]
    alone, together = demo.python(f"""
        from datetime import datetime
        model, now = mingbai.load(), datetime.fromisoformat({now!r})
        alone = [model.parse(text, reference_time=now) for text in {texts!r}]
        print(json.dumps([alone, model.parse_many(iter({texts!r}), reference_time={now!r})]))
    """)
    assert alone == together == expected


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        ("mingbai.load('nowhere')", "ModelError", "there is no nowhere"),
        ("mingbai.load().parse('好', allowed_intents=['gret'])", "InputError", "did you mean `greet`"),
        ("mingbai.load().parse('好', time_zone='UTC')", "TypeError", "did you mean `timezone`"),
        ("mingbai.load().parse_many('好')", "TypeError", "a list of texts"),
        ("mingbai.train(config='domain.yml', data='config.yml')", "InputError", "no training examples"),
        ("mingbai.train(epochs_=3)", "InputError", "--epochs-"),
        ("mingbai.test(nlu='data', model='models', fail_under=101)", "InputError", "101"),
    ],
)
def test_exceptions_carry_the_commands_messages(demo, call, exception, words):
    raised = demo.python(f"""
        try: {call}
        except Exception as error: print(json.dumps([type(error).__name__, str(error)]))
    """)
    assert raised[0] == exception
    assert words in raised[1]


def test_a_forked_process_works_or_says_why_not(demo):
    outcomes = demo.python("""
        import os, threading, time
        model = mingbai.load()
        model.parse_many(["你好"] * 100)

        def in_fork():
            if pid := os.fork():
                return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            try:
                replies = [model.parse("你好" * 300), *mingbai.load().parse_many(["你好"] * 100)]
                os._exit(0 if replies[-1]["intent"]["name"] == "greet" else 1)
            except mingbai.MingbaiError as error:
                os._exit(2 if "forked" in str(error) else 1)

        outcomes = [in_fork()]
        threading.Thread(target=model.parse, args=["明天天气" * 10_000]).start()
        # This thread runs on only because the other has released the GIL.
        time.sleep(0.1)
        print(json.dumps([*outcomes, in_fork()]))
    """)
    assert outcomes == [0, 2]


@pytest.mark.parametrize(
    "work", ["model.parse_many(itertools.repeat('你好'))", "mingbai.train(config='slow.yml')"]
)
def test_ctrl_c_stops_the_work(demo, work):
    demo.write("slow.yml", "pipeline: [JiebaTokenizer, {name: DIETClassifier, passes: 10000}]")
    code = f"import itertools, mingbai; model = mingbai.load(); print(flush=True); {work}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([demo.programs / "python", "-c", code], cwd=demo.path, **pipes) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        child.send_signal(signal.SIGINT)
        # The pipes close only once the training's own process has ended too.
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]


def test_the_examples_work_in_every_command(example, serve):
    assert (
        example.python("print(json.dumps(str(mingbai.train(fixed_model_name='bot'))))") == "models/bot.tar.gz"
    )
    angry, glad = example.parse("粤b·12345乱收费，太差了", "很方便，满意")
    assert (angry["sentiment"], glad["sentiment"]) == ("negative", "positive")
    assert angry["entities"] == [
        {"entity": "plate", "start": 0, "end": 8, "value": "粤B12345", "extractor": "PlateExtractor"}
    ]
    example.write("test.csv", "text,intent\n给[京A88888](plate)交停车费,pay_parking\n")
    assert example.python("print(json.dumps(mingbai.test(nlu=['test.csv'])))")["entity_f1"] == 100
    assert "京A88888" in example.attempt(example.programs / "mingbai", "shell", typed="京a88888\n").stdout

    url = serve("--watch", cwd=example.path, program=example.programs / "mingbai")
    example.write("data/more.csv", "text,intent\n你好,greet\n您好,greet\n")
    parse = lambda: requests.post(f"{url}/model/parse", json={"text": "你好"}).json()  # noqa: E731
    eventually(lambda: parse()["intent"]["name"] == "greet", "a retraining")
    assert parse()["sentiment"] == "neutral"


def test_the_component_in_the_migration_guide_runs(example):
    guide = (ROOT / "docs/migration.md").read_text("utf-8").split("```diff\n")[1].split("```")[0]
    example.write("moved.py", "\n".join(line[1:] for line in guide.splitlines() if not line.startswith("-")))
    example.pipeline(*LIGHT, "moved.NewWords")
    example.mingbai("train")
    assert example.parse("停车费太贵")[0]["new_words"] == ["太贵"]


def test_a_stage_may_set_the_text_the_intent_and_fields_for_later_stages(example):
    example.write(
        "more.py",
        """
        class Spelling:
            def process(self, messages):
                for message in messages:
                    print("this must not break the output")
                    message.set("text", message.get("text").replace("$", "停车费"))
                    message.set("private", {1, 2})

        class Override:
            def __init__(self, config):
                self.name = config["intent"]

            def process(self, messages):
                for message in messages:
                    if "人工" in message.get("text"):
                        message.set("intent", {"name": self.name, "confidence": 1.0})
                        mood = {"entity": "mood", "value": len(message.get("private")), "confidence": 0.5}
                        message.get("entities").append(mood)
                return messages
    """,
    )
    example.pipeline(
        "more.Spelling", *LIGHT, "FallbackClassifier", {"name": "more.Override", "intent": "human"}
    )
    example.mingbai("train")
    printed = example.attempt(example.programs / "mingbai", "parse", typed="我要交$\n转人工\n").stdout
    mended, human = map(json.loads, printed.splitlines())
    assert (mended["text"], mended["intent"]["name"]) == ("我要交停车费", "pay_parking")
    assert human["intent"] == {"name": "human", "confidence": 1.0}
    assert human["entities"] == [
        {"entity": "mood", "start": 0, "end": 3, "value": 2, "confidence": 0.5, "extractor": "Override"}
    ]
    assert "private" not in human


def test_an_exception_fails_one_message_and_is_logged(example, serve, servers):
    example.write(
        "picky.py",
        """
        class Picky:
            def process(self, messages):
                for message in messages:
                    if "费" not in message.get("text"):
                        raise ValueError("no fee here")
    """,
    )
    example.pipeline("picky.Picky", *LIGHT)
    example.mingbai("train")
    url = serve(cwd=example.path, program=example.programs / "mingbai")
    good, bad = requests.post(f"{url}/model/parse/batch", json={"texts": ["停车费", "你好"]}).json()[
        "results"
    ]
    assert good["intent"]["name"] == "pay_parking"
    assert (bad["code"], bad["message"]) == (500, "Python: picky.Picky: ValueError: no fee here")
    assert servers[url].log.count("picky.py") == 1


def test_nothing_is_imported_that_the_operator_has_not_allowed(example, mingbai, serve):
    example.write("stray.py", "open('imported', 'w')\nclass Stray:\n    def process(self, messages): ...\n")
    example.pipeline(*LIGHT, "stray.Stray")
    example.mingbai("train")
    assert "the Python wheel" in example.attempt(mingbai, "train").stderr
    assert "the Python wheel" in example.attempt(mingbai, "parse").stderr
    example.pipeline(*LIGHT)
    (example.path / "imported").unlink()

    assert "`stray.Stray` is not allowed" in example.attempt(example.programs / "mingbai", "parse").stderr
    url = serve("--enable-api", "-m", "none", cwd=example.path, program=example.programs / "mingbai")
    posted = {"pipeline": ["stray.Stray"], "nlu": [{"intent": "a", "examples": "- 你好"}]}
    assert "not allowed" in requests.post(f"{url}/model/train", json=posted).json()["message"]
    assert "not allowed" in requests.put(f"{url}/model", json={"model_file": "models"}).json()["message"]
    assert not (example.path / "imported").exists()
    example.python("mingbai.load(allow=['stray'])")
    assert (example.path / "imported").exists()
