use mingbai::Engine;
use mingbai::archive::{Archive, DEFAULT_SIZE_LIMIT};
use serde_json::Value;

use crate::common::{Bot, LIGHT, REPOSITORY, SMALL_DATA, assert_says};

#[test]
fn any_damage_is_an_error() {
    let whole = std::fs::read(Bot::new(LIGHT, SMALL_DATA).trained().path("models/bot.tar.gz")).unwrap();
    let read = |bytes: &[u8]| {
        Archive::read(bytes, DEFAULT_SIZE_LIMIT).and_then(|archive| Engine::default().load(&archive))
    };
    assert!(read(&whole).is_ok());
    // gzip does not check the first ten bytes: a date, and the kind of system.
    for at in (16..whole.len()).step_by(whole.len() / 150).chain([whole.len() - 1]) {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        assert!(read(&flipped).is_err() && read(&whole[..at]).is_err(), "at byte {at}");
    }
    assert_says(&Archive::read(&whole[..], 4096).unwrap_err().to_string(), &["limit"]);
}

#[test]
fn a_foreign_or_newer_model_says_what_to_do() {
    let bot = Bot::empty();
    let manifest = r#"{"format_version": 99, "mingbai_version": "9.0.0"}"#;
    for (entry, cure) in
        [("metadata.json", "retrain"), ("manifest.json", "mingbai 9.0.0 wrote it in format 99")]
    {
        let mut tar =
            tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        let mut header = tar::Header::new_gnu();
        header.set_size(manifest.len() as u64);
        tar.append_data(&mut header, entry, manifest.as_bytes()).unwrap();
        bot.write("model.tar.gz", tar.into_inner().unwrap().finish().unwrap());
        assert_says(&bot.fail("run -m model.tar.gz"), &[cure]);
    }
}

/// Equal, but for the last digits of numbers, which differ between processors.
fn is_close(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 0.01,
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_close(a, b)))
        }
        _ => a == b,
    }
}

/// Never regenerate these files: a later release must go on reading them.
#[test]
fn a_model_of_format_1_gives_the_answers_that_it_gave() {
    let model = Engine::default().open(format!("{REPOSITORY}/tests/fixtures/format-1/model.tar.gz")).unwrap();
    for line in include_str!("../fixtures/format-1/answers.jsonl").lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let answer = serde_json::json!(mingbai::wire::Reply::from(
            &model.parse(expected["text"].as_str().unwrap()).unwrap()
        ));
        assert!(is_close(&answer, &expected), "{answer}\n{expected}");
    }
}
