"""Rasa 3.6 to measure against, installed and trained once in the user's cache."""

import os
import subprocess
from pathlib import Path

from harness import CACHES

HOME = CACHES / "mingbai-bench"
VENV = Path(os.environ.get("RASA_VENV", HOME / "venv"))
RASA = str(VENV / "bin/rasa")

# Rasa loads TensorFlow weights, and the hub has safetensors.
CONVERT_BERT = """
import huggingface_hub, safetensors.numpy, transformers
from transformers.modeling_tf_pytorch_utils import load_pytorch_state_dict_in_tf2_model
wanted = ["model.safetensors", "config.json", "vocab.txt", "tokenizer_config.json"]
folder = huggingface_hub.snapshot_download("google-bert/bert-base-chinese", allow_patterns=wanted)
bert = transformers.TFBertModel(transformers.BertConfig.from_pretrained(folder))
load_pytorch_state_dict_in_tf2_model(bert, safetensors.numpy.load_file(folder + "/model.safetensors"))
bert.save_pretrained("bert-tf")
transformers.BertTokenizer.from_pretrained(folder).save_pretrained("bert-tf")
"""


def trained(config: Path, data: Path) -> Path:
    """Rasa's model for `config`; it must be served from HOME. Installing needs python3.10 on the path."""

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=HOME, check=True, stdout=subprocess.DEVNULL)

    HOME.mkdir(parents=True, exist_ok=True)
    if not Path(RASA).exists():
        run("python3.10", "-m", "venv", VENV)
        run(VENV / "bin/pip", "install", "rasa[transformers]==3.6.21", "jieba", "safetensors")
    if "bert-tf" in config.read_text() and not (HOME / "bert-tf/vocab.txt").exists():
        run(VENV / "bin/python", "-c", CONVERT_BERT)
    model = HOME / f"models/{config.stem}.tar.gz"
    if not model.exists():
        # Rasa writes into the config that it is given.
        (HOME / config.name).write_bytes(config.read_bytes())
        run(RASA, "train", "nlu", "-c", config.name, "-u", data, "--fixed-model-name", config.stem)
    return model
