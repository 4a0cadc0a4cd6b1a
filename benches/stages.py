"""What single stages cost, by the server's own metrics."""

import re
import subprocess
from itertools import pairwise
from pathlib import Path
from urllib.request import urlopen

from harness import ROOT, Bench, examples, show

# Six layers of six heads of 64, and 7,680 neurons in all, each unit with its weights in and out.
PRODUCTS_PER_PIECE = 768 * (6 * 4 * 6 * 64 + 2 * 7680)
TURNS = 12


def seconds_per_message(bench: Bench, stages: list[str], texts: list[str], connections: int) -> float:
    """The first stage's time, in the best of some short turns: a shared core is often slowed by a third."""
    model, _ = bench.train(bench.config(*stages), ROOT / "data")
    readings = [(0.0, 0.0)]
    with bench.serve("-m", model) as server:
        for _ in range(TURNS):
            bench.load(server, [{"text": text} for text in texts], connections, 1)
            metrics = urlopen(f"http://127.0.0.1:{server.port}/metrics").read().decode()
            total, count = re.findall(rf'stage_seconds_(?:sum|count){{.*"{stages[0]}"}} (.*)', metrics)
            readings.append((float(total), float(count)))
    return min((after[0] - before[0]) / (after[1] - before[1]) for before, after in pairwise(readings))


def int8_peak(bench: Bench) -> float:
    """One core's, while the other is as busy."""
    program = bench.scratch / "int8_peak"
    subprocess.run(["cc", "-O2", "-march=native", "-o", program, ROOT / "benches/int8_peak.c"], check=True)

    def turn() -> float:
        runs = [subprocess.Popen(program, stdout=subprocess.PIPE) for _ in range(2)]
        return sum(float(run.communicate()[0]) for run in runs) / len(runs)

    return max(turn() for _ in range(TURNS))


def costs(bench: Bench) -> None:
    texts = [example["text"] for example in examples(bench.data / "cais/test.json")]
    seconds = seconds_per_message(bench, ["DucklingEntityExtractor"], texts, 1)
    show("quantities", {"microseconds": 1e6 * seconds})

    # In these, a word piece is a character.
    texts = [text for text in texts if re.fullmatch("[一-鿿]+", text)]
    seconds = seconds_per_message(bench, ["BertVectorsFeaturizer", "LogisticRegressionClassifier"], texts, 32)
    billions = sum(map(len, texts)) / len(texts) * PRODUCTS_PER_PIECE / seconds / 1e9
    show("encoder", {"ms": 1e3 * seconds, "billion_products_per_second": billions})
    if "avx2" in Path("/proc/cpuinfo").read_text():
        peak = int8_peak(bench)
        show("  int8 peak", {"billion_products_per_second": peak, "share": 100 * billions / peak})
