"""What the browser tests share."""

import json
from pathlib import Path

from playwright.sync_api import Page, expect

PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>&amp;"
# Four code points and seven UTF-16 units.
EMOJI = "🎉👩‍💻"
LIGHT_CONFIG = """\
language: zh
pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
"""


def say(page: Page, text: str) -> dict:
    """Types `text`, and returns its parse once that is on show."""
    page.fill("#message", text)
    expect(page.locator("#json")).to_contain_text(f'{{ "text": {json.dumps(text, ensure_ascii=False)}')
    return json.loads(page.text_content("#json"))


def overflows(page: Page) -> bool:
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def write_examples(path: Path, examples: dict[str, list[str]]) -> None:
    blocks = [
        f"- intent: {json.dumps(intent, ensure_ascii=False)}\n  examples: |\n"
        + "".join(f"    - {text}\n" for text in texts)
        for intent, texts in examples.items()
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("nlu:\n" + "".join(blocks), encoding="utf-8")
