//! `mingbai test` scores what `mingbai parse` answers.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Bot, DEMO_MODEL, LIGHT, REPOSITORY, SMALL_DATA, assert_says, entities, keys};

fn block(intent: &str, examples: &[&str]) -> String {
    format!(
        "- intent: {intent}\n  examples: |\n{}",
        examples.iter().map(|text| format!("    - {text}\n")).join("")
    )
}

fn file(blocks: &[String]) -> String {
    format!("nlu:\n{}", blocks.concat())
}

fn ticket(from: &str, to: &str) -> String {
    format!(
        r#"订一张从[北京]{{"entity": "city", "role": "{from}"}}到[上海]{{"entity": "city", "role": "{to}"}}的票"#
    )
}

/// The demo bot's data under a light pipeline, with the given options for its fallback.
fn light_demo(fallback: &str) -> Bot {
    let bot = Bot::empty().with(
        "config.yml",
        format!(
            "language: zh\npipeline: [{LIGHT}, ResponseSelector, {{name: FallbackClassifier, {fallback}}}]"
        ),
    );
    bot.run("train --data REPO/data --fixed-model-name bot");
    bot
}

/// Each text with its intent, and its entities as `common::entities` spells them.
const MESSAGES: [(&str, &str, &[&str]); 12] = [
    ("怎么申请退款", "faq/refund", &[]),
    ("怎么开发票", "faq/hours", &[]),
    ("从北京到上海的票", "book_ticket", &["city.departure=北京", "city.destination=上海"]),
    ("从广州到深圳的票", "book_ticket", &["city.destination=广州", "city.departure=深圳"]),
    ("qwe zxc", "nlu_fallback", &[]),
    ("你好", "nlu_fallback", &[]),
    ("asd fgh", "greet", &[]),
    ("你好再见", "greet", &[]),
    ("天气和酒店", "ask_weather", &[]),
    ("想订一个", "book_hotel", &[]),
    ("杭州冷吗", "ask_weather", &["city=杭州"]),
    ("好的谢谢", "affirm", &[]),
];

fn messages_as_test_data() -> String {
    let example = |(text, intent, entities): (&str, &str, &[&str])| {
        let mark = |entity: &&str| {
            let (label, value) = entity.split_once('=').unwrap();
            let start = text[..text.find(value).unwrap()].chars().count();
            json!({ "start": start, "end": start + 2, "value": value, "entity": "city", "role": label.strip_prefix("city.") })
        };
        json!({ "text": text, "intent": intent, "entities": entities.iter().map(mark).collect_vec() })
    };
    json!({ "rasa_nlu_data": { "common_examples": MESSAGES.map(example) } }).to_string()
}

/// Right, fell back and wrong, in percent.
fn headline_by_parse(bot: &Bot) -> [f64; 3] {
    let replies = bot.feed("parse", &MESSAGES.map(|(text, ..)| text).join("\n"));
    let mut shares = [0.0; 3];
    for (reply, (_, label, marked)) in replies.lines().zip_eq(MESSAGES) {
        let reply: Value = serde_json::from_str(reply).unwrap();
        let answer = reply["intent"].get("full_retrieval_intent_name").unwrap_or(&reply["intent"]["name"]);
        let outcome = match answer.as_str().unwrap() {
            "nlu_fallback" => usize::from(label != "nlu_fallback"),
            answer if answer == label && entities(&reply) == marked => 0,
            _ => 2,
        };
        shares[outcome] += 100.0 / MESSAGES.len() as f64;
    }
    shares
}

#[track_caller]
fn assert_close(ours: [f64; 3], expected: [f64; 3]) {
    assert!(ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.1), "{ours:?} against {expected:?}");
    assert!((ours.iter().sum::<f64>() - 100.0).abs() < 1e-9);
}

