"""The playground tells what is true now, as the bot's files change and its server comes and goes."""

import os
import re
import signal
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import LISTENING, daemon, free_port, run
from pages import LIGHT_CONFIG, PHONE, overflows, say, write_examples
from playwright.sync_api import Page, expect

GREETINGS = ["你好", "你好啊", "早上好"]
FAREWELLS = ["再见", "再见了", "拜拜"]
WEATHER = ["今天天气怎么样", "明天会下雨吗", "外面冷不冷"]


class Bot:
    """A small project whose server keeps its address from one run to the next."""

    def __init__(self, mingbai: Path, folder: Path) -> None:
        self.mingbai, self.folder, self.port = mingbai, folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}/ui"
        self.data, self.dictionary = folder / "data" / "nlu.yml", folder / "words.dict"
        tokenizer = "JiebaTokenizer\n    dictionary_path: words.dict"
        (folder / "config.yml").write_text(LIGHT_CONFIG.replace("JiebaTokenizer", tokenizer))
        self.dictionary.touch()
        self.name_greetings("greet")

    def name_greetings(self, intent: str) -> None:
        write_examples(self.data, {intent: GREETINGS, "goodbye": FAREWELLS})

    def command(self, *args: str) -> str:
        return run(self.mingbai, *args, cwd=self.folder)

    @contextmanager
    def serving(self, *args: str):
        command = (self.mingbai, "run", "-p", str(self.port), *args)
        with daemon(*command, log_file=self.folder / "server.log", cwd=self.folder) as server:
            server.wait_for(lambda: LISTENING.search(server.log), "mingbai's address")
            yield server

    def stall_training(self) -> None:
        """Makes the dictionary a pipe that nobody writes to, so a training lasts until it is stopped."""
        os.mkfifo(self.folder / "pipe")
        (self.folder / "pipe").replace(self.dictionary)


@pytest.fixture
def bot(mingbai, tmp_path):
    bot = Bot(mingbai, tmp_path)
    yield bot
    # Frees a stalled training that has outlived its server.
    with suppress(OSError):
        os.close(os.open(bot.dictionary, os.O_WRONLY | os.O_NONBLOCK))


