"""What is in deploy/ is valid, and sets only what the program reads."""

import json
import re
from pathlib import Path

import kubernetes_validate
import pytest
import requests
import yaml
from conftest import ROOT, run, tool

DEPLOY = ROOT / "deploy"
KUBERNETES = DEPLOY / "kubernetes"
# The first release whose preStop sleep is on by default, and the validator's newest.
RELEASES = ["1.30", "1.37"]


def load(file: Path) -> dict:
    return yaml.safe_load(file.read_text(encoding="utf-8"))


KUSTOMIZATION = load(KUBERNETES / "kustomization.yaml")


@pytest.fixture
def deployment() -> dict:
    return load(KUBERNETES / "deployment.yaml")


@pytest.fixture
def container(deployment) -> dict:
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    return container


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("manifest", KUSTOMIZATION["resources"])
def test_a_manifest_fits_the_schema(manifest, release):
    assert kubernetes_validate.validate(load(KUBERNETES / manifest), release, strict=True) == release


@pytest.mark.parametrize(
    "mistake",
    [{"readynessProbe": {}}, {"ports": [{"containerPort": "http"}]}, {"ports": [{"name": "http"}]}],
    ids=["unknown-field", "wrong-type", "missing-field"],
)
def test_the_validator_rejects_a_broken_manifest(deployment, container, mistake):
    container.update(mistake)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(deployment, RELEASES[-1], strict=True)


def test_the_kustomization_has_every_manifest():
    manifests = {file.name for file in KUBERNETES.glob("*.yaml")} - {"kustomization.yaml"}
    assert set(KUSTOMIZATION["resources"]) == manifests


def test_the_selectors_match_the_replicas(deployment):
    labels = deployment["spec"]["template"]["metadata"]["labels"]
    assert deployment["spec"]["selector"]["matchLabels"] == labels
    assert load(KUBERNETES / "service.yaml")["spec"]["selector"] == labels
    assert load(KUBERNETES / "disruption-budget.yaml")["spec"]["selector"]["matchLabels"] == labels


def test_the_probes_need_no_token(container, serve, demo_model):
    url = serve("--model", demo_model, "--auth-token", "a-secret")
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert requests.get(url + container[probe]["httpGet"]["path"], timeout=10).status_code == 200


def test_every_variable_is_one_that_the_program_reads(mingbai):
    variables = re.compile(r"MINGBAI_[A-Z_]+").findall
    files = [ROOT / "Dockerfile", *(file for file in DEPLOY.rglob("*") if file.is_file())]
    used = {name for file in files for name in variables(file.read_text(encoding="utf-8"))}
    assert used
    assert used <= {"MINGBAI_CACHE", *variables(run(mingbai, "run", "--help"))}


def test_compose_connects_core_to_mingbai():
    command = [tool("docker-compose"), "--file", DEPLOY / "compose.yml", "config", "--format", "json"]
    services = json.loads(run(*command, env={"NLU_TOKEN": "a-secret"}))["services"]
    nlu, core = services["nlu"], services["core"]
    assert core["environment"]["NLU_URL"] == f"http://nlu:{nlu['ports'][0]['target']}"
    assert core["environment"]["NLU_TOKEN"] == nlu["environment"]["MINGBAI_AUTH_TOKEN"] == "a-secret"
    assert Path(nlu["build"]["context"], "Dockerfile").is_file()
    assert Path(core["volumes"][0]["source"], "endpoints.yml").is_file()
