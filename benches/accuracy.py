"""The figures of docs/accuracy.md. Every model trains on a training file and is scored on its test file."""

import json
from collections import defaultdict
from pathlib import Path

from harness import DEFAULT, ENGLISH, LIGHT, ROOT, Bench, Json, examples, show

WITH_BERT = ("JiebaTokenizer", "BertVectorsFeaturizer")


def measure(bench: Bench, label: str, config: Path, train: Path, test: Path) -> Path:
    model, cost = bench.train(config, train)
    show(label, bench.test(model, test) | cost)
    return model


def caught(bench: Bench, model: Path) -> None:
    unrelated = (ROOT / "benches/unrelated-test.txt").read_text("utf-8").splitlines()
    with bench.serve("-m", model) as server:
        fallbacks = sum(server.parse(text)["intent"]["name"] == "nlu_fallback" for text in unrelated)
    show("  unrelated sentences", {"fall_back": 100 * fallbacks / len(unrelated)})


def intents(bench: Bench) -> None:
    def files(name: str) -> tuple[Path, Path]:
        return bench.data / name / "train.json", bench.data / name / "test.json"

    caught(bench, measure(bench, "smp2019, config.yml", DEFAULT, *files("smp2019")))
    for name in ("cais", "telecom"):
        measure(bench, f"{name}, config.yml", DEFAULT, *files(name))
    measure(bench, "snips, English", ENGLISH, *files("snips"))
    for config in (ROOT / "examples/configs/gao-crf.yml", ROOT / "examples/configs/offline.yml", LIGHT):
        measure(bench, f"smp2019, {config.name}", config, *files("smp2019"))
    measure(bench, "cais, light.yml", LIGHT, *files("cais"))

    by_intent = defaultdict(list)
    for example in examples(files("smp2019")[0]):
        by_intent[example["intent"]].append(example)
    ten_each = bench.write_examples(
        "ten.json", (example for group in by_intent.values() for example in group[:10])
    )
    caught(bench, measure(bench, "smp2019, ten examples an intent", DEFAULT, ten_each, files("smp2019")[1]))
    largest = sorted(by_intent, key=lambda intent: -len(by_intent[intent]))[:10]
    small = bench.write_examples(
        "small.json", (example for intent in largest for example in by_intent[intent][:15])
    )
    own = bench.write_examples(
        "own.json", (e for e in examples(files("smp2019")[1]) if e["intent"] in largest)
    )
    caught(bench, measure(bench, "smp2019, ten intents of 15 examples", DEFAULT, small, own))


def small_sets(bench: Bench) -> None:
    for name in ("smp2019-5", "xsid-zh", "banking77-10", "hwu64-10", "sofmattress"):
        folder, config = bench.data / name, DEFAULT if name in ("smp2019-5", "xsid-zh") else ENGLISH
        model = measure(bench, name, config, folder / "train.json", folder / "test.json")
        if (folder / "out-of-scope.txt").exists():
            lines = (folder / "out-of-scope.txt").read_text("utf-8").splitlines()
            strays = [{"text": line, "intent": "nlu_fallback"} for line in lines]
            everything = bench.write_examples("all.json", examples(folder / "test.json") + strays)
            show("  with what is out of scope", bench.test(model, everything))


def taggers(bench: Bench) -> None:
    folder = bench.data / "resume-ner"
    for earlier in (WITH_BERT, WITH_BERT[:1]):
        for kind in ("bilstm", "idcnn"):
            config = bench.config(*earlier, {"name": "BilstmCRFEntityExtractor", "model_type": kind})
            measure(
                bench,
                f"resume-ner, {kind} after {earlier[-1]}",
                config,
                folder / "train.json",
                folder / "test.json",
            )


def rows(file: Path) -> list[list[str]]:
    return [line.split("\t", 3) for line in file.read_text("utf-8").split("\n") if line]


