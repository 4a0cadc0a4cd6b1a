"""What Python costs. MINGBAI_PYTHON names an interpreter that has the wheel.

Rust's side of it is built by `cargo build --release --example time_parses`.
"""

import json
import os
import statistics
import subprocess
from pathlib import Path

from harness import DEFAULT, LIGHT, ROOT, Bench, examples, show

ROUNDS = 5
TIMING = """
import sys, time, mingbai
model, texts = mingbai.load(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read().splitlines()
started = time.perf_counter()
model.parse_many(texts) if sys.argv[3] == "many" else [model.parse(text) and None for text in texts]
print(time.perf_counter() - started)
"""


def costs(bench: Bench) -> None:
    if "MINGBAI_PYTHON" not in os.environ:
        print("set MINGBAI_PYTHON to an interpreter that has the wheel")
        return
    python = Path(os.environ["MINGBAI_PYTHON"])
    texts = [example["text"] for example in examples(bench.data / "cais/test.json")]
    bodies = [{"text": text} for text in texts]
    for config, repeats in ((DEFAULT, 2), (LIGHT, 30)):
        model, _ = bench.train(config, bench.data / "conversations/shop/nlu.yml")
        lines, none = bench.write("lines.txt", "\n".join(texts * repeats)), bench.write("none.txt", "")
        count = len(texts) * repeats

        def in_python(way: str, model: Path = model, lines: Path = lines) -> float:
            return float(subprocess.check_output([python, "-c", TIMING, model, lines, way]))

        ratios = []
        for _ in range(ROUNDS):
            whole, start = (bench.run("parse", "-m", model, file)["seconds"] for file in (lines, none))
            ratios.append((whole - start) / in_python("many"))
        figures = {"parse_many_share_of_command": statistics.median(ratios)}
        if config == LIGHT:
            # The difference is too small to see beside an encoder.
            in_rust = [ROOT / "target/release/examples/time_parses", model, lines]
            gaps = [
                in_python("one") - json.loads(subprocess.check_output(in_rust))["parse"]
                for _ in range(ROUNDS)
            ]
            figures["parse_extra_us"] = 1e6 * statistics.median(gaps) / count
        with (
            bench.serve("-m", model) as plain,
            bench.serve("-m", model, program=str(python.with_name("mingbai"))) as wheel,
        ):
            rates = [
                [bench.load(one, bodies, 32, 2)["per_second"] for one in (plain, wheel)]
                for _ in range(ROUNDS)
            ]
        show(config.name, figures | {"server_share_of_plain": statistics.median(b / a for a, b in rates)})
