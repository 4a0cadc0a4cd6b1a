"""This build beside an earlier one, which MINGBAI_BASELINE names, on traffic unlike the training data."""

import os
import random
import shutil
import statistics
import time
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path

from harness import LIGHT, VECTOR_CACHE, Bench, Json, Server, examples, show

TRAININGS, TURNS = 3, 11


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
    long = [prose[start : start + 2000] for start in range(0, 5000, 1000)]
    shop = bench.data / "conversations/shop"

    def side_by_side(label: str, old: Json, new: Json) -> None:
        for name in old:
            ratio = new[name] / old[name] if name == "per_second" else old[name] / new[name]
            show(f"{label}, {name}", {"baseline": old[name], "this": new[name], "times_better": ratio})

    for config in (None, LIGHT):
        # With no config each build takes its own default pipeline.
        flags: list[str | Path] = ["--data", shop / "nlu.yml"]
        flags += ["-c", config] if config else []
        figures: list[dict[str, list[float]]] = [defaultdict(list), defaultdict(list)]
        for name, build in enumerate(builds):
            build.run("train", *flags, "--fixed-model-name", str(name))
        for _ in range(TRAININGS):
            # No earlier run has this example, so no cache has either.
            added = f"你好{random.randrange(10**6)}"
            more = bench.write("more.yml", f"nlu:\n- intent: greet\n  examples: |\n    - {added}\n")
            for build, own in zip(builds, figures, strict=True):
                again = build.run("train", "--data", more, *flags, "--fixed-model-name", "again")
                own["training_again_seconds"].append(again["seconds"])
        with builds[0].serve("-m", "models/0.tar.gz") as old, bench.serve("-m", "models/1.tar.gz") as new:
            servers = list(zip((old, new), figures, strict=True))
            # Short turns, since a shared core's speed changes from one second to the next.
            for _, (server, own) in product(range(TURNS), servers):
                own["per_second"].append(bench.load(server, bodies, 32, 2)["per_second"])
                own["median_ms"].append(bench.load(server, bodies, 1, 1)["median_ms"])
                own["resident_mb"].append(server.megabytes())
            for text, (server, own) in product(long, servers):
                own["long_message_ms"].append(milliseconds(server, text))
        medians = [{name: statistics.median(values) for name, values in own.items()} for own in figures]
        side_by_side(config.name if config else "the default pipeline", *medians)
    # This build starts with no vectors cached.
    shutil.rmtree(VECTOR_CACHE, ignore_errors=True)
    costs = [build.run("train", "--data", bench.data / "smp2019/train.json") for build in builds]
    side_by_side("training on smp2019", *costs)
