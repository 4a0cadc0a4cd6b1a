"""Throughput, latency and memory: beside Rasa, and under stress."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import rasa_peer
from harness import DEFAULT, LIGHT, ROOT, Bench, Json, Server, examples, show
from scale import word


def messages(bench: Bench) -> list[Json]:
    """Another set's texts, which are unlike those that the models here learn from."""
    return [{"text": example["text"]} for example in examples(bench.data / "cais/test.json")]


def profile(bench: Bench, server: Server) -> Json:
    bench.load(server, messages(bench), 4, 2)
    alone, busy = bench.load(server, messages(bench), 1, 6), bench.load(server, messages(bench), 32, 10)
    return {
        # A slow server ends a short busy run with much half done, so its lone rate may be the fairer.
        "per_second": max(alone["per_second"], busy["per_second"]),
        "median_ms": alone["median_ms"],
        "resident_mb": server.megabytes(),
        "start_seconds": server.start_seconds,
        "failed": alone["failed"] + busy["failed"],
    }


def against_rasa(bench: Bench) -> None:
    data = bench.data / "smp2019/train.json"
    for our_config, their_config in ((DEFAULT, ROOT / "benches/configs/rasa-diet-bert.yml"), (LIGHT, LIGHT)):
        our_model, their_model = bench.train(our_config, data)[0], rasa_peer.trained(their_config, data)
        with bench.serve("-m", our_model) as server:
            ours = profile(bench, server)
        with bench.serve("-m", their_model, program=rasa_peer.RASA, cwd=rasa_peer.HOME) as server:
            theirs = profile(bench, server)
        show(f"mingbai, {our_config.name}", ours)
        show(f"Rasa, {their_config.name}", theirs)
        # Rasa is one process, so two of them would serve twice as many on two cores.
        ratios = {name: theirs[name] / ours[name] for name in ("median_ms", "resident_mb")}
        show("  times better", {"per_second": ours["per_second"] / (2 * theirs["per_second"])} | ratios)


def under_stress(bench: Bench) -> None:
    data = bench.data / "smp2019/train.json"
    model, _ = bench.train(DEFAULT, data)
    other, _ = bench.train(ROOT / "examples/configs/gao-crf.yml", ROOT / "data", "other")
    with bench.serve("-m", model) as server, ThreadPoolExecutor() as pool:
        alone = [server.parse(body["text"]) for body in messages(bench)]
        load = pool.submit(bench.load, server, messages(bench), 32, 12)
        changed = sum(server.parse(reply["text"]) != reply for reply in alone)
        show("under load", {"changed_answers": changed} | load.result())
        show(
            "900 connections",
            bench.load(server, messages(bench), 900, 10) | {"peak_mb": server.megabytes("VmHWM")},
        )

        long = {"texts": ["".join(body["text"] for body in messages(bench) * 3)[:10_000]] * 8}
        stream = pool.submit(bench.load, server, [long], 4, 14, "/model/parse/batch")
        time.sleep(1)
        show("short messages beside long ones", bench.load(server, messages(bench), 4, 12))
        stream.result()

    with bench.serve("-m", model) as server, ThreadPoolExecutor() as pool:
        resident, failed, swaps = [], 0, 0
        while swaps < 100:
            load = pool.submit(bench.load, server, messages(bench), 8, 10)
            while not load.done():
                failed += server.call("PUT /model", {"model_file": str((other, model)[swaps % 2])})[0] != 204
                swaps += 1
            failed += load.result()["failed"]
            resident.append(server.megabytes())
        show("swaps under load", {"swaps": swaps, "failed": failed, "resident_mb_every_10_s": resident})


def many_bots(bench: Bench) -> None:
    """Fifty bots, each with its own examples and dictionary. They share the encoder and nothing else."""
    real, dice = examples(bench.data / "smp2019/train.json"), random.Random(1)
    # The number of passes changes no model's size.
    config = DEFAULT.read_text("utf-8").replace("DIETClassifier", "DIETClassifier\n    passes: 1")
    (bench.scratch / "dict").mkdir()
    for bot in range(50):
        bench.write("dict/user.txt", "\n".join(word(dice, 3) for _ in range(1000)))
        data = bench.write_examples("bot.json", dice.sample(real, 150))
        bench.run(
            "train", "-c", bench.write("config.yml", config), "-u", data, "--fixed-model-name", f"many/{bot}"
        )
    with bench.serve("-m", "models/many", "--models", "models/many") as server:
        answered = sum(
            server.call(f"POST /models/{bot}/model/parse", {"text": "你好"})[0] == 200 for bot in range(50)
        )
        show(
            "50 bots",
            {"answered": answered, "resident_mb": server.megabytes(), "start_seconds": server.start_seconds},
        )
