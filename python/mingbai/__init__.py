"""A Rasa-compatible NLU engine, Chinese first.

>>> import mingbai
>>> mingbai.load("models").parse("明天上海天气怎么样")["intent"]["name"]
'ask_weather'
"""

import os
from importlib.util import find_spec
from pathlib import Path

# ONNX Runtime reads this as it starts, and Rust cannot set it safely once there are threads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from . import _core
from ._commands import test, train
from ._core import InputError, MingbaiError, Model, ModelError, load
from .components import Component, Message, Token, TrainingData

__version__ = _core.VERSION
__all__ = [
    "Component",
    "InputError",
    "Message",
    "MingbaiError",
    "Model",
    "ModelError",
    "Token",
    "TrainingData",
    "load",
    "test",
    "train",
]

# Only the package's library is used. Importing it would load NumPy too.
if (_runtime := find_spec("onnxruntime")) and _runtime.origin:
    for _pattern in ("libonnxruntime.so.*", "libonnxruntime.*.dylib", "onnxruntime.dll"):
        for _library in Path(_runtime.origin).with_name("capi").glob(_pattern):
            _core.use_onnx_runtime(_library)

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.after_fork)
