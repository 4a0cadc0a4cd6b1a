//! The commands other than `run`.

use serde_json::{Value, json};

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says, keys};

#[test]
fn init_writes_a_sound_bot_and_overwrites_nothing() {
    let bot = Bot::empty();
    bot.run("init --no-prompt");
    assert_says(&bot.run("data validate --fail-on-warnings"), &["380 examples, 13 intents"]);
    assert_says(&bot.fail("init"), &["config.yml: this file exists"]);
}

#[test]
fn rasas_flags_are_accepted_or_refused_by_name() {
    let bot = Bot::new(LIGHT, SMALL_DATA);
    assert_says(
        &bot.run("train nlu --nlu data --force --augmentation 0 --out out --fixed-model-name a.tar.gz"),
        &["--force has no effect"],
    );
    assert!(bot.path("out/a.tar.gz").exists());
    assert_says(&bot.fail("train --finetune"), &["--finetune: this flag is not supported"]);
    assert_says(&bot.fail("train core"), &["Rasa Core"]);
    assert_says(&bot.fail("run"), &["run `mingbai train` first"]);
    assert_says(&bot.run("completions bash"), &["--fixed-model-name"]);
}

#[test]
fn converted_data_trains_the_same_model_and_a_split_keeps_every_example() {
    let bot = Bot::empty().with("config.yml", "pipeline: [JiebaTokenizer, RegexFeaturizer, CRFEntityExtractor, EntitySynonymMapper, ResponseSelector]");
    bot.run("data convert nlu --data REPO/data --out a.json");
    bot.run("data convert nlu --data a.json --out b.yml");
    for (name, data) in [("original", "REPO/data"), ("converted", "b.yml")] {
        bot.run(&format!("train --data {data} -d REPO/domain.yml --fixed-model-name {name}"));
    }
    assert!(
        std::fs::read(bot.path("models/original.tar.gz")).unwrap()
            == std::fs::read(bot.path("models/converted.tar.gz")).unwrap()
    );
    assert_says(
        &bot.fail("data convert nlu --data b.yml -f md --out c.md"),
        &["Markdown cannot hold the responses"],
    );
    assert_says(
        &bot.run("data split nlu -u b.yml"),
        &["Wrote 304 examples, 13 intents", "Wrote 76 examples, 13 intents"],
    );
}

#[test]
fn parse_keeps_the_order_of_its_lines() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    let texts: Vec<_> =
        (0..3000).map(|number| if number == 7 { String::new() } else { format!("你好{number}") }).collect();
    let answers = bot.feed("parse", &format!("\u{FEFF}{}", texts.join("\r\n")));
    assert!(
        answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["text"].clone()).eq(texts)
    );
}

#[test]
fn the_shell_shows_entities_and_json_and_never_a_control_code() {
    let shown = Bot::new(LIGHT, SMALL_DATA)
        .trained()
        .feed("shell nlu", "北京天气怎么样\n\u{1b}[2J你好\n:json\n你好\u{9b}\n");
    assert_says(&shown, &["[北京]天气怎么样", "1.00 weather", "\"intent_ranking\""]);
    assert!(!shown.contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn a_test_writes_rasas_files_and_can_gate_a_build() {
    let test = "nlu:\n- intent: greet\n  examples: |\n    - 你好\n    - [北京](city)天气怎么样\n- intent: weather\n  examples: |\n    - [广](city)州会下雨吗\n    - <b>查一下[上海](city)的天气\n";
    let bot = Bot::new(LIGHT, SMALL_DATA).with("test.yml", test).trained();
    assert_says(&bot.fail("test nlu -u test.yml --fail-under 51"), &["right is 50, under 51"]);
    bot.run("test nlu -u test.yml --successes --fail-under 0.5 intent_accuracy=75");

    let summary = bot.json("results/summary.json");
    assert_eq!(
        [&summary["intent_macro_f1"], &summary["entity_f1"], &summary["sentence_accuracy"]],
        [73.3, 66.7, 50.0]
    );
    let report = bot.json("results/intent_report.json");
    assert_eq!(
        report["greet"],
        json!({ "precision": 1.0, "recall": 0.5, "f1-score": 2.0 / 3.0, "support": 2, "confused_with": { "weather": 1 } })
    );
    assert_eq!(keys(&report), ["greet", "weather", "accuracy", "macro avg", "weighted avg", "micro avg"]);
    assert_eq!(keys(&bot.json("results/intent_errors.json")[0]), ["text", "intent", "intent_prediction"]);
    assert_eq!(bot.json("results/intent_successes.json").as_array().unwrap().len(), 3);
    // By the token, as Rasa scores, half a word is the word.
    assert_eq!(bot.json("results/CRFEntityExtractor_report.json")["city"]["f1-score"], 1.0);
}

#[test]
fn cross_validation_compares_configs_and_points_at_a_mislabelled_example() {
    let bot = Bot::new(LIGHT, &format!("{SMALL_DATA}    - 你好呀\n    - 明天天气好吗\n    - 今天天气如何\n"))
        .with("other.yml", "pipeline: keyword");
    bot.run("test nlu -c config.yml other.yml -f 3");
    assert_eq!(keys(&bot.json("results/comparison.json")), ["config.yml", "other.yml"]);
    let page = std::fs::read_to_string(bot.path("results/config/report.html")).unwrap();
    assert_says(
        page.split("Likely mislabelled").nth(1).unwrap().split("</section>").next().unwrap(),
        &["你好呀", "nlu.yml:12"],
    );
}

#[test]
fn converting_gives_each_intent_one_block() {
    let bot = Bot::empty().with("a.csv", "text,intent\n再见,leave\n你好,greet\n拜拜,leave\n");
    bot.run("data convert nlu --data a.csv --out a.md");
    let written = std::fs::read_to_string(bot.path("a.md")).unwrap();
    assert_eq!(written.trim(), "## intent:leave\n- 再见\n- 拜拜\n\n## intent:greet\n- 你好");
}
