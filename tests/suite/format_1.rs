//! Models that the first release wrote. Never regenerate them: every later release must read them.

use std::path::Path;

use mingbai::Engine;
use mingbai::archive::Digest;
use mingbai::doc::Entity;
use mingbai::pipeline::Kind;
use mingbai::pipeline::prelude::*;
use mingbai::text::{Folding, Key, Span};
use serde_json::{Value, json};

use crate::common::{Bot, REPOSITORY, entities};
use crate::server::listen_once;

/// Whether `answer` has all that was `recorded`. The last digits of numbers differ between processors.
fn still_holds(answer: &Value, recorded: &Value) -> bool {
    match (answer, recorded) {
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 0.01,
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| still_holds(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            b.iter().all(|(key, b)| a.get(key).is_some_and(|a| still_holds(a, b)))
        }
        _ => answer == recorded,
    }
}

fn assert_same_answers(folder: &Path) {
    let recorded = std::fs::read_to_string(folder.join("answers.jsonl")).unwrap();
    let recorded: Vec<Value> = recorded.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let texts = itertools::join(recorded.iter().map(|reply| reply["text"].as_str().unwrap()), "\n");
    let found =
        |dim, end| json!({ "start": 3, "end": end, "dim": dim, "value": { "value": 2, "type": "value" } });
    let (duckling, _request) = listen_once(json!([found("number", 6), found("duration", 11)]));
    let bot = Bot::empty().with("messages.txt", texts);
    let mut parse = bot.command("parse messages.txt -m");
    let output =
        parse.arg(folder.join("model.tar.gz")).env("RASA_DUCKLING_HTTP_URL", duckling).output().unwrap();
    let answers: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    assert_eq!(answers.len(), recorded.len(), "{}", crate::common::said(&output));
    for (answer, mut recorded) in answers.iter().zip(recorded) {
        // Its full pipeline now gives the answers that its shallow one gave, and orders the long shots anew.
        if folder.ends_with("twin") {
            recorded.as_object_mut().unwrap().remove("intent_ranking");
        }
        assert!(still_holds(answer, &recorded), "{}\n{answer}\n{recorded}", folder.display());
    }
}

#[test]
fn each_stage_alone_and_all_together_give_the_answers_that_they_gave() {
    let all = Path::new(REPOSITORY).join("tests/fixtures/format-1");
    let entries = all.join("stages").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stages: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert_eq!(stages.len(), 24);
    stages.iter().chain([&all]).for_each(|folder| assert_same_answers(folder));
}

#[derive(Serialize, Deserialize)]
struct SeenTexts {}

#[derive(Deserialize)]
struct Learned {
    kind: String,
    texts: Vec<Key>,
}

impl Component for SeenTexts {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Entities], ..Flow::default() }
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let Learned { kind, texts } = folder.get("learned.bin")?;
        Ok(Box::new(move |doc: &mut Doc| {
            if texts.contains(&Key::of(doc.text.original.as_str())) {
                doc.entities.push(Entity::new(kind.as_str().into(), Span::new(0, doc.text.len()), &doc.text));
            }
        }))
    }
}

#[test]
fn a_component_of_the_users_own_reads_what_it_stored() {
    let mut engine = Engine::default();
    engine.register(Kind::of::<SeenTexts>("SeenTexts"));
    let model = engine.open(format!("{REPOSITORY}/tests/fixtures/format-1/own-component.tar.gz")).unwrap();
    let found = |text| entities(&json!(mingbai::wire::Reply::from(&model.parse(text).unwrap())));
    assert_eq!([found("再见"), found("再会")], [vec!["seen=再见"], vec![]]);
}

#[test]
fn the_hash_of_features_is_what_models_hold() {
    let keys = [Key::of(""), Key::of("mingbai 明白"), Key::of("上").and(Key::of("海")), Key::of("a").with(7)];
    assert_eq!(
        keys.map(|key| key.0),
        [0x6d696e6762616921, 0x96b34ca765a2855b, 0x8137b308031951ee, 0x719316410ad324d9]
    );
}

/// A new release of `ferrous-opencc` could change this, and stored features would then be missed.
#[test]
fn the_folding_table_is_what_models_were_trained_on() {
    let checksum = |folding: Folding| {
        Digest::of(folding.text(&String::from_iter('\0'..=char::MAX)).as_bytes()).to_string()
    };
    assert_eq!(checksum(Folding::Width), "7e10ef84d8f3b0544fac468ff1d18089237b44a66f54b1cea2fd3e8865c9ddd7");
    assert_eq!(
        checksum(Folding::WidthAndTraditional),
        "fa122e8c835333661dd402d9b4736e7c34b00730b31d2c1911ae667147bc52d1"
    );
}
