//! Rasa 3.6's HTTP behaviour, and our additions to it.

use serde_json::json;

use crate::common::{Bot, DEMO_MODEL, LIGHT, SMALL_DATA, assert_says, entities, keys};
use crate::server::{Server, eventually, listen_once};

fn demo() -> Server {
    Server::start(&Bot::empty(), &format!("-m {}", DEMO_MODEL.display()))
}

pub fn posted_project() -> String {
    format!("language: zh\npipeline: [{LIGHT}]\n{SMALL_DATA}")
}

#[test]
fn a_parse_has_rasas_keys_trimming_and_offsets() {
    let server = demo();
    let reply = server.parse("　 😀𠮷查一下魔都的天气 \n");
    assert_eq!(
        keys(&reply),
        ["text", "intent", "intents", "entities", "text_tokens", "intent_ranking", "response_selector"]
    );
    assert_eq!(reply["text"], "😀𠮷查一下魔都的天气");
    let city = &reply["entities"][0];
    assert_eq!(
        keys(city),
        ["entity", "start", "end", "confidence_entity", "value", "extractor", "processors"]
    );
    assert_eq!(
        [&city["start"], &city["end"], &city["value"], &city["extractor"]],
        [&json!(5), &json!(7), &json!("上海"), &json!("DIETClassifier")]
    );
    assert_eq!(reply["intent_ranking"].as_array().unwrap().len(), 10);
    assert_eq!(server.parse("你好 hi")["text_tokens"], json!([[0, 2], [2, 3], [3, 5]]));

    let fallback = server.parse("asdfgh");
    assert_eq!(
        (&fallback["intent_ranking"][0], fallback["intent_ranking"].as_array().unwrap().len()),
        (&fallback["intent"], 11)
    );
    assert_eq!(server.parse(" ")["intent"]["name"], "nlu_fallback");

    let retrieval = server.parse("怎么退款");
    assert_eq!(
        [&retrieval["intent"]["name"], &retrieval["intent"]["full_retrieval_intent_name"]],
        ["faq", "faq/refund"]
    );
    assert_eq!(retrieval["response_selector"]["all_retrieval_intents"], json!(["faq"]));
    let response = &retrieval["response_selector"]["default"]["response"];
    assert_eq!(keys(response), ["responses", "confidence", "intent_response_key", "utter_action"]);
    assert!(response["utter_action"] == "utter_faq/refund" && response["responses"][0]["text"].is_string());
}

