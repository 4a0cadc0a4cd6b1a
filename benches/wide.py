"""Each feature and interface that the other parts leave out, on a small input and on a large one."""

import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

from harness import DEFAULT, ROOT, Bench, Json, examples, show
from scale import invented, word

SLIPS = ["我的快第到哪了", "查一下dingdan", "我要退活"]


def milliseconds(work: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - started)

    return statistics.median(once() for _ in range(times))


def messages(bench: Bench, model: Path) -> None:
    dice, real = random.Random(3), [e["text"] for e in examples(bench.data / "cais/train.json")]
    cases: dict[str, Callable[[int], Json]] = {
        "clauses": lambda count: {"text": "，".join(dice.sample(real, count))},
        "typing slips": lambda count: {"text": "".join(dice.choices(SLIPS, k=count))},
        "hundreds of lookup values": lambda count: {
            "text": "我要买两个保温杯",
            "lookups": {"product": ["保温杯", *(word(dice, 3) for _ in range(100 * count - 1))]},
        },
    }
    with bench.serve("-m", model) as server:
        for name, body in cases.items():
            times = {f"ms_for_{n}": milliseconds(partial(server.parse, **body(n))) for n in (1, 10, 100)}
            show(name, times)


def admin_routes(bench: Bench, model: Path) -> None:
    with bench.serve("-m", model) as server:

        def call(route: str, body: object = None, kind: str = "application/json") -> None:
            method, path = route.split()
            data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
            url = f"http://127.0.0.1:{server.port}{path}"
            urlopen(Request(url, data, {"Content-Type": kind}, method=method)).read()

        reads = ("/status", "/domain", "/models", "/metrics", "/openapi.json")
        show("GET, ms", {path: milliseconds(partial(call, f"GET {path}")) for path in reads})
        show("PUT /model", {"ms": milliseconds(partial(call, "PUT /model", {"model_file": str(model)}))})
        for count in (150, 3000):
            items = list(invented(bench, count, 10))
            test = {"rasa_nlu_data": {"common_examples": items}}
            blocks = [{"intent": item["intent"], "examples": [{"text": item["text"]}]} for item in items]
            train = {"language": "zh", "nlu": blocks}
            times = {
                "test_ms": milliseconds(partial(call, "POST /model/test/intents", test), 1),
                "train_ms": milliseconds(partial(call, "POST /model/train", train, "application/x-yaml"), 1),
            }
            show(f"POST, {count} examples", times)


def library(bench: Bench, model: Path) -> None:
    """It needs `cargo build --release --example time_parses`."""
    texts = [example["text"] for example in examples(bench.data / "cais/test.json")]
    for count in (10, 1000):
        lines = bench.write("lines.txt", "\n".join(texts[:count]))
        seconds = json.loads(
            subprocess.check_output([ROOT / "target/release/examples/time_parses", model, lines])
        )
        show(f"the library, {count} messages, ms", {call: 1000 * time for call, time in seconds.items()})


def data_commands(bench: Bench) -> None:
    dice = random.Random(4)
    for count in (10_000, 100_000):
        bench.write_examples("sized.json", invented(bench, count, 20))
        cities = "".join(f"    {word(dice, 4)}\n" for _ in range(1000))
        grammar = f"%[go]('training': '{count}')\n    从@[from]到@[to]\n\n@[from]\n{cities}\n@[to]\n{cities}"
        commands = {
            "to_yaml": "convert --data sized.json --out sized.yml",
            "to_json": "convert --data sized.yml --out again.json",
            "to_csv": "convert --data sized.yml --out sized.csv",
            "to_xlsx": "convert --data sized.yml --out sized.xlsx",
            "from_csv": "convert --data sized.csv --out again.yml",
            "from_xlsx": "convert --data sized.xlsx --out again.yml",
            "split": "split --data sized.yml",
            "generate": f"generate {bench.write('go.chatito', grammar).name}",
        }
        seconds = {name: bench.run("data", *line.split())["seconds"] for name, line in commands.items()}
        show(f"data, {count} examples, s", seconds)


def costs(bench: Bench) -> None:
    model, _ = bench.train(DEFAULT, bench.data / "conversations/shop/nlu.yml")
    messages(bench, model)
    admin_routes(bench, model)
    library(bench, model)
    data_commands(bench)
