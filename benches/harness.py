"""Running mingbai and other servers, and measuring them."""

import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
MINGBAI = os.environ.get("MINGBAI_BIN", str(ROOT / "target/release/mingbai"))
DEFAULT = ROOT / "config.yml"
ENGLISH = ROOT / "examples/english/config.yml"
LIGHT = ROOT / "benches/configs/light.yml"
CACHES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
VECTOR_CACHE = Path(os.environ.get("MINGBAI_CACHE", CACHES / "mingbai")) / "vectors"
os.environ.update(ORT_DISABLE_TELEMETRY="1", RASA_TELEMETRY_ENABLED="false", TF_CPP_MIN_LOG_LEVEL="3")


def show(label: str, figures: Json) -> None:
    cells = (
        f"{name}={round(value, 3) if isinstance(value, float) else value}" for name, value in figures.items()
    )
    print(f"{label}: {' '.join(cells)}", flush=True)


def examples(file: Path) -> list[Json]:
    found: list[Json] = json.loads(file.read_bytes())["rasa_nlu_data"]["common_examples"]
    return found


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    start_seconds: float = 0.0

    def call(self, route: str, body: object = None) -> tuple[int, Any]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=600)
        method, path = route.split()
        connection.request(method, path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        return response.status, json.loads(response.read() or "{}")

    def parse(self, text: str, **more: object) -> Json:
        status, reply = self.call("POST /model/parse", {"text": text, **more})
        if status != 200:
            raise ConnectionError(f"{status} for {text!r}: {reply}")
        parsed: Json = reply
        return parsed

    def megabytes(self, kind: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split(f"{kind}:")[1].split()[0]) * 1024 / 1e6)


@dataclass
class Bench:
    data: Path
    scratch: Path
    program: str = MINGBAI

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_text(text, "utf-8")
        return self.scratch / name

    def write_examples(self, name: str, items: Iterable[Json], **more: object) -> Path:
        body = {"rasa_nlu_data": {"common_examples": list(items), **more}}
        return self.write(name, json.dumps(body, ensure_ascii=False))

    def config(self, *stages: str | Json) -> Path:
        return self.write("config.json", json.dumps({"language": "zh", "pipeline": stages}))

    def run(self, *arguments: str | Path) -> Json:
        """The seconds and the peak memory of one command."""
        started, log = time.perf_counter(), self.scratch / "log"
        with log.open("wb") as errors:
            child = subprocess.Popen(
                [self.program, *arguments], cwd=self.scratch, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise RuntimeError(log.read_text())
        return {"seconds": time.perf_counter() - started, "peak_mb": round(usage.ru_maxrss * 1024 / 1e6)}

    def train(self, config: Path, data: Path, name: str = "model") -> tuple[Path, Json]:
        """The cost is that of a first training, with no vectors cached."""
        shutil.rmtree(VECTOR_CACHE, ignore_errors=True)
        cost = self.run("train", "-c", config, "--data", data, "--fixed-model-name", name)
        model = self.scratch / f"models/{name}.tar.gz"
        return model, cost | {"model_mb": round(model.stat().st_size / 1e6)}

    def test(self, model: Path, data: Path) -> Json:
        self.run("test", "-m", model, "-u", data)
        summary: Json = json.loads((self.scratch / "results/summary.json").read_bytes())
        return summary

    def serve(
        self, *arguments: str | Path, program: str | None = None, cwd: Path | None = None
    ) -> AbstractContextManager[Server]:
        """Starts a server, and waits for its first parse."""
        return self.start(
            "run",
            "--enable-api",
            *arguments,
            is_ready=lambda server: server.parse("你好"),
            program=program,
            cwd=cwd,
        )

    @contextmanager
    def start(
        self,
        *arguments: str | Path,
        is_ready: Callable[[Server], object],
        program: str | None = None,
        cwd: Path | None = None,
    ) -> Iterator[Server]:
        """Starts a command that listens on loopback, and waits until `is_ready` can connect."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [program or self.program, *arguments, "-i", "127.0.0.1", "-p", str(port)]
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd or self.scratch, stderr=subprocess.DEVNULL)
        server = Server(process, port)
        try:
            while not server.start_seconds:
                try:
                    is_ready(server)
                    server.start_seconds = time.perf_counter() - started
                except ConnectionError:
                    if process.poll() is not None:
                        raise
                    time.sleep(0.005)
            yield server
        finally:
            process.terminate()
            process.wait()

    def load(
        self,
        server: Server,
        bodies: Sequence[Json],
        connections: int,
        seconds: int,
        path: str = "/model/parse",
    ) -> Json:
        """Sends `bodies` round and round with wrk."""
        lines = self.write("bodies.jsonl", "\n".join(json.dumps(body, ensure_ascii=False) for body in bodies))
        command: list[str | Path] = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=60s"]
        command += ["-s", ROOT / "benches/post.lua", f"http://127.0.0.1:{server.port}{path}", "--", lines]
        figures: Json = json.loads(subprocess.check_output(command).splitlines()[-1])
        return figures
