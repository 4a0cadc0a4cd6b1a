use mingbai::Engine;
use mingbai::archive::{Archive, DEFAULT_SIZE_LIMIT};

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};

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

#[test]
fn a_stage_of_a_later_version_is_refused_by_name() {
    let mut archive =
        Archive::open(&Bot::new(LIGHT, SMALL_DATA).trained().path("models/bot.tar.gz"), u64::MAX).unwrap();
    archive.manifest.stages[0].version = 99;
    assert_says(
        &Engine::default().load(&archive).err().unwrap().to_string(),
        &["JiebaTokenizer is of version 99", "upgrade"],
    );
}
