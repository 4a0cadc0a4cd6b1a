"""The loop from traffic to labels: what the queue and the groups are worth, and how fast it all is."""

import csv
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import DEFAULT, LIGHT, Bench, Json, Server, examples, show

LABELS = 200


@contextmanager
def reviewing(bench: Bench, model: Path, data: Path, messages: Path) -> Iterator[Server]:
    (bench.scratch / "reviewed.yml").unlink(missing_ok=True)
    flags = ("review", messages, "-m", model, "-c", DEFAULT, "--data", data, "--labels", "reviewed.yml")
    with bench.start(*flags, is_ready=lambda server: server.call("GET /api/overview")) as server:
        yield server


def wait_until_read(server: Server) -> None:
    while server.call("GET /api/overview")[1]["unread"]:
        time.sleep(0.5)


def label_first(server: Server, overview: Json, intent: str) -> Json:
    status, reply = server.call("POST /api/decisions", [{"id": overview["queue"][0]["id"], "intent": intent}])
    if status != 200:
        raise ConnectionError(reply)
    return dict(reply)


def queue_worth(bench: Bench) -> None:
    first, test = bench.data / "smp2019-5/train.json", bench.data / "smp2019/test.json"
    known = {example["text"] for example in examples(first)}
    traffic = {e["text"]: e for e in examples(bench.data / "smp2019/train.json") if e["text"] not in known}

    def errors(labels: list[Json]) -> Counter[str]:
        model, _ = bench.train(DEFAULT, bench.write_examples("labelled.json", examples(first) + labels))
        summary = bench.test(model, test)
        figures = ("intent_accuracy", "right")
        return Counter({name: round(summary["examples"] * (1 - summary[name] / 100)) for name in figures})

    before, chosen = errors([]), []
    messages = bench.write("traffic.txt", "\n".join(traffic))
    with reviewing(bench, bench.scratch / "models/model.tar.gz", first, messages) as server:
        wait_until_read(server)
        overview = server.call("GET /api/overview")[1]
        for _ in range(LABELS):
            chosen.append(traffic[overview["queue"][0]["text"]])
            overview = label_first(server, overview, chosen[-1]["intent"])
    by_queue = errors(chosen)
    draws = [errors(random.Random(seed).sample(list(traffic.values()), LABELS)) for seed in range(5)]
    for name, count in before.items():
        at_random = statistics.mean(count - draw[name] for draw in draws)
        removed = {"by_queue": count - by_queue[name], "at_random": at_random}
        show(f"errors in {name}, of {count}", removed | {"ratio": removed["by_queue"] / at_random})


def groups(bench: Bench) -> None:
    """The bot has half of each intent's examples, less three intents; the other half is its traffic."""
    everything = sorted(examples(bench.data / "smp2019/train.json"), key=lambda example: example["intent"])
    intent_of = {example["text"]: example["intent"] for example in everything}
    sizes = Counter(intent_of.values())
    for seed in range(3):
        missing = random.Random(seed).sample(sorted(name for name in sizes if sizes[name] >= 30), 3)
        data = bench.write_examples("less.json", (e for e in everything[::2] if e["intent"] not in missing))
        messages = bench.write("traffic.txt", "\n".join(example["text"] for example in everything[1::2]))
        with reviewing(bench, bench.train(DEFAULT, data)[0], data, messages) as server:
            wait_until_read(server)
            largest = server.call("GET /api/groups")[1][:10]
        tallies = [Counter(intent_of[row["text"]] for row in group) for group in largest]
        for name in missing:
            led = [f"{own[name]}/{own.total()}" for own in tallies if 2 * own[name] > own.total()]
            show(f"draw {seed}, {name}", {"messages": sizes[name] // 2, "majority_of": led})


def speed(bench: Bench) -> None:
    texts = [example["text"] for example in examples(bench.data / "cais/train.json")]
    data, dice = bench.data / "smp2019-5/train.json", random.Random(1)
    model, _ = bench.train(DEFAULT, data)
    light, _ = bench.train(LIGHT, data, "light")
    bodies = [{"text": text} for text in texts[:1000]]
    for name, served in (("config.yml", model), ("light.yml", light)):
        with (
            bench.serve("-m", served) as plain,
            bench.serve("-m", served, "--message-log", "load.log") as logging,
        ):
            rates = [
                [bench.load(one, bodies, 32, 2)["per_second"] for one in (plain, logging)] for _ in range(7)
            ]
        show(f"the log, {name}", {"rate_kept": statistics.median(kept / all for all, kept in rates)})

    with bench.serve("-m", light, "--message-log", "big.log") as server:
        for _ in range(100):
            server.call(
                "POST /model/parse/batch", {"texts": ["".join(dice.sample(texts, 2)) for _ in range(1000)]}
            )
    with reviewing(bench, model, data, bench.scratch / "big.log") as server:
        overview, presses = server.call("GET /api/overview")[1], []
        opened = {"distinct": overview["open"], "open_seconds": server.start_seconds}
        for _ in range(300):
            started = time.perf_counter()
            overview = label_first(server, overview, "chat")
            presses.append(1000 * (time.perf_counter() - started))
        show(
            "100,000 messages",
            opened | {"key_median_ms": statistics.median(presses), "key_worst_ms": max(presses)},
        )

    distinct = list(dict.fromkeys(texts))[:5000]
    for each in (1, 5):
        with (bench.scratch / "faq.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [
                [distinct[at], "|".join(distinct[at + 1 : at + each]), f"答案{at}"]
                for at in range(0, 5000, each)
            ]
            csv.writer(file).writerows([["标准问", "相似问", "答案"], *rows])
        bench.run("data", "convert", "--data", "faq.csv", "--out", "faq.xlsx")
        show(
            f"an FAQ of 5,000 questions, {each} to an answer",
            bench.train(DEFAULT, bench.scratch / "faq.xlsx")[1],
        )
