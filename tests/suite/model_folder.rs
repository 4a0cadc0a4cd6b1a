//! What a server does as the files under it change.

use serde_json::json;

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};
use crate::contract::posted_project;
use crate::server::{Server, eventually};

fn intent(server: &Server, model: &str) -> serde_json::Value {
    server.post(&format!("/model/parse?model={model}"), json!({ "text": "你好" })).json["intent"]["name"]
        .clone()
}

fn train_as(bot: &Bot, intent: &str, flags: &str) {
    bot.write("data/nlu.yml", SMALL_DATA.replace("greet", intent));
    bot.run(&format!("train {flags}"));
}

#[test]
fn models_follow_their_files_and_a_broken_one_is_read_once() {
    let bot = Bot::new(LIGHT, "").with("models/broken.tar.gz", "half a model");
    train_as(&bot, "shop1", "--fixed-model-name shop");
    train_as(&bot, "main1", "");
    let server = Server::start(&bot, "");
    assert_eq!([intent(&server, "shop"), intent(&server, "default")], ["shop1", "main1"]);
    (0..5).for_each(|_| server.get("/status?model=broken").refuses(400, "damaged"));

    let whole = std::fs::read(bot.path("models/shop.tar.gz")).unwrap();
    bot.write("models/shop.tar.gz", &whole[..whole.len() / 2]);
    train_as(&bot, "main2", "");
    eventually(|| intent(&server, "default") == "main2");
    assert_eq!(intent(&server, "shop"), "shop1");
    train_as(&bot, "shop2", "--fixed-model-name shop");
    eventually(|| intent(&server, "shop") == "shop2");
    assert_eq!(intent(&server, "default"), "main2");
    assert_eq!(server.into_log().matches("broken.tar.gz").count(), 1);
}

#[test]
fn a_model_that_a_request_trained_is_not_what_a_restart_serves() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    let trained =
        Server::start(&bot, "--enable-api").post("/model/train", posted_project().replace("greet", "other"));
    let server = Server::start(&bot, "--enable-api");
    assert_eq!(intent(&server, "default"), "greet");
    server.call(
        "PUT /model",
        &[],
        json!({ "model_file": format!("models/{}", trained.header("filename").unwrap()) }),
    );
    assert_eq!(intent(&server, "default"), "other");
}

#[test]
fn a_training_past_its_limits_is_stopped() {
    let endless = posted_project().replace(LIGHT, "JiebaTokenizer, {name: DIETClassifier, passes: 10000}");
    let limits = [("--max-training-time", "0.3"), ("--max-training-bytes", "1000000")];
    for (flag, limit) in limits.into_iter().take(if cfg!(target_os = "linux") { 2 } else { 1 }) {
        Server::start(&Bot::empty(), &format!("--enable-api {flag} {limit}"))
            .post("/model/train", &endless)
            .refuses(400, flag);
    }
}

#[test]
fn watching_follows_what_is_read_and_saves_its_model() {
    let bot = Bot::new("{name: JiebaTokenizer, dictionary_path: words.dict}", SMALL_DATA)
        .with("words.dict", "")
        .with("data/server.txt", "");
    let server = Server::start(&bot, "--watch");
    let tokens = |server: &Server| {
        // As a log would, this file changes all the time.
        bot.write("data/server.txt", format!("{:?}", std::time::Instant::now()));
        server.post("/model/parse", json!({ "text": "星云奶盖" })).json["text_tokens"].clone()
    };
    eventually(|| tokens(&server).is_array());
    bot.write("words.dict", "星云奶盖");
    eventually(|| tokens(&server) == json!([[0, 4]]));
    assert_eq!(server.into_log().matches(r#""message":"training""#).count(), 2);
    assert_eq!(tokens(&Server::start(&bot, "")), json!([[0, 4]]));
}

#[test]
fn the_whole_domain_is_served_as_json_or_yaml() {
    let bot = Bot::new(LIGHT, SMALL_DATA)
        .with("domain/a.yml", "intents: [greet]\nslots: {city: {type: text}}")
        .with("domain/b.yml", "intents: [weather]\nresponses: {utter_hi: [{text: 你好}]}");
    let server = Server::start(&bot.trained(), "");
    let domain = server.get("/domain").json;
    assert_eq!(
        (&domain["intents"], &domain["slots"]["city"]["type"]),
        (&json!(["greet", "weather"]), &json!("text"))
    );
    let yaml = server.call("GET /domain", &[("accept", "application/x-yml")], "").bytes;
    assert_says(&String::from_utf8(yaml).unwrap(), &["utter_hi:", "text: 你好"]);
}
