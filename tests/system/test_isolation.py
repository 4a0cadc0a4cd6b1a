"""mingbai in namespaces of its own: as a container's first process, and with no network."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ROOT

NAMESPACE = ["unshare", "--user", "--map-root-user"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_training_that_is_the_first_process_obeys_signals(stop, mingbai, tmp_path):
    (tmp_path / "config.yml").write_text("pipeline: [JiebaTokenizer, {name: DIETClassifier, passes: 10000}]")
    train = [mingbai, "train", "--data", ROOT / "data"]
    command = [*NAMESPACE, "--pid", "--fork", "--kill-child", *train]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as outer:
        try:
            # It notes the unused synonyms before it trains, and has its handlers by then.
            outer.stderr.readline()
            os.kill(int(Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text()), stop)
            assert outer.wait(timeout=60) == 128 + stop
        finally:
            outer.kill()


def test_a_parse_opens_no_connection(mingbai, demo_model, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    trace = tmp_path / "trace"
    strace = ["strace", "--follow-forks", "--trace=socket,connect,openat", "--output", trace]
    command = [*NAMESPACE, "--net", *strace, mingbai, "parse", "-m", demo_model]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parse:
        parse.stdin.write("你好\n".encode())
        parse.stdin.flush()
        assert b"greet" in parse.stdout.readline()
        # Telemetry would be sent in the background.
        time.sleep(5)
    calls = trace.read_text()
    assert "libonnxruntime" in calls
    assert "AF_INET" not in calls
