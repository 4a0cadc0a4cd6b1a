"""The playground, in a real headless Chromium."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pages import EMOJI, LIGHT_CONFIG, MARKUP, PHONE, overflows, say, write_examples
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
TICKET = "订一张明天下午三点从北京到上海的机票"


@pytest.fixture
def playground(serve, demo_model) -> str:
    return serve("-m", str(demo_model)) + "/ui"


class TestPlayground:
    def test_an_example_shows_its_intent_roles_tokens_and_times(self, visit, playground):
        page = visit(playground)
        page.get_by_role("button", name=TICKET).click()
        expect(page.locator("#intent .chosen .name")).to_have_text("book_ticket")
        expect(page.locator("#entities .row", has_text="上海")).to_contain_text("role destination")
        expect(page.locator("#timing")).to_contain_text("JiebaTokenizer")
        assert "".join(page.locator(".token").all_text_contents()) == TICKET
        expect(page.locator("#response")).to_have_count(0)

    def test_requests_are_shown_on_their_spans_and_context_is_sent(self, visit, playground):
        page = visit(playground, viewport=PHONE)
        say(page, "别订北京的酒店了，查一下杭州的天气")
        expect(page.locator("#requests .tag")).to_have_text(["book_hotel", "ask_weather"])
        expect(page.locator("#requests s")).to_have_text("别订北京的酒店了")

        page.click("#context summary")
        page.fill("#lookups", "drink：云顶雪山，海盐芝士")
        say(page, "来一杯云顶雪山")
        expect(page.locator("#entities .row", has_text="云顶雪山")).to_contain_text("drink")
        assert not overflows(page)
        page.fill("#allowed", "afirm")
        expect(page.locator("#problem")).to_contain_text("afirm")
        expect(page.locator("#pair")).to_be_hidden()

    def test_a_response_and_a_fallback_are_shown(self, visit, playground):
        page = visit(playground)
        say(page, "怎么开发票")
        expect(page.locator("#response")).to_contain_text("faq/invoice")
        say(page, "qwe zxc")
        expect(page.locator(".fallback")).to_contain_text("nlu_fallback")
        expect(page.locator("#intent .chosen, #response")).to_have_count(0)

    def test_markup_stays_text(self, visit, playground):
        page = visit(playground)
        say(page, MARKUP)
        expect(page.locator("body img, body script")).to_have_count(0)
        page.locator(".caption").evaluate_all("captions => captions.forEach(caption => caption.remove())")
        assert page.text_content("#sentence") == MARKUP

    def test_emoji_do_not_shift_the_marks(self, visit, playground):
        page = visit(playground)
        say(page, EMOJI + TICKET)
        assert page.locator(".cluster", has_text="departure").locator("mark").all_text_contents() == ["北京"]

    def test_overlapping_entities_share_their_text(self, visit, playground):
        page = visit(playground)
        say(page, TICKET)
        cluster = page.locator(".cluster", has_text="time")
        assert "".join(cluster.locator("mark").all_text_contents()) == "明天下午三点"
        assert {"date", "time"} <= set(cluster.locator(".caption").all_text_contents())

    def test_dates_and_amounts_are_readable_in_any_time_zone(self, visit, playground):
        page = visit(playground, timezone_id="America/Los_Angeles")
        say(page, "2030年3月10日下午三点提醒我还一百到两百块钱")
        expect(page.locator("#entities")).to_contain_text("Sun, Mar 10, 2030, 15:00")
        expect(page.locator("#entities")).to_contain_text("CN¥100 – CN¥200")

    def test_unfinished_pinyin_is_not_sent(self, visit, playground):
        page, sent = visit(playground), []
        expect(page.locator("#picker")).to_be_visible()
        page.on("request", lambda request: request.post_data and sent.append(request.post_data_json["text"]))
        page.focus("#message")
        keyboard = page.context.new_cdp_session(page)
        keyboard.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
        page.wait_for_timeout(500)
        keyboard.send("Input.insertText", {"text": "你好"})
        expect(page.locator("#intent .chosen .name")).to_have_text("greet")
        assert sent == ["你好"]

    def test_a_slow_request_is_given_up_for_newer_text(self, visit, playground):
        page = visit(playground)
        page.route("**/model/parse?*", lambda _: None, times=1)
        with page.expect_request("**/model/parse?*") as slow:
            page.fill("#message", "再见")
        with page.expect_event("requestfailed", lambda request: request == slow.value):
            say(page, "你好")
        expect(page.locator("#problem")).to_be_hidden()

    def test_the_picker_reaches_relations_and_events(self, visit, serve, train, demo_model, tmp_path):
        for name in ["relations", "events"]:
            shutil.copy(train(ROOT / "examples" / name), tmp_path / f"{name}.tar.gz")
        # The newest is the default, and the others load only when picked.
        shutil.copy(demo_model, tmp_path / "demo.tar.gz")
        page = visit(serve("-m", str(tmp_path)) + "/ui")

        page.select_option("#model", "relations")
        page.get_by_role("button", name="张三的妻子是李四").click()
        expect(page.locator("#relations")).to_contain_text("夫妻")
        page.fill("#head", "李四")
        page.fill("#tail", "张三")
        expect(page.locator("#curl")).to_contain_text('"pairs":[{"head":"李四","tail":"张三"}]')

        page.select_option("#model", "events")
        page.get_by_role("button", name="收购了一家香料厂").click()
        expect(page.locator("#events .tag").first).to_have_text("收购")
        expect(page.locator("#pair")).to_be_hidden()
        expect(page.locator("#curl")).not_to_contain_text("pairs")

    def test_a_token_is_asked_for_kept_and_never_shown(self, visit, serve, demo_model):
        token = "open-sesame"
        page = visit(serve("-m", str(demo_model), "--auth-token", token) + "/ui")
        page.fill("#token", "wrong")
        page.press("#token", "Enter")
        expect(page.locator("#refused")).to_be_visible()
        page.fill("#token", token)
        page.press("#token", "Enter")
        expect(page.locator("#picker")).to_be_visible()

        page.reload()
        reply = say(page, """it's "$HOME" `pwd` \\ 你好!""")
        assert token not in page.content() + page.url
        environment = {**os.environ, "MINGBAI_AUTH_TOKEN": token, "no_proxy": "127.0.0.1"}
        answer = subprocess.check_output(page.text_content("#curl"), shell=True, env=environment)
        assert json.loads(answer)["text"] == reply["text"]

    def test_a_watched_project_shows_its_error_and_then_its_new_model(self, visit, serve, tmp_path):
        data, farewells = tmp_path / "data" / "nlu.yml", ["再见", "再见了", "拜拜"]
        (tmp_path / "config.yml").write_text(LIGHT_CONFIG)
        write_examples(data, {"greet": ["你好", "你好啊", "早上好"], "goodbye": farewells})
        page = visit(serve("--watch", cwd=tmp_path) + "/ui")
        say(page, "你好")

        data.write_text("nlu: [")
        expect(page.locator("#watch-error")).to_contain_text("nlu.yml")
        expect(page.locator("#intent .chosen .name")).to_have_text("greet")

        write_examples(data, {"welcome": ["你好", "你好啊", "早上好"], "goodbye": farewells})
        expect(page.locator("#intent .chosen .name")).to_have_text("welcome")
        expect(page.locator("#watch-error")).to_be_hidden()

    def test_the_language_follows_the_browser_and_the_switch(self, visit, playground):
        page = visit(playground, locale="zh-CN")
        say(page, TICKET)
        expect(page.locator("#intent h2")).to_have_text("意图")
        page.get_by_role("button", name="EN", exact=True).click()
        expect(page.locator("#intent h2")).to_have_text("Intent")
        expect(page.locator("html")).to_have_attribute("lang", "en")

    def test_it_fits_a_phone(self, visit, playground):
        page = visit(playground, viewport=PHONE)
        say(page, TICKET + "x" * 200)
        page.click("#result summary")
        assert not overflows(page)
