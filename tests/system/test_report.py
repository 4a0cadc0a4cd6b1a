"""The evaluation report, in a real headless Chromium."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import pytest
from pages import EMOJI, LIGHT_CONFIG, MARKUP, PHONE, overflows, write_examples
from playwright.sync_api import expect


def evaluate(mingbai: Path, folder: Path, *args) -> Path:
    subprocess.run([mingbai, "test", *args, "--out", "results"], cwd=folder, check=True)
    return folder / "results" / "report.html"


@pytest.fixture(scope="module")
def awkward_report(mingbai, demo_model, tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("awkward")
    examples = {
        "greet": ["你好", "早上好"],
        "<svg onload=alert(3)>": [MARKUP],
        "ask_weather": [f"{EMOJI}[北京](drink)天气怎么样", '[上海]{"entity": "<img src=y>"}会下雨吗'],
    }
    write_examples(folder / "test.yml", examples)
    return evaluate(mingbai, folder, "-m", demo_model, "-u", "test.yml")


@pytest.fixture(scope="module")
def crowded_report(mingbai, tmp_path_factory) -> Path:
    """Eighty intents, each with one example of its neighbour's, so that all of them get confused."""
    folder = tmp_path_factory.mktemp("crowded")
    verbs = ["查询", "取消", "修改", "预订", "投诉", "评价", "推荐", "购买"]
    nouns = ["机票", "酒店", "外卖", "保险", "门票", "套餐", "课程", "会员", "快递", "火车票"]
    phrases = ["我要{}{}", "帮我{}一下{}", "怎么{}我的{}", "请{}这个{}", "想{}那个{}", "能{}我们的{}吗"]
    wishes = list(itertools.product(verbs, nouns))
    examples = {
        "".join(wish): [phrase.format(*wish) for phrase in phrases] + ["麻烦{}下{}".format(*neighbour)]
        for wish, neighbour in zip(wishes, wishes[1:] + wishes[:1], strict=True)
    }
    write_examples(folder / "data" / "nlu.yml", examples)
    (folder / "config.yml").write_text(LIGHT_CONFIG)
    return evaluate(mingbai, folder, "--cross-validation", "-f", "3", "-c", "config.yml")


def test_markup_in_texts_and_labels_stays_text(visit, awkward_report):
    page = visit(awkward_report.as_uri())
    expect(page.locator("#sentences")).to_contain_text(MARKUP)
    expect(page.locator("#entities")).to_contain_text("<img src=y>")
    expect(page.locator(".matrix")).to_contain_text("<svg onload=alert(3)>")
    expect(page.locator("img, script, [onload]")).to_have_count(0)


def test_emoji_do_not_shift_a_wrong_entity(visit, awkward_report):
    page = visit(awkward_report.as_uri())
    expect(page.locator("#entities mark.wrong", has_text="drink").locator("span")).to_have_text("北京")


def test_the_figures_are_those_of_the_summary_and_learned_examples_are_pointed_out(visit, awkward_report):
    page = visit(awkward_report.as_uri())
    summary = json.loads(awkward_report.with_name("summary.json").read_text())
    shown = {
        tile.get_attribute("class"): float(tile.locator("b").text_content())
        for tile in page.locator(".figures div").all()
    }
    assert list(shown)[:4] == ["right", "fell_back", "wrong", "wrong_intent"]
    assert shown == pytest.approx({name: summary[name] for name in shown}, abs=0.051)
    expect(page.locator(".notice").first).to_contain_text(
        f"trained on {summary['learned_examples']} of these"
    )
    now = page.locator("#threshold tr:has(.now) td").all_text_contents()
    assert [float(cell) for cell in now[1:]] == list(shown.values())[:3]


def test_it_speaks_the_bots_language_or_english_and_follows_the_theme(visit, awkward_report):
    page = visit(awkward_report.as_uri(), color_scheme="dark")
    expect(page.locator("#intents h2")).to_have_text("意图", use_inner_text=True)
    page.get_by_label("English").check()
    expect(page.locator("#intents h2")).to_have_text("Intents", use_inner_text=True)
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")


def test_eighty_intents_keep_their_headings_and_scores_in_view(visit, crowded_report):
    page = visit(crowded_report.as_uri())
    expect(page.locator(".matrix tbody tr")).to_have_count(80)
    page.locator(".scroll.tall").evaluate("box => (box.scrollIntoView(), box.scrollTo(1e4, 1e4))")
    for heading in [page.locator(".matrix thead th").last, page.locator(".matrix tbody th").last]:
        expect(heading).to_be_in_viewport(ratio=0.95)
        expect(heading).to_have_text(re.compile("^[一-鿿]+$"))


def test_a_cell_and_a_pair_lead_to_their_sentences(visit, crowded_report):
    page = visit(crowded_report.as_uri())
    misses = json.loads(crowded_report.with_name("pipeline_errors.json").read_text())
    pair = page.locator(".pairs tbody tr").first
    labels = set(pair.locator("a").text_content().split(" ⇄ "))
    own = [miss for miss in misses if {miss["label"], miss["answer"]} == labels]
    expect(pair.locator("td").last).to_have_text(str(len(own)))
    pair.locator("a").click()
    assert sorted(page.locator(":target .place").all_text_contents()) == sorted(miss["place"] for miss in own)

    page.locator(".matrix td.right a").last.click()
    expect(page.locator(":target tbody tr").first).to_be_in_viewport()
    shades = page.locator(".matrix td.wrong").evaluate_all(
        "all => all.map(td => getComputedStyle(td).background)"
    )
    assert len(set(shades)) > 1


def test_a_long_list_says_that_it_is_cut(visit, mingbai, demo_model, tmp_path):
    write_examples(tmp_path / "test.yml", {"greet": [f"北京{day}号天气怎么样" for day in range(60)]})
    page = visit(evaluate(mingbai, tmp_path, "-m", demo_model, "-u", "test.yml").as_uri())
    expect(page.locator("#sentences .more .en")).to_have_text(
        ["10 more are not shown.", "pipeline_errors.json has them all."]
    )


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 800}])
def test_only_the_matrix_scrolls_sideways_and_no_place_is_broken(visit, crowded_report, viewport):
    page = visit(crowded_report.as_uri(), viewport=viewport)
    assert not overflows(page)
    boxes = page.locator(".scroll:not(.tall)")
    assert boxes.evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")
    heights = page.locator("details[open] .place span").evaluate_all(
        "all => all.map(part => part.offsetHeight)"
    )
    assert 0 < max(heights) < 24
