#!/usr/bin/env python3
"""Prints every figure in docs/. Run it on an idle Linux machine, after `make build`.

    python3 benches/run.py DATA [PART ...]

DATA holds the public data sets that docs/accuracy.md describes. The load tests need `wrk`.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import accuracy
import baseline
import conversations
import phrases
import scale
import stages
import wheel
import wide
from harness import Bench

import review
import serving

PARTS: dict[str, Callable[[Bench], None]] = {
    "intents": accuracy.intents,
    "small": accuracy.small_sets,
    "taggers": accuracy.taggers,
    "relations": accuracy.relations,
    "crowded": accuracy.crowded_relations,
    "events": accuracy.events,
    "quantities": accuracy.quantities,
    "phrases": phrases.score,
    "conversations": conversations.score,
    "queue": review.queue_worth,
    "groups": review.groups,
    "review": review.speed,
    "baseline": baseline.compare,
    "wheel": wheel.costs,
    "rasa": serving.against_rasa,
    "server": serving.under_stress,
    "bots": serving.many_bots,
    "stages": stages.costs,
    "lengths": scale.lengths,
    "sizes": scale.sizes,
    "wide": wide.costs,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts or PARTS:
            print(f"\n## {part}", flush=True)
            PARTS[part](Bench(arguments.data.resolve(), Path(folder)))