#[test]
fn any_content_type_is_taken_and_a_bad_request_is_a_4xx_in_rasas_shape() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    let server = Server::start(&bot, "");
    for body in [
        r#"{"text": "你好", "model": "x", "token": null, "metadata": {"a": 1}}"#,
        r#"{"text": ["你好", "再见"]}"#,
    ] {
        let answer =
            server.call("POST /model/parse/", &[("content-type", "application/x-www-form-urlencoded")], body);
        assert_eq!(
            (&answer.json["intent"]["name"], answer.header("content-type")),
            (&json!("greet"), Some("application/json"))
        );
    }
    assert_eq!(server.parse("")["intent"], json!({ "name": null, "confidence": 0.0 }));
    for body in [
        "",
        "{}",
        r#"{"q": "a"}"#,
        r#"{"text": null}"#,
        r#"{"text": 1}"#,
        r#"{"text": []}"#,
        r#"[{"text": "a"}]"#,
        r#"{"text": "a""#,
        r#"{"text": "\ud83d"}"#,
    ] {
        let answer = server.post("/model/parse", body);
        assert_eq!((answer.status, &answer.json["reason"]), (400, &json!("BadRequest")), "{body}");
        assert_eq!(keys(&answer.json), ["version", "status", "message", "reason", "details", "help", "code"]);
    }
    server.get("/nope").refuses(404, "route");
    server.get("/model/parse").refuses(405, "method");
    assert_eq!(server.get("/").bytes, b"Hello from Rasa: 3.6.21");
    assert_eq!(
        server.get("/version").json,
        json!({ "version": "3.6.21", "minimum_compatible_version": "3.6.21" })
    );
    assert_eq!(keys(&server.get("/status").json), ["model_file", "model_id", "num_active_training_jobs"]);
    assert!(server.get("/openapi.json").json["paths"]["/model/parse"].is_object());
    // Without a domain, every name passes.
    assert_eq!(entities(&server.parse(r#"/anything{"k": "v"}"#)), ["k=v"]);
}

#[test]
fn shortcuts_are_checked_against_the_domain() {
    let server = demo();
    let entity = |value| json!({ "entity": "city", "start": 17, "end": 41, "value": value, "extractor": "RegexMessageHandler" });
    let (text, intent) = (
        r#"/ask_weather@0.5 {"city":["帝都",3],"k":{}} 你好"#,
        json!({ "name": "ask_weather", "confidence": 0.5 }),
    );
    let request =
        json!({ "name": "ask_weather", "confidence": 0.5, "start": 0, "end": 44, "negated": false });
    assert_eq!(
        server.parse(text),
        json!({ "text": text, "intent": intent, "intents": [request], "entities": [entity(json!("帝都")), entity(json!(3))], "intent_ranking": [intent] })
    );
    for (text, name) in [
        (" /greet ", "greet"),
        ("/greet@abc", "greet"),
        ("/greet@7", "greet"),
        (r#"/greet{"city":}"#, "greet"),
        ("/restart", "restart"),
    ] {
        let reply = server.parse(text);
        assert_eq!(
            (&reply["intent_ranking"], &reply["entities"]),
            (&json!([{ "name": name, "confidence": 1.0 }]), &json!([])),
            "{text}"
        );
    }
    for ordinary in ["/", "/no_such_intent", "/faq/refund", "/greet 你好"] {
        assert!(server.parse(ordinary)["text_tokens"].is_array(), "{ordinary}");
    }
}

#[test]
fn luis_wit_and_dialogflow_are_emulated() {
    let server = demo();
    let ask = |mode: &str| {
        server.post(&format!("/model/parse?emulation_mode={mode}"), json!({ "text": "从成都到帝都的票" }))
    };
    let luis = &ask("LUIS").json["prediction"];
    assert_eq!(
        (&luis["topIntent"], &luis["entities"]["destination"]),
        (&json!("book_ticket"), &json!(["北京"]))
    );
    let instance = json!({ "role": "destination", "type": "city", "text": "北京", "startIndex": 4, "length": 2, "score": null, "modelType": "DIETClassifier" });
    assert_eq!(luis["entities"]["$instance"]["destination"][0], instance);
    let wit = &ask("wit").json["entities"]["city:destination"][0];
    assert_eq!([&wit["value"], &wit["body"], &wit["role"]], ["北京", "帝都", "destination"]);
    let dialogflow = &ask("DialogFlow").json["queryResult"];
    assert_eq!(
        (&dialogflow["parameters"], &dialogflow["action"]),
        (&json!({ "city": ["成都", "北京"] }), &json!("book_ticket"))
    );
    ask("X").refuses(400, "emulation_mode");
}

#[test]
fn models_are_trained_loaded_tested_and_unloaded() {
    let bot = Bot::empty().with("broken.tar.gz", "not a model");
    let server = Server::start(&bot, "--enable-api");
    server.post("/model/parse", json!({ "text": "/greet" })).refuses(409, "No agent loaded");
    assert_eq!([server.get("/health/live").status, server.get("/health/ready").status], [200, 503]);

    let unsaved = server.post("/model/train?save_to_default_model_directory=false", posted_project());
    assert!(unsaved.status == 200 && !bot.path("models").exists());
    let trained = server.post("/model/train", posted_project());
    let file = trained.header("filename").unwrap();
    assert_eq!(
        (trained.header("content-type"), trained.header("content-disposition")),
        (Some("application/x-tar"), Some(&*format!("attachment; filename=\"{file}\"")))
    );
    assert!(std::fs::read(bot.path("models").join(file)).unwrap() == trained.bytes);
    server.get("/status").refuses(409, "No agent loaded");
    for (body, words) in [
        ("", "training data"),
        ("nlu: [", "YAML"),
        ("pipeline: [Nope]", "`Nope`"),
        ("pipeline: keyword", "no training examples"),
    ] {
        server.post("/model/train", body).refuses(400, words);
    }

    assert_eq!(server.call("PUT /model", &[], json!({ "model_file": "models" })).status, 204);
    for body in
        ["", "{", "{}", r#"{"model_file": "models/typo.tar.gz"}"#, r#"{"model_file": "broken.tar.gz"}"#]
    {
        assert_eq!(server.call("PUT /model", &[], body).status, 400, "{body}");
    }
    assert_eq!(
        (&server.get("/status").json["model_file"], server.get("/health/ready").status),
        (&json!(file), 200)
    );

    let tested = server.post("/model/test/intents", SMALL_DATA).json;
    assert_eq!(
        tested["intent_evaluation"]["predictions"][0],
        json!({ "text": "你好", "intent": "greet", "predicted": "greet", "confidence": 1.0 })
    );
    assert!(
        tested["entity_evaluation"]["CRFEntityExtractor"]["f1_score"] == 1.0
            && tested["response_selection_evaluation"].is_null()
    );
    let folded = server.post("/model/test/intents?cross_validation_folds=2", posted_project()).json;
    assert_eq!(
        (
            &folded["intent_evaluation"]["report"]["greet"]["support"],
            &folded["response_selection_evaluation"]["report"]
        ),
        (&json!(3), &json!({}))
    );

    assert_eq!([(); 2].map(|()| server.call("DELETE /model", &[], "").status), [204, 204]);
    server.get("/status").refuses(409, "No agent loaded");
}

#[test]
fn a_trained_model_is_posted_to_the_callback() {
    let (bot, (url, received)) = (Bot::empty(), listen_once(json!({})));
    let server = Server::start(&bot, "--enable-api");
    assert_eq!(server.post(&format!("/model/train?callback_url={url}/done"), posted_project()).status, 204);
    let (head, body) = received.recv().unwrap();
    assert_says(&head, &["POST /done", "content-type: application/x-tar"]);
    assert!(mingbai::archive::Archive::read(&body[..], u64::MAX).is_ok());
}

#[test]
fn named_models_and_batches_are_served_and_counted() {
    let bot = Bot::new(LIGHT, &SMALL_DATA.replace("greet", "问候"));
    bot.run("train --fixed-model-name 旧版");
    let bot = bot.with("data/nlu.yml", SMALL_DATA).trained();
    let server = Server::start(&bot, "--max-text-length 9");
    let name = "%E6%97%A7%E7%89%88";
    for (path, intent) in [
        ("/model/parse".to_owned(), "greet"),
        (format!("/model/parse?model={name}"), "问候"),
        (format!("/models/{name}/model/parse"), "问候"),
    ] {
        assert_eq!(server.post(&path, json!({ "text": "你好" })).json["intent"]["name"], intent);
    }
    server.post("/model/parse?model=none", json!({ "text": "你好" })).refuses(404, "none");
    assert_eq!(server.get("/models").json["stored"], json!(["bot", "旧版"]));

    let results = &server
        .post("/model/parse/batch", json!({ "texts": ["/hi", "长".repeat(10), "北京天气怎么样"] }))
        .json["results"];
    assert_eq!(
        (&results[0]["intent"]["name"], &results[1]["code"], &results[2]),
        (&json!("hi"), &json!(413), &server.parse("北京天气怎么样"))
    );
    let expected = [
        "mingbai_messages_total{model=\"default\"} 3",
        "mingbai_fallbacks_total{model=\"default\"} 0",
        "mingbai_stage_seconds_count{model=\"旧版\",stage=\"CRFEntityExtractor\"} 2",
        "mingbai_request_seconds_count{route=\"/model/parse\",status=\"404\"} 1",
    ];
    assert_says(&String::from_utf8(server.get("/metrics").bytes).unwrap(), &expected);
}

#[test]
fn watching_swaps_in_an_edit_and_survives_a_broken_one() {
    let bot = Bot::new(LIGHT, SMALL_DATA);
    let server = Server::start(&bot, "--watch");
    let intent = || server.post("/model/parse", json!({ "text": "你好" })).json["intent"]["name"].clone();
    eventually(|| intent() == "greet");
    bot.write("data/nlu.yml", SMALL_DATA.replace("greet", "hello"));
    eventually(|| intent() == "hello");
    bot.write("data/nlu.yml", "nlu:\n- intnet: a\n");
    eventually(|| {
        server.get("/models").json["watch"]["error"].as_str().is_some_and(|error| error.contains("nlu.yml:2"))
    });
    assert_eq!(intent(), "hello");
}
