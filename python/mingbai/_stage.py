"""Calls a user's component for the Rust side, which has checked that the class is allowed."""

import importlib
import inspect
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .components import (
    TEXT,
    TOKENS_NAMES,
    ExecutionContext,
    Message,
    ModelStorage,
    Resource,
    Token,
    TrainingData,
)

Fields = dict[str, Any]
TOKENS = TOKENS_NAMES[TEXT]


class _Setting:
    """A component's class, and what its methods may ask for."""

    def __init__(self, path: str, config: Fields, folder: Path) -> None:
        # As in Rasa, a bot's own modules lie in its folder.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        module, _, name = path.rpartition(".")
        self.kind: Any = getattr(importlib.import_module(module), name)
        if not (isinstance(self.kind, type) and hasattr(self.kind, "process")):
            raise TypeError(f"{path} is no class with a `process` method")
        self.offered = {
            "config": getattr(self.kind, "get_default_config", dict)() | config,
            "folder": Path(folder),
            "model_storage": ModelStorage(Path(folder)),
            "resource": Resource(name),
            "execution_context": ExecutionContext(name),
        }

    def call(self, method: Callable[..., Any], *usual: str) -> Any:
        """A parameter gets what its name asks for, or else the next of `usual`."""
        parameters = inspect.signature(method).parameters.values()
        names = [one.name for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
        unasked = [key for key in usual if key not in names]
        others = dict(zip((name for name in names if name not in self.offered), unasked, strict=False))
        wanted = {name: name for name in names if name in self.offered} | others
        return method(**{name: self.offered[key] for name, key in wanted.items()})

    def create(self) -> Any:
        return self.call(getattr(self.kind, "create", self.kind), "config")


def _message(fields: Fields) -> Message:
    tokens = [Token(fields[TEXT][start:end], start, end) for start, end in fields.get(TOKENS, [])]
    return Message(fields | {TOKENS: tokens}, set(fields))


def _plain(value: Any) -> Any:
    if isinstance(value, Token):
        return [value.start, value.end]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"a reply cannot hold a {type(value).__name__}")


def train(path: str, config: Fields, data: Fields, folder: Path) -> None:
    setting = _Setting(path, config, folder)
    if hasattr(setting.kind, "train"):
        component = setting.create()
        untrained = repr(vars(component))
        component.train(TrainingData([_message(fields) for fields in data.pop("examples")], **data))
        if not hasattr(setting.kind, "load") and repr(vars(component)) != untrained:
            raise TypeError(f"{path} learns something, so it needs `persist` and `load` to keep that")
        if hasattr(component, "persist"):
            setting.call(component.persist, "folder")


class Stage:
    def __init__(self, path: str, config: Fields, folder: Path) -> None:
        setting = _Setting(path, config, folder)
        load = getattr(setting.kind, "load", None)
        if load is None:
            self.component = setting.create()
        else:
            takes_config = len(inspect.signature(load).parameters) > 1
            self.component = setting.call(load, *["config"] * takes_config, "folder")

    def process(self, fields: list[Fields], private: list[Fields | None]) -> list[tuple[str, Fields]]:
        """Gives each message's fields for the reply, as JSON, and its others."""
        messages = [_message(own) for own in fields]
        for message, others in zip(messages, private, strict=True):
            message.data = (others or {}) | message.data
        processed = self.component.process(messages)
        results = []
        for _, message in zip(fields, messages if processed is None else processed, strict=True):
            public = {key: value for key, value in message.data.items() if key in message.output_properties}
            others = {key: value for key, value in message.data.items() if key not in public}
            results.append((json.dumps(public, default=_plain, allow_nan=False), others))
        return results
