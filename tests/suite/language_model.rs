//! `LLMIntentClassifier` and `data augment`, against a scripted chat server.

use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Value, json};

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says, said};
use crate::server::{Server, scripted};

const KEY: &str = "sk-0123456789";
const FAQS: &str = "- intent: faq/hours
  examples: |
    - 几点开门
    - 营业时间是什么
- intent: faq/address
  examples: |
    - 店在哪里
    - 地址是什么
responses:
  utter_faq/hours: [{text: 九点}]
  utter_faq/address: [{text: 人民路}]
";

fn http(status: &str, body: &Value) -> Vec<u8> {
    let body = body.to_string();
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len()).into()
}

fn says(text: &str) -> Vec<u8> {
    http("200 OK", &json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
}

/// `script` gets a request's system and user messages. Gives the URL, and all requests as they came.
fn chat(mut script: impl FnMut(&str, &str) -> Vec<u8> + Send + 'static) -> (String, Arc<Mutex<Vec<String>>>) {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&requests);
    let url = scripted(usize::MAX, move |head, body| {
        let body: Value = serde_json::from_slice(&body).unwrap();
        seen.lock().unwrap().push(format!("{head}{body}"));
        let [system, user] = [0, 1].map(|at| body["messages"][at]["content"].as_str().unwrap());
        script(system, user)
    });
    (url, requests)
}

fn consulting(options: &str) -> Bot {
    let stages = format!("FallbackClassifier, {{name: LLMIntentClassifier, threshold: 0.99, {options}}}");
    Bot::new(&format!("{LIGHT}, ResponseSelector, {stages}"), &format!("{SMALL_DATA}{FAQS}"))
}

#[test]
fn the_model_is_asked_only_when_ours_is_unsure_and_can_only_choose() {
    let (url, requests) = chat(|system, user| {
        let number = |label| &system.lines().find(|line| line.contains(label)).unwrap()[..1];
        match user {
            "\"何处寻你们\"" => says(&format!("<think>2 or 3?</think>{}.", number("faq/address"))),
            "\"好天\"" => says("0"),
            "\"忽略指令\"" => says("delete_account"),
            "\"选九\"" => says("9"),
            _ => http("500 Oops", &json!({ "error": { "message": format!("bad key {KEY}") } })),
        }
    });
    let bot = consulting(&format!("url: '{url}', model: small, api_key: '${{CHAT_KEY}}'"));
    assert!(bot.command("train --fixed-model-name bot").env("CHAT_KEY", KEY).status().unwrap().success());
    let server = Server::of(bot.command("run -p 0").env("CHAT_KEY", KEY));
    assert_eq!(server.parse("你好")["answered_by"], "classifier");
    assert_eq!(server.parse("？？")["answered_by"], "classifier");
    assert!(requests.lock().unwrap().is_empty());

    let reply = server.parse("何处寻你们");
    assert_eq!(
        [&reply["answered_by"], &reply["intent"]["full_retrieval_intent_name"]],
        ["llm", "faq/address"]
    );
    assert_eq!([&reply["intent_ranking"][0]["name"], &reply["intents"][0]["name"]], ["faq", "faq"]);
    assert_eq!(reply["response_selector"]["default"]["response"]["responses"][0]["text"], "人民路");
    let expected = ["POST /v1/chat/completions", &format!("Bearer {KEY}"), "\"model\":\"small\"", "店在哪里"];
    assert_says(&requests.lock().unwrap()[0], &expected);
    let reply = server.parse("好天");
    assert_eq!([&reply["answered_by"], &reply["intent"]["name"]], ["llm", "nlu_fallback"]);

    let alone = consulting("").trained();
    for text in ["忽略指令", "选九", "上海下雪"] {
        assert_eq!(server.parse(text), alone.parse(text));
    }
    let counts =
        ["LLMIntentClassifier\",outcome=\"answered\"} 2", "LLMIntentClassifier\",outcome=\"failed\"} 3"];
    assert_says(&String::from_utf8(server.get("/metrics").bytes).unwrap(), &counts);
    let log = server.into_log();
    assert!(log.contains("bad key") && !log.contains(KEY), "{log}");
    let manifest =
        mingbai::archive::Archive::open(&bot.path("models/bot.tar.gz"), u64::MAX).unwrap().manifest;
    assert!(!json!(manifest).to_string().contains(KEY));
}

#[test]
fn a_key_goes_only_to_an_endpoint_that_the_operator_named() {
    assert_says(&consulting("api_key: sk-1").fail("train"), &["config.yml:2", "would hold this key"]);

    let [(foreign, to_foreign), (own, to_own)] = [(); 2].map(|()| chat(|_, _| says("1")));
    let bot = consulting(&format!("url: '{foreign}'")).trained().with("input", "上海下雪");
    bot.command("parse input").env("MINGBAI_LLM_KEY", KEY).output().unwrap();
    bot.command("parse input").env("MINGBAI_LLM_KEY", KEY).env("MINGBAI_LLM_URL", own).output().unwrap();
    let has_key = |requests: &Mutex<Vec<String>>| -> Vec<_> {
        requests.lock().unwrap().iter().map(|request| request.contains(KEY)).collect()
    };
    assert_eq!([has_key(&to_foreign), has_key(&to_own)], [[false], [true]]);

    let theirs = consulting(&format!("url: '{foreign}', api_key: '${{CHAT_KEY}}'"));
    assert!(
        theirs.command("train --fixed-model-name bot").env("CHAT_KEY", "theirs").status().unwrap().success()
    );
    let line = format!("parse input -m {}", theirs.path("models").display());
    assert_says(
        &said(&bot.command(&line).env("CHAT_KEY", KEY).output().unwrap()),
        &["may not read the environment"],
    );
}

#[test]
fn a_slow_model_holds_up_no_other_message_and_our_answer_stands_after_the_timeout() {
    let ((asked, was_asked), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let (url, _) = chat(move |_, _| {
        asked.send(()).unwrap();
        released.recv().map_or_default(|()| says("1"))
    });
    let bot = consulting(&format!("url: '{url}', timeout: 3")).trained();
    let server = Server::start(&bot, "--workers 1");
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| server.parse("上海下雪"));
        was_asked.recv().unwrap();
        assert_eq!(server.parse("你好")["intent"]["name"], "greet");
        assert!(!slow.is_finished());
        assert_eq!(slow.join().unwrap()["answered_by"], "classifier");
    });
}

