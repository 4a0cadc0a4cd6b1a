"""How time and memory grow with the message, the data and the dictionary."""

import random
import time
from collections.abc import Iterator

from harness import DEFAULT, LIGHT, ROOT, Bench, Json, examples, show


def lengths(bench: Bench) -> None:
    prose = "".join(example["text"] for example in examples(bench.data / "cais/test.json"))
    for config in (DEFAULT, LIGHT, bench.config("DucklingEntityExtractor")):
        model, _ = bench.train(config, bench.data / "smp2019/train.json")
        for length, count in ((5, 4000), (50, 800), (2000, 20)):
            texts = [prose[start * 7 % (len(prose) - length) :][:length] for start in range(count)]
            with bench.serve("-m", model) as server:
                figures = {
                    "median_ms": bench.load(server, [{"text": text} for text in texts], 1, 2)["median_ms"]
                }
                started = time.perf_counter()
                for first in range(0, count, 1000):
                    server.call("POST /model/parse/batch", {"texts": texts[first : first + 1000]})
                figures["batch_per_second"] = count / (time.perf_counter() - started)
            seconds = bench.run("parse", "-m", model, bench.write("lines.txt", "\n".join(texts * 3)))[
                "seconds"
            ]
            show(f"{config.name}, {length} characters", figures | {"parse_per_second": 3 * count / seconds})


def word(dice: random.Random, length: int) -> str:
    return "".join(chr(0x4E00 + int(dice.paretovariate(0.35)) % 6000) for _ in range(length))


def invented(bench: Bench, count: int, intents: int) -> Iterator[Json]:
    """Real sentences, each ending in a word that tells its intent and in one that makes it unique."""
    dice, real = random.Random(1), examples(bench.data / "cais/train.json")
    signs = [word(dice, 3) for _ in range(intents)]
    for number in range(count):
        example, intent = dice.choice(real), number % intents
        yield example | {"text": example["text"] + signs[intent] + word(dice, 2), "intent": f"intent{intent}"}


def sizes(bench: Bench) -> None:
    for count, intents in ((150, 10), (10_000, 20), (10_000, 500), (100_000, 20)):
        data = bench.write_examples("sized.json", invented(bench, count, intents))
        for config in (DEFAULT, LIGHT):
            model, cost = bench.train(config, data)
            show(f"train {config.name}, {count} examples, {intents} intents", cost)
        show("  test", bench.run("test", "-m", model, "-u", data))

    dice = random.Random(2)
    bodies = [{"text": example["text"]} for example in examples(bench.data / "cais/test.json")]
    for count in (10, 500_000):
        words = [
            "".join(chr(dice.randrange(0x4E00, 0x6000)) for _ in range(dice.randint(2, 5)))
            for _ in range(count)
        ]
        tokenizer = {
            "name": "JiebaTokenizer",
            "dictionary_path": str(bench.write("words.txt", "\n".join(words))),
        }
        config = bench.config(tokenizer, "RegexFeaturizer", "CRFEntityExtractor", "RegexEntityExtractor")
        table = [{"name": "thing", "elements": words}]
        model, cost = bench.train(
            config, bench.write_examples("listed.json", invented(bench, 150, 10), lookup_tables=table)
        )
        with bench.serve("-m", model) as server:
            serving = {
                "start_seconds": server.start_seconds,
                "median_ms": bench.load(server, bodies, 1, 2)["median_ms"],
            }
            show(
                f"dictionary and lookup table of {count}",
                cost | serving | {"resident_mb": server.megabytes()},
            )
    show("train the demo bot", bench.train(DEFAULT, ROOT / "data")[1])

    # Last, because this script grows large here, and Linux counts that in its children's peaks.
    for count in (100_000, 1_000_000):
        data = bench.write_examples("sized.json", invented(bench, count, 20))
        show(
            f"data convert, {count} examples",
            bench.run("data", "convert", "--data", data, "--out", "sized.yml"),
        )
        show(
            f"data validate, {count} examples",
            bench.run("data", "validate", "-c", LIGHT, "--data", "sized.yml"),
        )
