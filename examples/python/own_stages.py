"""Two stages in Python: one of rules, and one that learns."""

import json
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any, Self

from mingbai import Component, Message, TrainingData


class PlateExtractor(Component):
    """Finds Chinese number plates."""

    PLATE = re.compile(
        r"[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼][A-Z]·?[A-Z0-9]{5,6}", re.I
    )

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            found = [
                {
                    "entity": "plate",
                    "start": m.start(),
                    "end": m.end(),
                    "value": m[0].upper().replace("·", ""),
                }
                for m in self.PLATE.finditer(message.get("text"))
            ]
            message.set("entities", message.get("entities", []) + found, add_to_output=True)
        return messages


def words(message: Message) -> set[str]:
    return {token.text for token in message.get("text_tokens")}


class Sentiment(Component):
    """Naive Bayes over words. It learns from the intents whose metadata has a `sentiment`."""

    log_odds: dict[str, float]

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"least_odds": 1.5}

    def train(self, training_data: TrainingData) -> None:
        counts: dict[str, Counter[str]] = {"positive": Counter(), "negative": Counter()}
        for example in training_data.training_examples:
            if sentiment := (example.get("metadata") or {}).get("intent", {}).get("sentiment"):
                counts[sentiment].update(words(example))
        good, bad = counts["positive"], counts["negative"]
        self.log_odds = {
            word: math.log((good[word] + 0.5) / (bad[word] + 0.5)) for word in sorted(good | bad)
        }

    def persist(self, folder: Path) -> None:
        (folder / "log_odds.json").write_text(json.dumps(self.log_odds))

    @classmethod
    def load(cls, config: dict[str, Any], folder: Path) -> Self:
        stage = cls(config)
        stage.log_odds = json.loads((folder / "log_odds.json").read_text())
        return stage

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            total = sum(self.log_odds.get(word, 0.0) for word in words(message))
            is_clear = abs(total) >= math.log(self.config["least_odds"])
            sentiment = ("positive" if total > 0 else "negative") if is_clear else "neutral"
            message.set("sentiment", sentiment, add_to_output=True)
        return messages