def relations(bench: Bench) -> None:
    train, test = (bench.data / "people-relations-10k" / name for name in ("train.txt", "test.txt"))
    known = {frozenset(row[:2]) for row in rows(train)}
    strangers = bench.write(
        "new.txt", "\n".join("\t".join(row) for row in rows(test) if frozenset(row[:2]) not in known)
    )
    bags = defaultdict(list)
    for head, tail, relation, sentence in rows(test):
        bags[head, tail, relation].append(sentence)
    bags_of_several = {
        key: sentences for key, sentences in bags.items() if len(sentences) > 1 and key[2] != "unknown"
    }

    variants: list[Json] = [{}, {"character_attention": False}, {"sentence_attention": False}]
    for options in variants:
        config = bench.config(*WITH_BERT, {"name": "BiGRURelationExtractor", **options})
        model = measure(bench, f"people-relations-10k {options}", config, train, test)
        show("  pairs that training never saw", bench.test(model, strangers))
        with bench.serve("-m", model) as server:
            right = 0
            for (head, tail, relation), sentences in bags_of_several.items():
                bag = {"head": head, "tail": tail, "sentences": sentences, "threshold": 0}
                right += server.call("POST /model/relations", bag)[1]["relations"][0]["relation"] == relation
            show("  bags", {"count": len(bags_of_several), "accuracy": 100 * right / len(bags_of_several)})
            bodies = [
                {"text": row[3], "pairs": [{"head": row[0], "tail": row[1]}]}
                for row in rows(test)
                if 48 <= len(row[3]) <= 52
            ]
            show("  50 characters", bench.load(server, bodies, 1, 3))


def crowded_relations(bench: Bench) -> None:
    """Every pair of people in sentences that name three or more."""
    folder = ROOT / "examples/relations"
    measure(bench, "crowded sentences", folder / "config.yml", folder / "data", folder / "crowded-test.txt")


def events(bench: Bench) -> None:
    train, test = (bench.data / "cec-events" / name for name in ("train.jsonl", "test.jsonl"))

    def sentences(file: Path) -> list[Json]:
        return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]

    variants: list[Json] = [{}, {"dmcnn_share": 1}, {"dmcnn_share": 1, "dynamic_pooling": False}]
    for options in variants:
        config = bench.config(*WITH_BERT, {"name": "DMCNNEventExtractor", **options})
        with bench.serve("-m", measure(bench, f"cec-events {options}", config, train, test)) as server:
            bodies = [{"text": item["text"]} for item in sentences(test) if 45 <= len(item["text"]) <= 55]
            show("  50 characters", bench.load(server, bodies, 1, 3))

    def as_entities(file: Path, of_arguments: bool) -> Path:
        """For a CRF: a trigger's label is its type, and an argument's is its event's type and its role."""
        items = []
        for item in sentences(file):
            marks = [(event["trigger"], event["type"]) for event in item["events"]]
            if of_arguments:
                marks = [
                    (mark, f"{event['type']}.{mark['role']}")
                    for event in item["events"]
                    for mark in event["arguments"]
                ]
            entities = [
                {"start": mark["start"], "end": mark["end"], "entity": label} for mark, label in marks
            ]
            items.append({"text": item["text"], "entities": entities})
        return bench.write_examples(f"{file.stem}.json", items)

    for label, of_arguments in (("triggers", False), ("arguments", True)):
        files = (as_entities(file, of_arguments) for file in (train, test))
        measure(
            bench,
            f"cec-events, a CRF's {label}",
            bench.config("JiebaTokenizer", "CRFEntityExtractor"),
            *files,
        )


def quantities(bench: Bench) -> None:
    """The share of annotated dates and times that lie inside a resolved time or duration."""
    model, _ = bench.train(bench.config("DucklingEntityExtractor"), ROOT / "data")
    with bench.serve("-m", model) as server:
        for name in ("smp2019", "cais"):
            for part in ("train", "test"):
                total, missed = 0, []
                for example in examples(bench.data / name / f"{part}.json"):
                    for gold in example["entities"]:
                        if "date" in gold["entity"].lower() or "time" in gold["entity"].lower():
                            found = (
                                e
                                for e in server.parse(example["text"])["entities"]
                                if e["entity"] in ("time", "duration")
                            )
                            total += 1
                            if not any(
                                e["start"] <= gold["start"] and gold["end"] <= e["end"] for e in found
                            ):
                                missed.append(gold["value"])
                show(
                    f"{name} {part}",
                    {"annotated": total, "resolved": total - len(missed), "missed": sorted(set(missed))},
                )
