"""The review page in a real browser, with a real server behind it."""

from pathlib import Path

import pytest
import requests
from conftest import eventually, run
from pages import EMOJI, MARKUP, PHONE, overflows
from playwright.sync_api import Page, expect

# Model-written. The demo bot has no intent for these.
PARKING = [
    "哪里可以停车",
    "附近有停车场吗",
    "停车场在哪里",
    "停车怎么收费",
    "有没有停车位",
    "停车一小时多少钱",
    "车停哪里方便",
]


@pytest.fixture
def bot(mingbai, demo_model, tmp_path) -> Path:
    run(mingbai, "init", tmp_path / "bot")
    (tmp_path / "bot/models").mkdir(exist_ok=True)
    (tmp_path / "bot/models/demo.tar.gz").write_bytes(demo_model.read_bytes())
    return tmp_path / "bot"


@pytest.fixture
def review(bot, serve, visit):
    def open_page(messages: list[str], *flags: str, **options) -> Page:
        (bot / "messages.txt").write_text("\n".join(messages), "utf-8")
        return visit(serve("messages.txt", *flags, command="review", cwd=bot) + "/", **options)

    return open_page


def labels(bot: Path) -> str:
    return (bot / "data/reviewed.yml").read_text("utf-8")


def drag_over(page: Page, words: str) -> None:
    """Selects `words` of the present message with the mouse."""
    box = page.locator("#subject .message").evaluate(
        """(node, words) => {
            const text = [...node.childNodes].find((child) => child.data?.includes(words));
            const range = new Range();
            range.setStart(text, text.data.indexOf(words));
            range.setEnd(text, text.data.indexOf(words) + words.length);
            return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["left"] + 1, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, middle, steps=4)
    page.mouse.up()


def test_the_loop_from_traffic_to_a_better_answer(bot, serve, visit):
    url = serve("--message-log", "messages.jsonl", cwd=bot)

    def intent(text: str) -> str:
        return requests.post(f"{url}/model/parse", json={"text": text}).json()["intent"]["name"]

    traffic = [*PARKING, "给我讲个笑话", "给我讲个笑话", "后天杭州天气如何"]
    assert "ask_parking" not in map(intent, traffic)
    eventually(lambda: len((bot / "messages.jsonl").read_bytes().splitlines()) == len(traffic), "the log")
    own_files = {file: file.read_bytes() for file in (bot / "data").iterdir()}

    page = visit(serve("messages.jsonl", command="review", cwd=bot) + "/")
    expect(page.locator("#counts")).to_have_text("9 open · 0 labelled")
    page.click("[data-tab=groups]")
    group = page.locator(".group").first
    expect(group.locator(".message")).to_contain_text(["停"] * 5)
    group.get_by_label("Intent for all").fill("ask_parking")
    page.keyboard.press("Enter")
    expect(page.locator("#counts")).not_to_contain_text("· 0 labelled")

    page.click("[data-tab=model]")
    page.click("#retrain")
    expect(page.locator("#fixed")).to_contain_text("nlu_fallback → ask_parking", timeout=240_000)
    expect(page.locator("#broke")).to_have_text("Broke: 0")
    assert intent("请问停车场怎么走") != "ask_parking"
    page.click("#publish")
    expect(page.locator("#training")).to_contain_text("Saved as models/demo.tar.gz")
    eventually(lambda: intent("请问停车场怎么走") == "ask_parking", "the new model")
    assert own_files == {file: file.read_bytes() for file in own_files}


def test_each_label_takes_one_key(bot, review):
    texts = ["后天杭州天气如何", "给我讲个笑话", "哪里可以停车", "你们老板是谁", "随便看看", "多谢你啦朋友"]
    page = review(texts)
    for done, (text, keys) in enumerate(
        zip(texts, [["Enter"], ["o"], ["n", "找车位\n"], ["i", "gree\n"], ["s"], ["2"]], strict=True)
    ):
        expect(page.locator("#counts")).to_contain_text(f"{len(texts) - done} open")
        if text not in page.text_content("#subject"):
            page.locator("#next button", has_text=text).click()
        second = page.locator("#guesses button").nth(1).evaluate("node => node.childNodes[1].data")
        page.keyboard.press(keys[0])
        page.keyboard.type("".join(keys[1:]))
    expect(page.locator("#empty")).to_be_visible()
    for intent, text in [("ask_weather", "后天"), ("找车位", "哪里"), ("greet", "你们"), (second, "多谢")]:
        block = labels(bot).split(f"- intent: {intent}\n")[1].split("- intent")[0]
        assert text in block.replace("[", "")
    assert "nlu_fallback\n  examples: |\n    - 给我讲个笑话" in labels(bot)
    assert "[杭州](city)" in labels(bot)
    assert "随便看看" not in labels(bot)

    page.keyboard.press("u")
    expect(page.locator("#subject")).to_contain_text("多谢你啦朋友")
    assert "多谢" not in labels(bot)


def test_entities_are_marked_by_selecting_and_messages_stay_text(bot, review):
    page = review([f"{EMOJI}去万达广场{MARKUP}"])
    expect(page.locator("#subject .message")).to_have_text(f"{EMOJI}去万达广场{MARKUP}")
    while page.locator("#subject mark").count():
        page.locator("#subject mark").first.click()
    drag_over(page, "万达广场")
    page.keyboard.type("mall\n")
    expect(page.locator("#subject mark")).to_have_text("万达广场")
    page.keyboard.press("n")
    page.keyboard.type("<b>go\n")
    expect(page.locator("#empty")).to_be_visible()
    assert f"{EMOJI}去[万达广场](mall){MARKUP}" in labels(bot)


def test_it_asks_for_its_token_and_tells_when_the_server_is_gone(review, servers):
    page = review(PARKING, "-t", "secret")
    page.fill("#token", "secret")
    page.keyboard.press("Enter")
    expect(page.locator("#subject")).to_contain_text("停")
    [server] = servers.values()
    server.process.terminate()
    expect(page.locator("#outage")).to_contain_text("does not answer")


@pytest.mark.parametrize(
    ("locale", "theme", "heading"), [("zh-CN", "light", "待标注"), ("en-US", "dark", "Queue")]
)
def test_it_speaks_both_languages_and_fits_a_phone(review, locale, theme, heading):
    page = review([*PARKING, "x" * 200], locale=locale, color_scheme=theme, viewport=PHONE)
    expect(page.locator("[data-tab=queue]")).to_have_text(heading)
    for tab in ["queue", "groups", "model"]:
        page.click(f"[data-tab={tab}]")
        expect(page.locator(f"#{tab} .card").first).to_be_visible()
        assert not overflows(page)
        assert "undefined" not in page.inner_text("body")
