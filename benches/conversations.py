"""Small bots and messages as people type them, from sets/conversations."""

import json
from collections import Counter, defaultdict

from harness import DEFAULT, ENGLISH, ROOT, Bench, Json, show

NOW = "2027-01-05T10:00:00+08:00"
RESOLVED = {"time", "amount-of-money"}


def has_value(reply: Json, dimension: str, wanted: str | float) -> bool:
    for entity in reply["entities"]:
        value = entity["value"]["from"] if isinstance(entity["value"], dict) else entity["value"]
        if entity["entity"] == dimension and (
            value == wanted or f"{value}".startswith(f"{wanted}") and dimension == "time"
        ):
            return True
    return False


def outcome(message: Json, reply: Json) -> str:
    """An intent that nobody asked for is `wrong`. A fallback, or a missed request or entity, is `short`."""
    asked, intent = message["intents"], reply["intent"]
    acted_on = intent.get("full_retrieval_intent_name") or intent["name"]
    if intent["name"] == "nlu_fallback":
        return "short" if asked else "right"
    tolerated = asked + message.get("also_ok", [])
    if acted_on not in tolerated:
        return "wrong"
    checks = ["value" not in message or has_value(reply, *message["value"])]
    if message["category"] == "multi":
        made = {request["name"] for request in reply.get("intents", []) if not request["negated"]}
        checks.append(len(made) == len(asked) and made <= {name.partition("/")[0] for name in tolerated})
    if "entities" in message:
        found = {(e["entity"], reply["text"][e["start"] : e["end"]]) for e in reply["entities"]}
        differing = found ^ {tuple(pair) for pair in message["entities"]}
        checks.append(all(kind in RESOLVED for kind, _ in differing))
    return "right" if all(checks) else "short"


def score(bench: Bench) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for bot in sorted((ROOT / "benches/sets/conversations").iterdir()):
        is_english = bot.name == "mobile"
        config = ENGLISH if is_english else DEFAULT
        bench.run(
            "train",
            "-c",
            config,
            "--data",
            bot / "nlu.yml",
            "-d",
            bot / "domain.yml",
            "--fixed-model-name",
            "bot",
        )
        with bench.serve("-m", "models/bot.tar.gz") as server:
            for message in map(json.loads, (bot / "messages.jsonl").read_bytes().splitlines()):
                reply = server.parse(message["text"], reference_time=NOW, **message.get("request", {}))
                for group in ["English"] if is_english else ["Chinese", f"  {message['category']}"]:
                    tallies[group][outcome(message, reply)] += 1
    for group, tally in tallies.items():
        shares = {name: 100 * tally[name] / tally.total() for name in ("right", "wrong")}
        show(group, {"messages": tally.total(), **shares})
