"""The chat protocol, against a real llama.cpp server. Its model is too small to be right, so only the
exchange is checked."""

import json

import gguf
import numpy
import pytest
import requests
from conftest import daemon, free_port, run, tool
from huggingface_hub import hf_hub_download
from pages import LIGHT_CONFIG, write_examples
from safetensors import deserialize

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-only-for-this-test"
EXAMPLES = {
    "greet": ["hello", "good morning", "hi there"],
    "weather": ["will it rain", "how is the weather", "is it cold outside"],
}


def fetch(file):
    with open(hf_hub_download(MODEL, file), "rb") as opened:
        return opened.read()


def write_gguf(path):
    """The model is published as safetensors, which llama.cpp does not read."""
    config, tokenizer = (json.loads(fetch(file)) for file in ("config.json", "tokenizer.json"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(2048)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize(fetch("model.safetensors")):
        bits = numpy.frombuffer(tensor["data"], numpy.uint16).astype(numpy.uint32) << 16
        values = bits.view(numpy.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where transformers rotates the halves of a head.
            values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
        stored = values.astype(numpy.float16) if values.ndim == 2 else values
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("llama"), free_port()
    write_gguf(folder / "model.gguf")
    options = ["-m", folder / "model.gguf", "--host", "127.0.0.1", "--port", str(port), "--api-key", KEY]
    with daemon(tool("llama-server"), *options, "-t", "2", "-np", "1", log_file=folder / "log") as server:
        server.wait_for(lambda: requests.get(f"http://127.0.0.1:{port}/health").ok, "llama.cpp")
        yield {"MINGBAI_LLM_URL": f"http://127.0.0.1:{port}/v1", "MINGBAI_LLM_KEY": KEY}


@pytest.fixture
def bot(tmp_path):
    write_examples(tmp_path / "data" / "nlu.yml", EXAMPLES)
    (tmp_path / "config.yml").write_text(LIGHT_CONFIG.replace("zh", "en").replace("Jieba", "Whitespace"))
    return tmp_path


def test_an_unsure_message_gets_the_models_choice_and_a_wrong_key_costs_nothing(
    llama, bot, train, serve, servers
):
    # The grammar makes so small a model answer with a number.
    stage = {
        "name": "LLMIntentClassifier",
        "threshold": 1,
        "timeout": 60,
        "parameters": {"grammar": "root ::= [12]"},
    }
    with (bot / "config.yml").open("a") as config:
        config.write(f"  - {json.dumps(stage)}\n")
    model = train(bot)

    def parse(url):
        return requests.post(f"{url}/model/parse", json={"text": "do I need an umbrella"}).json()

    reply = parse(serve("-m", model, env=llama))
    assert (reply["answered_by"], reply["intent"]["name"] in EXAMPLES) == ("llm", True)
    refused = serve("-m", model, env=llama | {"MINGBAI_LLM_KEY": "sk-wrong"})
    assert parse(refused)["answered_by"] == "classifier"
    assert "the key is refused" in servers[refused].log
    assert "sk-wrong" not in servers[refused].log


def test_augmenting_writes_a_file_that_trains(llama, bot, mingbai):
    parameters = {"grammar": 'root ::= ("- " [a-z] [a-z ]{8,30} "\\n"){3}', "seed": 1}
    options = [
        "--model",
        "smol",
        "--examples",
        "3",
        "--near-misses",
        "0",
        "--parameters",
        json.dumps(parameters),
    ]
    run(mingbai, "data", "augment", *options, "--out", "data/more.yml", cwd=bot, env=llama)
    added = (bot / "data" / "more.yml").read_text().count("\n    - ")
    assert added > 0
    assert f"Trained on {6 + added} examples" in run(mingbai, "train", cwd=bot)
