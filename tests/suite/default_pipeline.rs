//! The repository's `config.yml` on the demo bot, with the real BERT, and the example configs.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;
use mingbai::wire::Reply;
use mingbai::{Engine, Model};
use serde_json::{Value, json};

use crate::common::{Bot, DEMO_MODEL, SMALL_DATA, entities};

static MODEL: LazyLock<Model> = LazyLock::new(|| Engine::default().open(&*DEMO_MODEL).unwrap());

/// Less the numbers and times, which depend on the clock.
fn parse(text: &str) -> Value {
    let mut doc = MODEL.parse(text).unwrap();
    doc.entities.retain(|entity| entity.resolution.is_none());
    json!(Reply::from(&doc))
}

#[test]
fn it_finds_intents_roles_groups_and_synonyms() {
    let cases: [(&str, &str, &[&str]); 4] = [
        ("明天上海天气怎么样", "ask_weather", &["date=明天", "city=上海"]),
        (
            "订一张从魔都到成都的动车票",
            "book_ticket",
            &["city.departure=上海", "city.destination=成都", "transport=高铁"],
        ),
        (
            "来一个大杯生椰拿铁和一个小杯杨枝甘露",
            "order_drink",
            &["size.1=大杯", "drink.1=生椰拿铁", "size.2=小杯", "drink.2=杨枝甘露"],
        ),
        ("帮我看看MB20279876到哪了", "check_order", &["order_id=MB20279876"]),
    ];
    for (text, intent, expected) in cases {
        let reply = parse(text);
        assert_eq!(
            (reply["intent"]["name"].as_str(), entities(&reply)),
            (Some(intent), expected.iter().map(ToString::to_string).collect())
        );
    }
}

#[test]
fn a_value_that_is_only_listed_is_found() {
    assert_eq!(entities(&parse("齐齐哈尔冷不冷")), ["city=齐齐哈尔"]);
    assert_eq!(entities(&parse("乌鲁木齐")), ["city=乌鲁木齐"]);
}

#[test]
fn traditional_and_full_width_text_is_understood_and_quoted_as_typed() {
    let (plain, typed) = (
        parse("查一下订单MB20271234,长沙后天下雨吗"),
        parse("查一下訂單ＭＢ２０２７１２３４，長沙後天下雨嗎"),
    );
    assert_eq!(
        (&typed["intent_ranking"], &typed["text_tokens"]),
        (&plain["intent_ranking"], &plain["text_tokens"])
    );
    assert!(
        entities(&typed).contains(&"order_id=ＭＢ２０２７１２３４".to_owned())
            && entities(&typed).contains(&"city=長沙".to_owned())
    );
}

#[test]
fn unfamiliar_text_falls_back() {
    assert_eq!(parse("asdfgh")["intent"], json!({ "name": "nlu_fallback", "confidence": 0.25 }));
    let unrelated = include_str!("../../benches/unrelated-tune.txt").lines().collect_vec();
    let caught = unrelated.iter().filter(|text| MODEL.parse(text).unwrap().fell_back()).count();
    assert!(10 * caught >= 8 * unrelated.len(), "{caught} of {}", unrelated.len());
}

#[test]
fn training_examples_keep_their_intents_and_new_ones_are_mostly_right() {
    let bot = Bot::empty();
    let test = |data: &str, floors: &str| {
        bot.run(&format!("test -m {} -u REPO/{data} --fail-under {floors}", DEMO_MODEL.display()))
    };
    test("data", "intent_accuracy=100");
    assert_eq!(bot.json("results/summary.json")["fallback_rate"], 0.0);
    test("tests/fixtures/demo-test.yml", "intent_accuracy=95 entity_f1=95");
    assert!(bot.json("results/summary.json")["fallback_rate"].as_f64().unwrap() <= 5.0);
}

#[test]
fn an_answer_does_not_depend_on_its_batch() {
    let long = "帮我订从北京到上海的票，".repeat(30);
    let odd = ["", " ", "啊", "😀", "\0", "a\0b", "👨‍👩‍👧上海天气", &long];
    let texts = odd
        .into_iter()
        .chain(include_str!("../../benches/unrelated-tune.txt").lines().take(60))
        .collect_vec();
    let doc = |text: &&str| {
        let mut doc = MODEL.doc(text);
        doc.context.reference_time = Some(jiff::Timestamp::UNIX_EPOCH);
        doc
    };
    let mut together = texts.iter().map(doc).collect_vec();
    MODEL.process(&mut together).unwrap();
    for (text, in_batch) in texts.iter().zip(&together) {
        let mut alone = [doc(text)];
        MODEL.process(&mut alone).unwrap();
        assert_eq!(Reply::from(&alone[0]).to_json(), Reply::from(in_batch).to_json());
        assert!(in_batch.intent().is_some_and(|intent| (0.0..=1.0).contains(&intent.confidence)));
    }
}

#[test]
fn every_example_config_learns_the_demo_bot() {
    for config in ["gao-crf", "gao-bilstm", "gao-idcnn", "offline"] {
        let bot = Bot::empty();
        bot.run(&format!("train -c REPO/examples/configs/{config}.yml --data REPO/data"));
        bot.run("test -u REPO/tests/fixtures/demo-test.yml --fail-under entity_f1=85");
        // These have no selector, so they are scored as Rasa scores: without FAQ keys.
        assert!(bot.json("results/intent_report.json")["accuracy"].as_f64().unwrap() > 0.85, "{config}");
    }
}

#[test]
fn the_english_example_keeps_words_whole() {
    let bot = Bot::empty();
    bot.run("train -c REPO/examples/english/config.yml --data REPO/examples/english/data");
    let reply = bot.parse("Book a flight from Lisbon to Oslo, please");
    assert_eq!(reply["intent"]["name"], "book_flight");
    assert_eq!(entities(&reply), ["city.departure=Lisbon", "city.destination=Oslo"]);
}

#[cfg(unix)]
#[test]
fn training_after_an_edit_encodes_only_what_is_new_and_gives_the_model_of_a_fresh_start() {
    LazyLock::force(&DEMO_MODEL);
    let bot =
        Bot::new("JiebaTokenizer, BertVectorsFeaturizer, DIETClassifier, FallbackClassifier", SMALL_DATA);
    // A cache of its own, which links to the downloads.
    let usual =
        std::env::var_os("MINGBAI_CACHE").map_or(dirs::cache_dir().unwrap().join("mingbai"), Into::into);
    std::fs::create_dir(bot.path("cache")).unwrap();
    for entry in usual.read_dir().unwrap().flatten().filter(|entry| entry.file_name() != "vectors") {
        std::os::unix::fs::symlink(entry.path(), bot.path("cache").join(entry.file_name())).unwrap();
    }
    let train = || {
        let mut command = bot.command("train --fixed-model-name bot");
        assert!(command.env("MINGBAI_CACHE", bot.path("cache")).output().unwrap().status.success());
        let files = bot.path("cache/vectors").read_dir().unwrap().flatten();
        let files: HashSet<_> = files.map(|file| std::os::unix::fs::DirEntryExt::ino(&file)).collect();
        (std::fs::read(bot.path("models/bot.tar.gz")).unwrap(), files)
    };
    let (before, first_files) = train();
    bot.write("data/more.yml", "nlu:\n- intent: greet\n  examples: |\n    - 哈喽哈喽哈喽\n");
    let (after, files) = train();
    assert_eq!(files.difference(&first_files).count(), 1);
    std::fs::remove_dir_all(bot.path("cache/vectors")).unwrap();
    assert!(after != before && after == train().0);
}
