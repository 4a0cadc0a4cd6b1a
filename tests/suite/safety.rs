//! Who gets in, what a request can reach, and what load and signals do.

use std::io::{Read, Write};
use std::net::TcpStream;

use jsonwebtoken::{EncodingKey, Header};
use serde_json::json;

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};
use crate::contract::posted_project;
use crate::server::{Server, eventually};

const HELLO: &str = r#"{"text": "你好"}"#;

fn bot() -> Bot {
    Bot::new(LIGHT, SMALL_DATA).trained()
}

#[test]
fn a_token_is_taken_in_three_places_and_a_jwt_must_be_an_admins() {
    let (bot, secret) = (bot(), "a-secret-that-is-long-enough-for-hs256");
    let server = Server::start(&bot, &format!("--auth-token s3cret --jwt-secret {secret} --access-log"));
    let bearing = |token: &str| {
        server.call("POST /model/parse", &[("authorization", &format!("Bearer {token}"))], HELLO).status
    };
    let jwt = |claims, secret: &str| {
        jsonwebtoken::encode(
            &Header::default(),
            &claims,
            &EncodingKey::from_secret(secret.as_bytes()).unwrap(),
        )
        .unwrap()
    };
    let in_body = |token| {
        server.post("/model/parse", json!({ "token": token, "text": "私密的话", "message_id": "u" })).status
    };
    assert_eq!(
        [server.post("/model/parse?token=s3cret", HELLO).status, bearing("s3cret"), in_body(json!("s3cret"))],
        [200; 3]
    );
    assert_eq!(
        [
            server.post("/model/parse?token=s3cre", HELLO).status,
            bearing("x"),
            in_body(json!(null)),
            server.get("/metrics").status
        ],
        [401; 4]
    );

    let admin = json!({ "user": { "role": "admin" } });
    let tokens = [
        jwt(admin.clone(), secret),
        jwt(json!({ "user": { "role": "user" } }), secret),
        jwt(json!({ "user": { "role": "admin" }, "exp": 1 }), secret),
        jwt(admin, &secret.to_uppercase()),
    ];
    assert_eq!(tokens.map(|token| bearing(&token)), [200, 403, 401, 401]);
    assert_eq!(
        [server.get("/").status, server.get("/version").status, server.get("/health/ready").status],
        [200; 3]
    );

    assert_eq!(
        server.call("GET /", &[("x-request-id", "trace-7")], "").header("x-request-id"),
        Some("trace-7")
    );
    let log = server.into_log();
    assert_says(&log, &[r#""request_id":"trace-7""#, r#""route":"/model/parse","status":401"#]);
    assert!(["s3cre", secret, "私密"].iter().all(|private| !log.contains(private)), "{log}");
}

#[test]
fn cors_is_off_until_asked_for_and_errors_carry_it() {
    let (bot, page) = (bot(), "http://127.0.0.1:5199");
    let allowed = |server: &Server, route, origin| {
        let answer = server.call(route, &[("origin", origin), ("access-control-request-method", "POST")], "");
        (answer.status, answer.header("access-control-allow-origin").map(str::to_owned))
    };
    assert_eq!(allowed(&Server::start(&bot, ""), "GET /version", page), (200, None));
    assert_eq!(allowed(&Server::start(&bot, "--cors *"), "GET /version", page), (200, Some(page.to_owned())));
    let server = Server::start(&bot, &format!("--cors {page} --auth-token t"));
    assert_eq!(allowed(&server, "OPTIONS /model/parse", page), (200, Some(page.to_owned())));
    assert_eq!(allowed(&server, "OPTIONS /model/parse", "http://127.0.0.1:5198"), (200, None));
    assert_eq!(allowed(&server, "POST /model/parse", page), (401, Some(page.to_owned())));
}

#[test]
fn changing_models_needs_the_flag_and_is_closed_to_other_pages() {
    let bot = bot();
    let unload = |server: &Server, headers: &[_]| server.call("DELETE /model", headers, "");
    unload(&Server::start(&bot, ""), &[]).refuses(403, "--enable-api");
    let server = Server::start(&bot, "--enable-api --cors *");
    unload(&server, &[("origin", "http://example.org")]).refuses(403, "another origin");
    unload(&server, &[("origin", "http://rebound.example"), ("host", "rebound.example")])
        .refuses(403, "--auth-token");
    assert_eq!(unload(&server, &[("origin", &format!("http://{}", server.address))]).status, 204);
}

#[test]
fn a_request_reaches_nothing_outside_the_project() {
    let (outside, bot) = (bot().with("words.txt", "机密"), bot());
    let (model, words) = (outside.path("models/bot.tar.gz"), outside.path("words.txt"));
    let relative = format!("../{}/models/bot.tar.gz", outside.path("").file_name().unwrap().display());
    #[cfg(unix)]
    for (target, link) in [(&model, "models/link.tar.gz"), (&words, "dict/link.txt")] {
        std::fs::create_dir_all(bot.path("dict")).unwrap();
        std::os::unix::fs::symlink(target, bot.path(link)).unwrap();
    }
    let server = Server::start(&bot, "--enable-api --models models -m models/bot.tar.gz");
    for path in [model.to_str().unwrap(), &relative, "models/link.tar.gz"] {
        server.call("PUT /model", &[], json!({ "model_file": path })).refuses(400, "no such model");
    }
    server.post(&format!("/model/parse?model=../{relative}"), HELLO).refuses(400, "name");
    server.post("/model/parse?model=link", HELLO).refuses(404, "no model");

    let train = |pipeline: String, language| {
        server.post("/model/train", posted_project().replace(LIGHT, &pipeline).replace("zh", language))
    };
    for path in [words.to_str().unwrap(), "dict", "../nothing"] {
        train(format!("{{name: JiebaTokenizer, dictionary_path: '{path}'}}"), "zh")
            .refuses(400, "project folder");
    }
    train("{name: DucklingEntityExtractor, url: 'http://127.0.0.1:1'}".to_owned(), "en")
        .refuses(400, "cannot name a URL");
    train("{name: BertVectorsFeaturizer, model_weights: some/model}".to_owned(), "zh")
        .refuses(400, "download");
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let slow_regex = "- regex: slow\n  examples: |\n    - (a|aa)+\\1c\n";
    let bot = Bot::new(&format!("{LIGHT}, RegexFeaturizer"), &format!("{SMALL_DATA}{slow_regex}")).trained();
    let server = Server::start(&bot, "--max-batch-size 2 --request-timeout 0.2");
    server.post("/model/parse", json!({ "text": "a".repeat(2 << 20) })).refuses(413, "--max-body-bytes");
    server.post("/model/parse", json!({ "text": "啊".repeat(10_001) })).refuses(413, "--max-text-length");
    server.post("/model/parse/batch", json!({ "texts": ["a", "b", "c"] })).refuses(413, "--max-batch-size");
    server
        .post("/model/parse", format!(r#"{{"text": "a", "x": {}}}"#, "[".repeat(9999)))
        .refuses(400, "--max-depth");

    let results = &server
        .post("/model/parse/batch", json!({ "texts": [format!("b{}", "a".repeat(60)), "你好"] }))
        .json["results"];
    assert_says(results[0]["message"].as_str().unwrap(), &["backtrack_limit"]);
    assert_eq!(results[1]["intent"]["name"], "greet");

    let (mut stream, mut answer) = (TcpStream::connect(&server.address).unwrap(), String::new());
    stream.write_all(b"POST /model/parse HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert_says(&answer, &["408", "--request-timeout"]);
}

#[test]
fn a_jwt_may_have_a_public_key() {
    let (bot, keys) =
        (bot(), serde_json::from_str::<serde_json::Value>(include_str!("../fixtures/jwt.json")).unwrap());
    for method in ["RS256", "ES256"] {
        let mut run = bot.command(&format!("run -p 0 --jwt-method {method} --jwt-secret"));
        let server = Server::of(run.arg(keys[method]["public_key"].as_str().unwrap()));
        for signed_by in ["RS256", "ES256"] {
            let bearer = format!("Bearer {}", keys[signed_by]["token"].as_str().unwrap());
            let status = server.call("POST /model/parse", &[("authorization", &bearer)], HELLO).status;
            assert_eq!(status, if signed_by == method { 200 } else { 401 });
        }
    }
    assert_says(&bot.fail("run --jwt-method RS256 --jwt-secret s3cret"), &["PEM"]);
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_a_request_that_has_begun() {
    let bot = bot();
    let mut server = Server::start(&bot, "");
    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(
        stream,
        "POST /model/parse HTTP/1.1\r\nhost: a\r\nexpect: 100-continue\r\ncontent-length: {}\r\n\r\n",
        HELLO.len()
    )
    .unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    assert!(
        std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("kill {}", server.child.id()))
            .status()
            .unwrap()
            .success()
    );
    eventually(|| TcpStream::connect(&server.address).is_err());
    let mut answer = String::new();
    stream.write_all(HELLO.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
    assert_says(&answer, &["200 OK", "greet"]);
    assert!(server.child.wait().unwrap().success());
}
