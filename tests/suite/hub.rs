//! Downloads from a scripted mirror, and the caches that they fill.

use std::process::Output;
use std::sync::{Arc, Mutex};

use mingbai::archive::Digest;

use crate::common::{Bot, REPOSITORY, SMALL_DATA, assert_says, said};
use crate::server::scripted;

fn tiny(file: &str) -> Option<Vec<u8>> {
    std::fs::read(format!("{REPOSITORY}/tests/fixtures/format-1/tiny/{file}")).ok()
}

fn response(status: &str, headers: &str, length: usize, body: &[u8]) -> Vec<u8> {
    [
        format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n")
            .as_bytes(),
        body,
    ]
    .concat()
}

/// Serves the tiny checkpoint, but lets `weights` answer for its tensors, given the first byte that
/// is asked for. Gives its URL, and the heads of all requests.
fn mirror(mut weights: impl FnMut(usize, &[u8]) -> Vec<u8> + Send + 'static) -> (String, Arc<Mutex<String>>) {
    let heads = Arc::new(Mutex::new(String::new()));
    let seen = Arc::clone(&heads);
    let url = scripted(usize::MAX, move |head, _| {
        *seen.lock().unwrap() += head;
        let file = head.split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
        let start = head
            .lines()
            .find_map(|line| line.strip_circumfix("range: bytes=", "-"))
            .map_or(0, |start| start.parse().unwrap());
        match tiny(file) {
            Some(bytes) if file == "model.safetensors" => weights(start, &bytes),
            Some(bytes) => response("200 OK", "", bytes.len(), &bytes),
            None => response("404 Not Found", "", 0, b""),
        }
    });
    (url, heads)
}

fn bot() -> Bot {
    Bot::new(
        "{name: BertVectorsFeaturizer, model_weights: some/tiny}, LogisticRegressionClassifier",
        SMALL_DATA,
    )
}

fn train(bot: &Bot, endpoint: &str) -> Output {
    let mut train = bot.command("train --fixed-model-name bot");
    train
        .env("HF_ENDPOINT", endpoint)
        .env("HF_HOME", bot.path("hub"))
        .env("HF_TOKEN", "t0ken")
        .env("HF_HUB_DOWNLOAD_TIMEOUT", "2");
    train.env_remove("HF_HUB_CACHE").env("MINGBAI_CACHE", bot.path("cache")).output().unwrap()
}

fn hash(bytes: &[u8]) -> String {
    format!("x-linked-etag: \"{}\"\r\nx-xet-hash: {}\r\n", Digest::of(bytes), "0".repeat(64))
}

#[test]
fn a_cut_download_resumes_and_damaged_caches_are_made_again() {
    let (storage, at_storage) = mirror(|start, whole| {
        let status = if start == 0 { "200 OK" } else { "206 Partial Content" };
        response(status, "", whole.len() - start, &whole[start..whole.len().min(start + 3000)])
    });
    let (endpoint, at_endpoint) = mirror(move |_, whole| {
        response("302 Found", &format!("{}location: {storage}/model.safetensors\r\n", hash(whole)), 0, b"")
    });
    let bot = bot();
    let output = train(&bot, &endpoint);
    assert!(output.status.success(), "{}", said(&output));
    assert_says(&at_storage.lock().unwrap(), &["bytes=3000-", "bytes=12000-"]);
    assert!(
        at_endpoint.lock().unwrap().contains("Bearer t0ken") && !at_storage.lock().unwrap().contains("t0ken")
    );

    let model = std::fs::read(bot.path("models/bot.tar.gz")).unwrap();
    let is_same_again = || {
        train(&bot, &endpoint).status.success()
            && std::fs::read(bot.path("models/bot.tar.gz")).unwrap() == model
    };
    let vectors = mingbai::source::files_under(&bot.path("cache/vectors")).unwrap();
    assert!(!vectors.is_empty() && is_same_again());
    let cached = mingbai::source::files_under(&bot.path("cache")).unwrap();
    let binaries = cached
        .iter()
        .filter(|file| ["onnx", "so"].iter().any(|kind| file.extension().is_some_and(|own| own == *kind)));
    binaries
        .chain(&vectors)
        .for_each(|file| std::fs::File::options().write(true).open(file).unwrap().set_len(1000).unwrap());
    at_storage.lock().unwrap().clear();
    assert!(is_same_again() && at_storage.lock().unwrap().is_empty());
}

#[test]
fn an_error_page_a_wrong_file_and_silence_are_refused_and_not_cached() {
    type Script = fn(usize, &[u8]) -> Vec<u8>;
    let scripts: [(Script, &str); 3] = [
        (|_, _| response("200 OK", "", 13, b"<html></html>"), "format is wrong"),
        (|_, whole| response("200 OK", &hash(b"another"), whole.len(), whole), "checksum"),
        (
            |_, _| loop {
                std::thread::park();
            },
            "HF_ENDPOINT",
        ),
    ];
    let bot = bot();
    for (script, cause) in scripts {
        let output = train(&bot, &mirror(script).0);
        assert_eq!(output.status.code(), Some(1));
        assert_says(&said(&output), &["model.safetensors of some/tiny", cause]);
        assert!(
            mingbai::source::files_under(&bot.path("hub"))
                .unwrap()
                .iter()
                .all(|file| !file.ends_with("model.safetensors"))
        );
    }
}