#[test]
fn the_headline_is_what_parse_answers_and_each_thresholds_row_keeps_its_promise() {
    let bot =
        light_demo("threshold: 0.1, ambiguity_threshold: 0.3").with("test.json", messages_as_test_data());
    bot.run("test -u test.json");
    let summary = bot.json("results/summary.json");
    let headline = ["right", "fell_back", "wrong"].map(|name| summary[name].as_f64().unwrap());
    assert_close(headline, headline_by_parse(&bot));
    assert!(headline.iter().all(|&share| share > 0.0));
    let misses = bot.json("results/pipeline_errors.json").to_string();
    assert_says(&misses, &["怎么开发票", "深圳", "asd fgh"]);
    assert!(["怎么申请退款", "qwe zxc", "上海"].iter().all(|right| !misses.contains(right)), "{misses}");

    let page = std::fs::read_to_string(bot.path("results/report.html")).unwrap();
    assert_says(&page, &["0.1 <b class=\"now\">", "faq/hours → faq/invoice: 1"]);
    let row = page.split("<tr><td>0.9</td><td>").nth(1).unwrap().split("</td></tr>").next().unwrap();
    let promised: [f64; 3] =
        row.split("</td><td>").map(|cell| cell.parse().unwrap()).collect_array().unwrap();
    assert_close(promised, headline_by_parse(&light_demo("threshold: 0.9, ambiguity_threshold: 0.3")));
    assert!(promised[1] > headline[1]);
}

