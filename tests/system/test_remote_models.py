"""A replica follows a model that is published on real nginx, or in real SeaweedFS."""

import itertools
import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import boto3
import pytest
import requests
from botocore.config import Config
from conftest import Daemon, daemon, eventually, free_port, tool

TOKEN, BUCKET = "model-server-token", "models"
ACCESS_KEY, SECRET_KEY = "made-up-access-key", "made-up-secret-key"

# A model that knows "你好" as the given intent, and needs no download.
PROJECT = """\
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
nlu:
  - intent: {intent}
    examples: |
      - 你好
      - 你好呀
  - intent: goodbye
    examples: |
      - 再见
      - 拜拜
"""

# Everything stays in the prefix folder, so that it needs no root.
NGINX = """\
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  log_format statuses '$status';
  server {{
    listen 127.0.0.1:{port};
    root .;
    access_log off;
    location = /bot.tar.gz {{
      access_log access.log statuses;
      if ($arg_token != "{token}") {{ return 401; }}
    }}
  }}
}}
"""


@dataclass
class Replica:
    url: str
    server: Daemon

    def is_ready(self) -> bool:
        return requests.get(f"{self.url}/health/ready", timeout=10).ok

    def intent(self) -> str:
        answer = requests.post(f"{self.url}/model/parse", json={"text": "你好"}, timeout=10)
        assert answer.ok, answer.text
        return answer.json()["intent"]["name"]

    def warnings(self) -> int:
        return self.server.log.count('"WARN"')


class ModelServer:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.port = folder, port
        # nginx makes an ETag of the size and the whole second of the last change.
        self.clock = itertools.count(int(time.time()))

    def publish(self, model: bytes) -> None:
        upload, second = self.folder / "upload", next(self.clock)
        upload.write_bytes(model)
        os.utime(upload, (second, second))
        upload.replace(self.folder / "bot.tar.gz")

    def statuses(self) -> list[str]:
        return (self.folder / "access.log").read_text().split()

    def replica_env(self, secret: str = TOKEN) -> dict[str, str]:
        endpoints = self.folder / "endpoints.yml"
        url = f"http://127.0.0.1:{self.port}/bot.tar.gz"
        models = {"url": url, "token": "${MODEL_TOKEN}", "wait_time_between_pulls": 0.1}
        endpoints.write_text(json.dumps({"models": models}))
        return {"MINGBAI_ENDPOINTS": str(endpoints), "MODEL_TOKEN": secret}


class Bucket:
    def __init__(self, endpoint: str, key: str) -> None:
        self.endpoint, self.key = endpoint, key

    def publish(self, model: bytes) -> None:
        s3_client(self.endpoint).put_object(Bucket=BUCKET, Key=self.key, Body=model)

    def replica_env(self, secret: str = SECRET_KEY) -> dict[str, str]:
        return {
            "MINGBAI_REMOTE_STORAGE": "aws",
            "MINGBAI_REMOTE_INTERVAL": "1",
            "MINGBAI_MODEL": self.key,
            "BUCKET_NAME": BUCKET,
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": secret,
        }


def s3_client(endpoint: str):
    return boto3.client(
        "s3",
        endpoint_url=endpoint,
        region_name="us-east-1",
        aws_access_key_id=ACCESS_KEY,
        aws_secret_access_key=SECRET_KEY,
        config=Config(defaults_mode="standard", request_checksum_calculation="when_required"),
    )


@pytest.fixture(autouse=True)
def _without_the_users_aws_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def models(train, tmp_path_factory) -> dict[str, bytes]:
    def model(intent: str) -> bytes:
        folder = tmp_path_factory.mktemp(intent)
        (folder / "bot.yml").write_text(PROJECT.format(intent=intent), encoding="utf-8")
        return train(folder, "--config", "bot.yml", "--data", "bot.yml").read_bytes()

    return {intent: model(intent) for intent in ("old", "new")}


@pytest.fixture
def model_server(tmp_path) -> Iterator[ModelServer]:
    port = free_port()
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, token=TOKEN))
    command = [tool("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with daemon(*command, log_file=tmp_path / "nginx.log") as nginx:
        nginx.wait_for(lambda: requests.get(f"http://127.0.0.1:{port}", timeout=10).status_code, "nginx")
        yield ModelServer(tmp_path, port)


@pytest.fixture(scope="module")
def seaweedfs(tmp_path_factory) -> Iterator[str]:
    folder = tmp_path_factory.mktemp("seaweedfs")
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    admin = {"name": "admin", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [admin]}))
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.{kind}": free_port() for part in parts for kind in ("port", "port.grpc")}
    command = [
        *(tool("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.volumeSizeLimitMB=16"),
        *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
        *(f"-{flag}={port}" for flag, port in ports.items()),
    ]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with daemon(*command, log_file=folder / "weed.log", cwd=folder) as weed:
        weed.wait_for(lambda: requests.get(f"{endpoint}/healthz", timeout=10).ok, "SeaweedFS", seconds=120)
        s3_client(endpoint).create_bucket(Bucket=BUCKET)
        yield endpoint


@pytest.fixture
def bucket(seaweedfs, tmp_path) -> Bucket:
    return Bucket(seaweedfs, key=f"{tmp_path.name}/bot.tar.gz")


@pytest.fixture(params=["model_server", "bucket"])
def store(request) -> ModelServer | Bucket:
    return request.getfixturevalue(request.param)


@pytest.fixture
def start_replica(serve, servers):
    def start_replica(env: dict[str, str]) -> Replica:
        url = serve(env=env)
        return Replica(url, servers[url])

    return start_replica


def test_a_replica_is_live_but_not_ready_until_there_is_a_model(store, models, start_replica):
    replica = start_replica(store.replica_env())
    eventually(replica.warnings, "a failed pull")
    assert requests.get(f"{replica.url}/health/live", timeout=10).ok
    assert not replica.is_ready()

    store.publish(models["old"])
    eventually(replica.is_ready, "the first model")
    assert replica.intent() == "old"


def test_a_new_model_is_swapped_in(store, models, start_replica):
    store.publish(models["old"])
    replica = start_replica(store.replica_env())
    eventually(replica.is_ready, "the first model")

    store.publish(models["new"])
    eventually(lambda: replica.intent() == "new", "the second model")


def test_a_damaged_model_leaves_the_old_one_serving(store, models, start_replica):
    store.publish(models["old"])
    replica = start_replica(store.replica_env())
    eventually(replica.is_ready, "the first model")

    store.publish(models["new"][: len(models["new"]) // 2])
    eventually(replica.warnings, "a failed load")
    assert replica.is_ready()
    assert replica.intent() == "old"

    store.publish(models["new"])
    eventually(lambda: replica.intent() == "new", "the mended model")


def test_a_wrong_secret_gets_no_model_and_stays_out_of_the_log(store, models, start_replica):
    store.publish(models["old"])
    replica = start_replica(store.replica_env(secret="a-wrong-secret"))
    eventually(replica.warnings, "a refused pull")
    assert not replica.is_ready()
    assert "a-wrong-secret" not in replica.server.log


def test_an_unchanged_model_is_not_downloaded_again(model_server, models, start_replica):
    model_server.publish(models["old"])
    start_replica(model_server.replica_env())
    eventually(lambda: len(model_server.statuses()) >= 4, "four pulls")
    assert model_server.statuses()[:4] == ["200", "304", "304", "304"]
