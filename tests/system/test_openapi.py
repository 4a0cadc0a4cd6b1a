"""The OpenAPI document is valid and complete, and no request generated from it breaks the server."""

import json
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path

import openapi_spec_validator
import pytest
import requests
from conftest import run, tool

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture
def document(serve) -> dict:
    return requests.get(f"{serve('--enable-api')}/openapi.json", timeout=10).json()


@pytest.fixture
def without_callbacks(document, tmp_path) -> Path:
    """The document less `callback_url`, to which the server would post."""
    for item in document["paths"].values():
        if parameters := item.get("post", {}).get("parameters"):
            parameters[:] = [parameter for parameter in parameters if parameter["name"] != "callback_url"]
    text = json.dumps(document)
    assert '"callback_url"' not in text
    (tmp_path / "openapi.json").write_text(text)
    return tmp_path / "openapi.json"


@pytest.fixture
def unused_hub() -> Iterator[str]:
    """Stands in for the model hub, in case a generated config names an encoder."""
    with socket.create_server(("127.0.0.1", 0)) as hub:
        yield f"http://127.0.0.1:{hub.getsockname()[1]}"
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


def test_the_document_is_valid(document):
    openapi_spec_validator.validate(document)


# DELETE has a server of its own, or the other routes would be left with no model to answer from.
@pytest.mark.parametrize("methods", ["--exclude-method=DELETE", "--include-method=DELETE"])
def test_generated_requests_get_documented_answers(methods, without_callbacks, unused_hub, serve, demo_model):
    project = without_callbacks.parent
    shutil.copytree(demo_model.parent, project / "models")
    url = serve("--enable-api", cwd=project, env={"HF_ENDPOINT": unused_hub})
    run(
        *(tool("schemathesis"), "run", without_callbacks, f"--url={url}", methods, f"--checks={CHECKS}"),
        *("--seed=5005", "--max-examples=25", "--phases=examples,coverage,fuzzing", "--no-color"),
        cwd=project,
    )
