//! Many requests at once. These compare the order of events, and never a time.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::common::{Bot, DEMO_MODEL, LIGHT, SMALL_DATA, assert_says};
use crate::server::{Server, eventually};

#[test]
fn short_messages_pass_long_ones_which_finish_and_a_wait_has_a_deadline() {
    let server =
        Server::start(&Bot::empty(), &format!("-m {} --workers 1 --max-wait 0.2", DEMO_MODEL.display()));
    let long = "明天北京天气怎么样啊".repeat(1000);
    let metrics = || String::from_utf8(server.get("/metrics").bytes).unwrap();
    std::thread::scope(|scope| {
        let batch = scope.spawn(|| server.post("/model/parse/batch", json!({ "texts": [&long, &long] })));
        eventually(|| metrics().contains("queue_wait_seconds_count 1"));
        assert_eq!(server.parse("你好")["intent"]["name"], "greet");
        let late = server.post("/model/parse", json!({ "text": long }));
        assert_eq!((late.status, late.header("retry-after")), (503, Some("1")));
        assert!(!batch.is_finished());
        assert_eq!(batch.join().unwrap().json["results"][1]["text"], long);
    });
}

#[test]
fn idle_connections_make_way_and_busy_ones_do_not() {
    let server = Server::start(&Bot::new(LIGHT, SMALL_DATA).trained(), "--max-connections 5");
    let mut busy = TcpStream::connect(&server.address).unwrap();
    let head = "POST /model/parse HTTP/1.1\r\nhost: a\r\nconnection: close\r\nexpect: 100-continue\r\ncontent-length: 12\r\n\r\n";
    busy.write_all(head.as_bytes()).and_then(|()| busy.read_exact(&mut [0; 25])).unwrap();
    let idle: Vec<_> = (0..20).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.parse("你好")["intent"]["name"], "greet");
    assert_eq!((&idle[0]).read(&mut [0]).unwrap(), 0);

    let mut answer = String::new();
    busy.write_all(br#"{"text":"a"}"#).and_then(|()| busy.read_to_string(&mut answer)).unwrap();
    assert_says(&answer, &["200 OK"]);
}

#[test]
fn swaps_under_load_drop_no_request_and_each_answer_is_one_models() {
    let bot = Bot::new(LIGHT, &SMALL_DATA.replace("greet", "hello").replace("city", "town"));
    bot.run("train --fixed-model-name other");
    let bot = bot.with("data/nlu.yml", SMALL_DATA).trained();
    let (server, is_done) = (Server::start(&bot, "--enable-api"), AtomicBool::new(false));
    let swap = |name: &str| {
        server.call("PUT /model", &[], json!({ "model_file": format!("models/{name}.tar.gz") })).status == 204
    };
    let texts = ["你好", "北京天气怎么样"];
    let answers =
        ["other", "bot"].map(|name| swap(name).then(|| texts.map(|text| server.parse(text))).unwrap());
    assert!(answers[0].iter().zip(&answers[1]).all(|(other, own)| other != own));
    std::thread::scope(|scope| {
        for at in [0, 0, 1, 1] {
            let (server, is_done, answers) = (&server, &is_done, &answers);
            scope.spawn(move || {
                while !is_done.load(Ordering::Relaxed) {
                    let answer = server.parse(texts[at]);
                    assert!(answers.iter().any(|of_one_model| of_one_model[at] == answer));
                }
            });
        }
        let swapped = (0..100)
            .all(|turn| swap(["other", "bot"][turn % 2]) && server.parse(texts[0]) == answers[turn % 2][0]);
        is_done.store(true, Ordering::Relaxed);
        assert!(swapped);
    });
}