def mistype(file: Path, right: str, wrong: str) -> None:
    file.write_text(file.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")


def expect_intent(page: Page, name: str) -> None:
    expect(page.locator("#intent .chosen .name").filter(visible=True)).to_have_text(name)


def expect_no_answer(page: Page, reason: str) -> None:
    expect(page.locator("#outage").filter(visible=True)).to_contain_text(reason)
    expect(page.locator("#result")).to_be_hidden()


def expect_no_banners(page: Page) -> None:
    expect(page.locator(".notice").filter(visible=True)).to_have_count(0)


class TestMistakesInTheFiles:
    @pytest.mark.parametrize(
        ("right", "wrong", "line", "cure"),
        [
            ("nlu:", "nul:", 1, "did you mean `nlu`?"),
            ("明天", "[明天]{“entity”: “date”}", 5, "ASCII quotes"),
            ("明天", "[<img src=x>]", 5, "`[<img src=x>](entity)`"),
        ],
        ids=["key", "quotes", "markup"],
    )
    def test_a_note_is_shown_as_validate_gives_it(self, visit, bot, right, wrong, line, cure):
        second = bot.data.with_name("weather.yml")
        write_examples(second, {"weather": WEATHER})
        with bot.serving("--watch"):
            page = visit(bot.url)
            say(page, "你好")
            expect_no_banners(page)

            mistype(second, right, wrong)
            note = page.locator("#notes li").filter(visible=True)
            expect(note).to_contain_text(f"data/weather.yml:{line}: ")
            expect(note).to_contain_text(cure)
            assert note.text_content() in bot.command("data", "validate").splitlines()

            write_examples(second, {"forecast": WEATHER})
            say(page, WEATHER[0])
            expect_intent(page, "forecast")
            expect_no_banners(page)

    def test_a_new_note_is_not_buried_under_old_ones(self, visit, bot):
        write_examples(bot.data.with_name("a.yml"), {"order": [f"来[{n}]杯" for n in range(60)]})
        with bot.serving("--watch"):
            page = visit(bot.url, viewport=PHONE)
            expect(page.locator("#notes summary")).to_contain_text("60 notes")
            expect(page.locator("#unlisted-notes")).to_contain_text("10 more")
            page.click("#notes summary")
            expect(page.locator("#notes ul")).to_be_hidden()

            mistype(bot.data, "早上", "[早上]{“entity”: “time”}")
            expect(page.locator("#notes li", has_text="data/nlu.yml:6: ")).to_be_in_viewport(ratio=1)
            expect(page.locator("#message")).to_be_in_viewport()
            assert not overflows(page)

    def test_a_typo_that_leaves_no_examples_is_blamed_on_its_line(self, visit, bot):
        with bot.serving("--watch"):
            page = visit(bot.url)
            say(page, "你好")
            mistype(bot.data, "nlu:", "nul:")
            error = page.locator("#watch-error pre")
            expect(error).to_have_text(re.compile(r"^data/nlu\.yml:1: .*did you mean `nlu`\?"))
            expect_intent(page, "greet")


class TestAServerThatComesAndGoes:
    def test_a_restart_is_told_and_then_answered_afresh(self, visit, bot):
        bot.command("train")
        with bot.serving():
            page = visit(bot.url)
            say(page, "你好")
        expect_no_answer(page, "does not answer")
        expect(page.locator("#model-file")).to_be_hidden()

        bot.name_greetings("welcome")
        bot.command("train")
        with bot.serving():
            expect_intent(page, "welcome")
            expect_no_banners(page)

    def test_text_typed_while_it_is_down_is_answered_by_the_same_model(self, visit, bot):
        bot.command("train", "--fixed-model-name", "shop")
        with bot.serving():
            page = visit(bot.url)
            page.select_option("#model", "shop")
            say(page, "你好")
        page.fill("#message", "再见")
        expect_no_answer(page, "does not answer")
        with bot.serving():
            expect_intent(page, "goodbye")
            expect(page.locator("#curl")).to_contain_text("model=shop")
            expect_no_banners(page)

    def test_a_model_trained_beside_a_running_server_answers(self, visit, bot):
        bot.command("train")
        with bot.serving():
            page = visit(bot.url)
            say(page, "你好")
            bot.name_greetings("welcome")
            bot.command("train")
            expect_intent(page, "welcome")

    def test_a_suspended_server_gets_a_waiting_mark_then_a_timeout(self, visit, bot):
        bot.command("train")
        with bot.serving() as server:
            page = visit(bot.url)
            say(page, "你好")
            # The mark gives way to the timeout, so the page keeps what it saw for a test that looks late.
            page.evaluate("""() => new MutationObserver(() => {
                if (!document.getElementById("waiting").hidden) {
                    window.answerWhileWaiting = !document.getElementById("result").hidden;
                }
            }).observe(document.body, { attributes: true, subtree: true })""")
            server.process.send_signal(signal.SIGSTOP)
            try:
                page.fill("#message", "再见")
                expect_no_answer(page, "took too long")
                assert page.evaluate("window.answerWhileWaiting") is False
            finally:
                server.process.send_signal(signal.SIGCONT)
            expect_intent(page, "goodbye")
            expect_no_banners(page)

    @pytest.mark.parametrize(
        ("routes", "status", "body"),
        [
            ("**/*", 502, "<h1>Bad Gateway</h1>"),
            ("**/model/parse?*", 502, "<h1>Bad Gateway</h1>"),
            ("**/*", 504, '{"message": "Endpoint request timed out"}'),
            ("**/*", 200, "<h1>Back soon</h1>"),
        ],
    )
    def test_a_proxys_failure_lasts_no_longer_than_it_does(self, visit, bot, routes, status, body):
        bot.command("train")
        with bot.serving():
            page = visit(bot.url)
            say(page, "你好")
            page.route(routes, lambda route: route.fulfill(status=status, body=body))
            page.fill("#message", "再见")
            expect_no_answer(page, f"HTTP {status}")
            page.unroute(routes)
            expect_intent(page, "goodbye")
            expect_no_banners(page)


class TestWatching:
    @pytest.mark.parametrize(
        ("args", "saved_in"),
        [([], "models"), (["-m", "models/old.tar.gz"], "models"), (["--models", "bots"], "bots")],
        ids=["plain", "file", "folder"],
    )
    def test_a_restart_serves_the_last_good_model_and_names_it(self, visit, bot, args, saved_in):
        for folder in ["models", "bots"]:
            bot.command("train", "--out", folder, "--fixed-model-name", "old")
        bot.name_greetings("welcome")
        with bot.serving("--watch", *args):
            page = visit(bot.url, timezone_id="UTC")
            say(page, "你好")
            expect_intent(page, "welcome")
        expect_no_answer(page, "does not answer")

        bot.data.write_text("nlu: [")
        saved = datetime.fromtimestamp(int((bot.folder / saved_in / "watched.tar.gz").stat().st_mtime), UTC)
        with bot.serving("--watch", *args):
            expect(page.locator("#watch-error")).to_be_visible()
            expect_intent(page, "welcome")
            expect(page.locator("#model-file")).to_contain_text("Last good model: watched.tar.gz")
            expect(page.locator("#model-file")).to_contain_text(f"{saved:%Y, %H:%M:%S}")

    def test_a_mended_error_goes_as_soon_as_training_starts(self, visit, bot):
        bot.dictionary.unlink()
        with bot.serving("--watch"):
            page = visit(bot.url)
            expect(page.locator("#watch-error")).to_contain_text("words.dict")
            bot.stall_training()
            expect(page.locator("#training")).to_be_visible()
            expect(page.locator("#watch-error")).to_be_hidden()

    def test_a_stopped_server_is_not_said_to_be_training(self, visit, bot):
        bot.stall_training()
        with bot.serving("--watch"):
            page = visit(bot.url)
            expect(page.locator("#training")).to_be_visible()
        expect_no_answer(page, "does not answer")
        expect(page.locator("#training")).to_be_hidden()

    def test_banners_are_in_view_on_a_phone_that_has_scrolled_down(self, visit, bot):
        with bot.serving("--watch"):
            page = visit(bot.url, viewport=PHONE)
            say(page, "你好，早上好。" * 20)
            page.locator("#curl").scroll_into_view_if_needed()
            expect(page.locator("header")).not_to_be_in_viewport()
            bot.data.write_text("nlu: [")
            expect(page.locator("#watch-error")).to_be_in_viewport(ratio=1)
            assert not overflows(page)
        expect(page.locator("#outage")).to_be_in_viewport(ratio=1)
        expect(page.locator("#watch-error")).to_be_hidden()

    def test_an_edited_dictionary_retrains(self, visit, bot):
        with bot.serving("--watch"):
            page = visit(bot.url)
            assert len(say(page, "星云奶盖")["text_tokens"]) > 1
            bot.dictionary.write_text("星云奶盖", encoding="utf-8")
            expect(page.locator(".token")).to_have_text(["星云奶盖"])


class TestLanguage:
    @pytest.mark.parametrize(
        ("locale", "chosen", "title"), [("en-US", "zh", "试验台"), ("zh-CN", "en", "playground")]
    )
    def test_the_choice_outlasts_a_reload(self, visit, serve, locale, chosen, title):
        page = visit(serve("--enable-api") + "/ui", locale=locale)
        page.click("#language")
        page.reload()
        expect(page).to_have_title(f"mingbai {title}")
        expect(page.locator("html")).to_have_attribute("lang", chosen)

    def test_it_switches_in_a_browser_that_blocks_storage(self, visit, serve):
        page = visit(serve("--enable-api") + "/ui")
        page.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
            Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
        }""")
        page.reload()
        expect(page.locator("#problem")).to_have_text("No model is loaded yet.")
        page.click("#language")
        expect(page.locator("#problem")).to_have_text("尚未加载模型。")
