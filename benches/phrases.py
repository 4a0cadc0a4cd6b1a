"""Dates and amounts in sentences, against the labelled batches in sets/phrases."""

import math
import os
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import Literal

from harness import ROOT, Bench, Json, show

NOW = "2027-03-10T10:30:00+08:00"
Outcome = Literal["right", "wrong", "nothing"]
HOURS = {"dawn": (0, 6), "morning": (4, 12), "noon": (11, 14), "afternoon": (12, 19), "evening": (17, 25)}
WRITTEN_LENGTH = {"year": 4, "quarter": 7, "month": 7, "week": 10, "day": 10}
IN_BASE_UNITS = {
    "kilometre": 1000,
    "centimetre": 0.01,
    "millimetre": 0.001,
    "mile": 1609.344,
    "inch": 0.0254,
    "millilitre": 0.001,
    "pound": 453.592,
    "minute": 60,
    "hour": 3600,
    "day": 86_400,
    "week": 604_800,
    "month": 2_592_000,
    "year": 31_536_000,
}


def moment(edge: Json) -> datetime:
    return datetime.fromisoformat(edge["value"]).replace(tzinfo=None)


def covered(label: str) -> tuple[datetime, datetime]:
    """Where a labelled year, month, day, part of a day or minute starts and ends."""
    written, _, part = label.partition(" ")
    start = datetime.fromisoformat(written + "-01-01"[len(written) - 4 :])
    if part:
        return start + timedelta(hours=HOURS[part][0]), start + timedelta(hours=HOURS[part][1])
    if len(written) == 4:
        return start, start.replace(year=start.year + 1)
    if len(written) == 7:
        return start, (start + timedelta(days=32)).replace(day=1)
    return start, start + (timedelta(days=1) if len(written) == 10 else timedelta(minutes=1))


def bounds(info: Json) -> tuple[datetime | None, datetime | None]:
    if info["type"] == "interval":
        return (
            moment(info["from"]) if "from" in info else None,
            moment(info["to"]) if "to" in info else None,
        )
    start, end = covered(info["value"][: WRITTEN_LENGTH.get(info["grain"], 16)])
    more_days = {"week": 6, "quarter": 58}.get(info["grain"], 0)
    end += timedelta(days=more_days)
    return start, covered(end.isoformat()[:7])[1] if info["grain"] == "quarter" and end.day > 1 else end


def is_same_time(info: Json, label: str) -> bool:
    """A range may end where its last day or hour starts, or where that ends."""
    start, end = bounds(info)
    first, dots, last = label.partition("..")
    last = last if dots else first

    def fits(found: datetime | None, named: str, is_end: bool) -> bool:
        if found is None or not named:
            return found is None and not named
        low, high = covered(named)
        if " " in named:
            return low <= found <= high
        if not is_end:
            return found == low or (not last and found == high)
        return (
            found == high
            or (found == low and not first)
            or ("T" in named and low <= found <= low + timedelta(hours=1))
        )

    return fits(start, first, False) and fits(end, last, True)


def is_same_amount(info: Json, label: str) -> bool:
    edges = [info["from"], info["to"]] if info["type"] == "interval" else [info.get("normalized", info)]
    found = [edge["value"] * IN_BASE_UNITS.get(edge.get("unit", ""), 1) for edge in edges]
    wanted = [float(number) for number in label.split("..")]
    return len(found) == len(wanted) and all(
        math.isclose(a, b, rel_tol=1e-3) for a, b in zip(found, wanted, strict=True)
    )


def judge(found: list[Json], dimension: str, label: str) -> Outcome:
    if label == "none" or not found:
        return "wrong" if found else "right" if label == "none" else "nothing"
    is_same = is_same_time if dimension == "time" else is_same_amount
    return "right" if any(is_same(info, label) for info in found) else "wrong"


def score(bench: Bench) -> None:
    """All dimensions are on, and a phrase is judged by the entities of its own."""
    model, _ = bench.train(bench.config("DucklingEntityExtractor"), ROOT / "data")
    with bench.serve("-m", model) as server:
        for batch in sorted((ROOT / "benches/sets/phrases").glob(os.environ.get("BATCH", "*") + ".tsv")):
            outcomes: dict[str, Counter[str]] = defaultdict(Counter)
            for line in batch.read_text("utf-8").splitlines()[1:]:
                text, dimension, label = line.split("\t")
                entities = server.parse(text, reference_time=NOW)["entities"]
                found = [entity["additional_info"] for entity in entities if entity["entity"] == dimension]
                outcome = judge(found, dimension, label)
                outcomes["times" if dimension == "time" else "amounts"][outcome] += 1
                if outcome != "right" and os.environ.get("MISSES"):
                    print(outcome, text, label, [(entity["text"], entity["value"]) for entity in entities])
            for kind, counts in outcomes.items():
                shares = {name: 100 * counts[name] / counts.total() for name in ("right", "wrong", "nothing")}
                show(f"{batch.name}, {kind}", {"phrases": counts.total(), **shares})