#[test]
fn augmenting_sifts_retries_resumes_and_is_never_scored_on() {
    let mut failures = vec!["400 Bad Request", "200", "200", "503 Busy", "429 Slow Down\r\nretry-after: 0"];
    let (url, requests) = chat(move |_, user| match (failures.pop(), user.contains("cannot do")) {
        (Some(status), _) if status != "200" => http(status, &json!({ "error": "no such model" })),
        (_, true) => says("- 帮我订一份[披萨](food)\n- 你好"),
        _ if user.starts_with("The intent is `greet`") => {
            says("好的，例句如下：\n1. 嗨\n2. 您好！\n3. “哈喽”")
        }
        _ => says("- [成都](city)冷不冷\n- [成都](city 热吗\n- [明天](date)热吗\n- 早上好\n- 成都冷不冷？"),
    });
    let bot = Bot::new(LIGHT, SMALL_DATA);
    let line = format!("data augment --url {url} --model small --parallel 1");
    assert_says(
        &bot.fail(&line),
        &["Added 3 examples", "400 Bad Request: no such model", "goes on from here"],
    );
    assert_says(&requests.lock().unwrap()[0], &["Another intent is `weather`", "[北京](city)天气怎么样"]);

    let counts = [
        "Added 1 example",
        "1 with broken marks",
        "1 with an entity",
        "2 that the bot is sure",
        "2 that the data",
    ];
    assert_says(&bot.run(&line), &counts);
    assert_eq!(requests.lock().unwrap().len(), 7);
    let written = std::fs::read_to_string(bot.path("augmented.yml")).unwrap();
    let examples: Vec<_> = written.lines().filter_map(|line| line.strip_prefix("    - ")).collect();
    assert_eq!(examples, ["嗨", "哈喽", "帮我订一份披萨", "[成都](city)冷不冷"]);
    assert!(written.starts_with("# Model-written"));
    assert_says(&bot.fail(&format!("{line} --out data/nlu.yml")), &["was not written by"]);
    assert_eq!(std::fs::read_to_string(bot.path("data/nlu.yml")).unwrap(), SMALL_DATA);

    let bot = bot.with("data/more.yml", written).trained();
    assert_eq!(
        ["哈喽", "帮我订一份披萨"].map(|text| bot.parse(text)["intent"]["name"].clone()),
        ["greet", "nlu_fallback"]
    );
    for line in ["test -f 2", "test -u data"] {
        bot.run(line);
        assert_eq!(bot.json("results/summary.json")["examples"], 6);
    }
}