#[test]
fn roles_groups_stated_values_several_requests_and_refusals_are_judged() {
    let bot = Bot::empty();
    let score = |blocks: &[String], figure: &str| {
        bot.write("test.yml", file(blocks));
        bot.run(&format!("test -u test.yml -m {}", DEMO_MODEL.display()));
        bot.json("results/summary.json")[figure].clone()
    };
    let (right, reversed) = (ticket("departure", "destination"), ticket("destination", "departure"));
    assert_eq!(score(&[block("book_ticket", &[&right, &reversed])], "entity_f1"), 50.0);
    let weather = [
        r#"[帝都]{"entity": "city", "value": "北京"}天气怎么样"#,
        r#"[魔都]{"entity": "city", "value": "北京"}天气怎么样"#,
    ];
    assert_eq!(score(&[block("ask_weather", &weather)], "right"), 50.0);
    assert_eq!(
        score(&[block("ask_weather", &[r#"[北京]{"entity": "city", "group": "1"}天气怎么样"#])], "wrong"),
        100.0
    );

    let both = block("book_hotel+ask_weather", &["帮我订个酒店，再查一下杭州的天气", "查一下杭州的天气"]);
    assert_eq!(score(&[both], "several_requests"), 50.0);
    let refusing = block(
        "ask_weather\n  metadata: {refused: book_hotel}",
        &["别订酒店了，查一下杭州的天气", "杭州的天气"],
    );
    assert_eq!(score(&[refusing], "refusals"), 50.0);
}

#[test]
fn with_no_test_data_it_cross_validates_and_learned_examples_are_pointed_out() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    assert_says(&bot.run("test -f 3"), &["cross-validated"]);
    assert_eq!(bot.json("results/summary.json")["learned_examples"], 0);
    bot.write("test.yml", file(&[block("greet", &["大家好", "早上好"]), block("wether", &["北京冷吗"])]));
    let notes = [
        "test.yml:5: the model was trained on this",
        "1 of the 3",
        "test.yml:8",
        "did you mean `weather`",
        "marks no entities",
    ];
    assert_says(&bot.run("test -u test.yml"), &notes);
    let summary = bot.json("results/summary.json");
    assert_eq!((&summary["learned_examples"], summary.get("entity_f1")), (&json!(1), None));
}

#[test]
fn test_stories_are_scored() {
    let yaml = "stories:\n- story: a\n  steps:\n  - user: |\n      [北京](city)天气怎么样\n    intent: weather\n  - action: utter_hi\n  - intent: greet\n";
    let markdown = "## a\n* weather: 你好\n  - utter_hi\n* inform{\"city\": \"北京\"}\n";
    let bot = Bot::new(LIGHT, SMALL_DATA).with("tests/a.yml", yaml).with("tests/b.md", markdown).trained();
    bot.run("test -u tests");
    let summary = bot.json("results/summary.json");
    assert_eq!([&summary["examples"], &summary["right"], &summary["entity_f1"]], [2.0, 50.0, 100.0]);
    assert_eq!(bot.json("results/pipeline_errors.json")[0]["place"], "tests/b.md:2");
}

#[test]
fn results_hold_one_runs_files_and_limits_point_the_right_way() {
    let bot = Bot::new(LIGHT, SMALL_DATA)
        .with("other.yml", "pipeline: keyword")
        .with("results/mine.json", "{}")
        .trained();
    bot.run("test -c config.yml other.yml -f 2");
    bot.run("test -u data --successes");
    bot.write("test.yml", file(&[block("greet", &["你好", "北京天气怎么样"])]));
    bot.run("test -u test.yml --no-errors --fail-over fallback_rate=10 50");
    let names =
        std::fs::read_dir(bot.path("results")).unwrap().map(|entry| entry.unwrap().file_name()).sorted();
    assert_eq!(
        names.collect_vec(),
        [".written", "intent_report.json", "mine.json", "report.html", "summary.json"]
    );

    assert_says(&bot.fail("test -u test.yml --fail-over 49"), &["wrong is 50, over 49"]);
    let refusal = bot.command("test -u test.yml --fail-under fallback_rate=10").output().unwrap();
    assert_says(&crate::common::said(&refusal), &["give it a ceiling with --fail-over"]);
}

#[test]
fn two_models_are_compared_and_only_a_real_regression_fails() {
    let greetings = ["你好", "您好", "早上好", "你好呀", "您好啊", "大家早上好", "你好你好"];
    let bot = Bot::new(LIGHT, SMALL_DATA).with("test.yml", file(&[block("greet", &greetings)]));
    bot.run("train --fixed-model-name good");
    bot.write("data/nlu.yml", SMALL_DATA.replace("greet", "hello"));
    bot.run("train --fixed-model-name bad");
    let line = |old, new| {
        format!("test nlu -u test.yml -m models/{old}.tar.gz models/{new}.tar.gz --fail-on-regression")
    };
    assert_says(
        &bot.run(&line("bad", "good")),
        &["Fixed 7 examples", "test.yml:4: 你好: hello -> greet", "is better"],
    );
    assert_says(&bot.fail(&line("good", "bad")), &["broke 7, and fixed 0", "p = 0.016"]);
    assert_eq!(keys(&bot.json("results/comparison.json")), ["good.tar.gz", "bad.tar.gz"]);
    assert_eq!(
        bot.json("results/changes.json")["broke"][0]["new"],
        json!({ "answer": "hello", "outcome": "wrong" })
    );

    bot.write("test.yml", file(&[block("greet", &greetings[..2])]));
    assert_says(&bot.run(&line("good", "bad")), &["Broke 2 examples", "could be chance"]);
    bot.fail(&(line("good", "bad") + "=any"));
    assert_says(&bot.fail("test -u test.yml --fail-on-regression"), &["-m OLD NEW"]);
}

#[test]
fn moved_examples_lead_the_likely_mislabelled() {
    let clean =
        std::fs::read_to_string(Path::new(REPOSITORY).join("benches/sets/conversations/bank/nlu.yml"))
            .unwrap();
    let (mut lines, mut moved) = (clean.lines().collect_vec(), Vec::new());
    let firsts = lines.iter().positions(|line| line.starts_with("- intent:")).map(|at| at + 2).collect_vec();
    let (faqs, others): (Vec<usize>, Vec<_>) = firsts.iter().partition(|&&at| lines[at - 2].contains("faq/"));
    for (from, to) in [
        (faqs[0], faqs[1]),
        (others[0], others[5]),
        (others[7], others[2]),
        (others[9], others[3]),
        (others[4], others[8]),
    ] {
        lines[to] = clean.lines().nth(from).unwrap();
        lines[from] = "";
        moved.push(format!("nlu.yml:{}<", to + 1));
    }
    let bot = Bot::new("", &lines.join("\n"));
    bot.run("test");
    let page = std::fs::read_to_string(bot.path("results/report.html")).unwrap();
    let section = page.split("id=\"mislabelled\"").nth(1).unwrap().split("</section>").next().unwrap();
    let rows = section.split("<tr>").skip(2).collect_vec();
    let caught = rows.iter().take(8).filter(|row| moved.iter().any(|place| row.contains(place))).count();
    assert!(caught >= 4 && rows.len() < 5 + 10, "{caught} of {}", rows.len());
}
