//! `mingbai review`, through the routes that its page calls.

use serde_json::{Value, json};

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};
use crate::server::{Server, eventually};

fn bot(messages: &str) -> Bot {
    Bot::new(&format!("{LIGHT}, FallbackClassifier"), SMALL_DATA).with("messages.txt", messages).trained()
}

fn review(bot: &Bot, flags: &str) -> Server {
    Server::of(&mut bot.command(&format!("review -p 0 {flags}")))
}

/// Each message with its count, in the queue's order.
fn queue(server: &Server) -> Vec<String> {
    let rows = server.get("/api/overview").json["queue"].take();
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["text"].as_str().unwrap(), row["count"]))
        .collect()
}

fn id(server: &Server, text: &str) -> Value {
    server.get("/api/overview").json["queue"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["text"] == text)
        .unwrap()["id"]
        .clone()
}

fn labels(bot: &Bot) -> String {
    std::fs::read_to_string(bot.path("data/reviewed.yml")).unwrap()
}

#[test]
fn logs_of_version_1_are_read_together_and_a_later_version_is_refused() {
    let log = include_str!("../fixtures/message-log-1.jsonl");
    let bot = bot("")
        .with("logs/a", format!("{log}{{\"mingbai_log\":1,\"ti"))
        .with("logs/a.1", log)
        .with("logs/b", log);
    assert_eq!(
        itertools::sorted(queue(&review(&bot, "logs"))).as_slice(),
        ["回电*********** 3", "深圳明天的天气 6"]
    );
    let of_one_model = review(&bot, "logs/a --served-as other");
    assert_eq!(queue(&of_one_model), ["深圳明天的天气？ 2"]);
    assert_says(&of_one_model.into_log(), &["logs/a:4", "cut off"]);
    bot.write("newer", r#"{"mingbai_log":2,"message":"你好"}"#);
    assert_says(&bot.fail("review newer -p 0"), &["newer:1", "version 2", "upgrade"]);
}

#[test]
fn fallbacks_and_repeats_come_first_and_labelled_messages_never_come_back() {
    let bot = bot("北京的天气怎么样\n你好！\n/greet\n退款\n讲个笑话\n講個笑話。\n");
    let server = review(&bot, "messages.txt");
    assert_eq!(queue(&server), ["讲个笑话 2", "退款 1", "北京的天气怎么样 1"]);
    let marked = json!([{ "id": id(&server, "退款"), "intent": "refund", "entities": [{ "start": 1, "end": 2, "entity": "thing" }] }]);
    server.post("/api/decisions", &marked);
    assert_says(&labels(&bot), &["- intent: refund", "- 退[款](thing)"]);
    server.post("/api/decisions", &marked).refuses(400, "another tab");
    server.post("/api/decisions", json!([{ "id": id(&server, "讲个笑话"), "intent": null }]));
    assert_eq!(queue(&server), ["北京的天气怎么样 1"]);
    assert_eq!(queue(&review(&bot, "messages.txt")), ["讲个笑话 2", "北京的天气怎么样 1"]);

    (0..2).for_each(|_| assert_eq!(server.post("/api/undo", "").status, 200));
    assert_eq!((queue(&server)[0].as_str(), labels(&bot).contains("退")), ("退款 1", false));
    assert_eq!(std::fs::read_to_string(bot.path("data/nlu.yml")).unwrap(), SMALL_DATA);
}

#[test]
fn no_label_or_edit_is_lost_and_no_other_file_is_written() {
    let bot = bot("一[微笑]\n二\n三\n看[这里](link)\n打***********\n");
    let (first, second) = (review(&bot, "messages.txt"), review(&bot, "messages.txt"));
    let label = |server: &Server, text, intent| {
        server.post("/api/decisions", json!([{ "id": id(server, text), "intent": intent }]))
    };
    label(&first, "一[微笑]", "no");
    label(&second, "二", "two");
    assert_says(&labels(&bot), &["\"no\"", "一[微笑]", "二"]);
    label(&first, "三", "a/b/c").refuses(400, "needs a name");
    label(&first, "看[这里] (link)", "two");
    label(&first, "打***********", "two");
    assert_says(&labels(&bot), &["看[这里] (link)", "打13800000000"]);
    assert_eq!(queue(&review(&bot, "messages.txt")), ["三 1"]);
    bot.write("data/reviewed.yml", labels(&bot).replace("- 二", "- [二](broken"));
    label(&first, "三", "three").refuses(400, "reviewed.yml:");
    assert_says(&labels(&bot), &["[二](broken"]);
    assert_says(&bot.fail("review messages.txt -p 0 --labels data/nlu.yml"), &["did not write this file"]);
}

#[test]
fn a_retrained_model_is_compared_on_what_neither_has_learned() {
    let texts = ["我要退款", "申请退款", "怎么退款", "退款流程", "帮我退款"];
    let tests = "nlu:\n- intent: refund\n  examples: |\n    - 想要退款\n    - 我要退款\n";
    let bot = bot(&texts.join("\n")).with("tests/nlu.yml", tests);
    let server = review(&bot, "messages.txt");
    server.post("/api/publish", "").refuses(400, "retrain first");
    server.post(
        "/api/decisions",
        json!(texts.map(|text| json!({ "id": id(&server, text), "intent": "refund" }))),
    );
    server.post("/api/retrain", "");
    let training = || server.get("/api/overview").json["training"].take();
    eventually(|| training()["state"] != "running");
    let verdict = training();
    assert_eq!(
        json!([verdict["tested"], verdict["held_out"], verdict["right"]]),
        json!([1, 2, [0, 3]]),
        "{verdict}"
    );
    assert_eq!(verdict["fixed"][0]["text"], "想要退款");
    assert_ne!(bot.parse("想要退款")["intent"]["name"], "refund");
    server.post("/api/publish", "");
    assert_eq!(bot.parse("想要退款")["intent"]["name"], "refund");
    assert_eq!(mingbai::archive::all_in(&bot.path("models")).unwrap(), [bot.path("models/bot.tar.gz")]);
    assert!(bot.path("models/bot.tar.gz.previous").exists());
    assert_eq!(server.post("/api/undo", "").json["queue"].as_array().unwrap().len(), texts.len());
}

#[test]
fn it_has_the_guards_of_the_admin_routes() {
    let bot = bot("退款\n");
    let open = review(&bot, "messages.txt");
    for route in [
        "GET /api/overview",
        "GET /api/groups",
        "POST /api/decisions",
        "POST /api/undo",
        "POST /api/retrain",
        "POST /api/publish",
    ] {
        open.call(route, &[("origin", "http://example.test")], "").refuses(403, "another origin");
        open.call(route, &[("host", "example.test")], "").refuses(403, "--auth-token");
    }
    let locked = review(&bot, "messages.txt -t secret");
    locked.get("/api/overview").refuses(401, "not authenticated");
    assert_eq!(locked.call("GET /api/overview", &[("authorization", "Bearer secret")], "").json["open"], 1);
    assert_says(&bot.fail("review messages.txt -p 0 -i 0.0.0.0"), &["needs --auth-token"]);
}
