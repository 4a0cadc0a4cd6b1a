"""What a component of your own is made of. The names are Rasa's."""

import builtins
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

TEXT = "text"
INTENT = "intent"
INTENT_RANKING_KEY = "intent_ranking"
INTENT_NAME_KEY = "name"
PREDICTED_CONFIDENCE_KEY = "confidence"
ENTITIES = "entities"
METADATA = "metadata"
TOKENS_NAMES = {TEXT: "text_tokens"}

_Class = TypeVar("_Class", bound=type)


class Token:
    def __init__(self, text: str, start: int, end: int | None = None) -> None:
        self.text = text
        self.start = start
        self.end = start + len(text) if end is None else end

    def __repr__(self) -> str:
        return f"Token({self.text!r}, {self.start}, {self.end})"


@dataclass
class Message:
    """A message's fields, by the keys of a reply. In training, `intent` and `entities` are the labels."""

    data: dict[str, Any] = field(default_factory=dict)
    output_properties: builtins.set[str] = field(default_factory=builtins.set)

    def get(self, prop: str, default: Any = None) -> Any:
        return self.data.get(prop, default)

    def set(self, prop: str, info: Any, add_to_output: bool = False) -> None:
        """A field of your own is seen by later Python stages; with `add_to_output`, in the reply too."""
        self.data[prop] = info
        if add_to_output:
            self.output_properties.add(prop)


@dataclass
class TrainingData:
    training_examples: list[Message]
    entity_synonyms: dict[str, str] = field(default_factory=dict)
    regex_features: list[dict[str, str]] = field(default_factory=list)
    lookup_tables: list[dict[str, Any]] = field(default_factory=list)
    responses: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    @property
    def nlu_examples(self) -> list[Message]:
        return self.training_examples

    @property
    def intent_examples(self) -> list[Message]:
        return [example for example in self.training_examples if example.get(INTENT)]

    @property
    def entity_examples(self) -> list[Message]:
        return [example for example in self.training_examples if example.get(ENTITIES)]

    @property
    def intents(self) -> set[str]:
        return {example.get(INTENT) for example in self.intent_examples}


class Component:
    """A stage of a pipeline. One that learns also has `train`, `persist` and `load`."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {}

    def process(self, messages: list[Message]) -> list[Message] | None:
        """Changes the messages in place. Several threads may call it at once."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return type(self).__name__

    def add_extractor_name(self, entities: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for entity in entities:
            entity["extractor"] = self.name
        return entities

    def add_processor_name(self, entity: dict[str, Any]) -> dict[str, Any]:
        entity.setdefault("processors", []).append(self.name)
        return entity


# The rest lets a component of Rasa 3 keep its signatures and its decorator.


@dataclass
class Resource:
    name: str


@dataclass
class ExecutionContext:
    node_name: str


@dataclass
class ModelStorage:
    """The stage's own folder in the model."""

    folder: Path

    @contextmanager
    def write_to(self, resource: Resource) -> Iterator[Path]:
        yield self.folder

    @contextmanager
    def read_from(self, resource: Resource) -> Iterator[Path]:
        if not any(self.folder.iterdir()):
            raise ValueError(f"{resource.name} has stored nothing")
        yield self.folder


class DefaultV1Recipe:
    """A Python stage runs where the config puts it, so registering one does nothing."""

    class ComponentType(Enum):
        MESSAGE_TOKENIZER = 0
        MESSAGE_FEATURIZER = 1
        INTENT_CLASSIFIER = 2
        ENTITY_EXTRACTOR = 3

    @staticmethod
    def register(*_: Any, **__: Any) -> Callable[[_Class], _Class]:
        return lambda component: component
