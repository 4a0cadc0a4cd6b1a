"""This build beside an earlier one, which MINGBAI_BASELINE names, on traffic unlike the training data."""

import os
import shutil
import statistics
import time
from dataclasses import replace
from pathlib import Path

from harness import LIGHT, Bench, Json, Server, examples, show

ROUNDS = 3


def milliseconds(server: Server, text: str) -> float:
    started = time.perf_counter()
    server.parse(text)
    return 1000 * (time.perf_counter() - started)


def compare(bench: Bench) -> None:
    if "MINGBAI_BASELINE" not in os.environ:
        print("set MINGBAI_BASELINE to an earlier build")
        return
    builds = [replace(bench, program=os.environ["MINGBAI_BASELINE"]), bench]
    bodies = [{"text": example["text"]} for example in examples(bench.data / "cais/test.json")]
    prose = "".join(body["text"] for body in bodies)
    long = [prose[start : start + 2000] for start in range(0, 3000, 1000)]
    shop = shutil.copytree(bench.data / "conversations/shop", bench.scratch / "shop")

    def side_by_side(label: str, old: Json, new: Json) -> None:
        for name in old:
            ratio = new[name] / old[name] if name == "per_second" else old[name] / new[name]
            show(f"{label}, {name}", {"baseline": old[name], "this": new[name], "times_better": ratio})

    for config in (None, LIGHT):
        # With no config each build takes its own default pipeline.
        flags: list[str | Path] = ["--data", shop / "nlu.yml", "--fixed-model-name", "shop"]
        flags += ["-c", config] if config else []
        rounds: list[list[Json]] = [[], []]
        for number in range(ROUNDS):
            (shop / "more.yml").write_text(
                f"nlu:\n- intent: greet\n  examples: |\n    - 你好{number}\n", "utf-8"
            )
            for build, own in zip(builds, rounds, strict=True):
                build.run("train", *flags)
                again = build.run("train", "--data", shop / "more.yml", *flags)["seconds"]
                with build.serve("-m", "models/shop.tar.gz") as server:
                    figures = {
                        "per_second": build.load(server, bodies, 32, 3)["per_second"],
                        "median_ms": build.load(server, bodies, 1, 2)["median_ms"],
                        "resident_mb": server.megabytes(),
                        "start_seconds": server.start_seconds,
                        "long_message_ms": statistics.median(milliseconds(server, text) for text in long),
                    }
                own.append(figures | {"training_again_seconds": again})
        medians = [{name: statistics.median(one[name] for one in own) for name in own[0]} for own in rounds]
        side_by_side(config.name if config else "the default pipeline", *medians)
    costs = [build.run("train", "--data", bench.data / "smp2019/train.json") for build in builds]
    side_by_side("training on smp2019", *costs)
