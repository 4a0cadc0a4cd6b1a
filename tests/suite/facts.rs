//! Relations and events, on their example projects.

use serde_json::json;

use crate::common::{Bot, keys};
use crate::server::Server;

fn trained(example: &str) -> Bot {
    let bot = Bot::empty();
    bot.run(&format!("train -c REPO/examples/{example}/config.yml --data REPO/examples/{example}/data"));
    bot
}

#[test]
fn relations_are_learned_for_found_pairs_given_pairs_and_bags() {
    let bot = trained("relations");
    bot.run("test -u REPO/examples/relations/test.txt --fail-under 75");
    assert!(bot.json("results/relation_curve.json")[0]["precision"].is_number());
    let server = Server::start(&bot, "");

    let found = &server.parse("王五的父亲是张三")["relations"][0];
    assert_eq!(keys(found), ["relation", "confidence", "head", "tail"]);
    assert_eq!(
        (&found["relation"], &found["head"], &found["tail"]["value"]),
        (&json!("父母"), &json!({ "start": 0, "end": 2, "value": "王五" }), &json!("张三"))
    );

    let crowded = server.parse("张伟的妻子是王芳，他的老师是李明")["relations"].clone();
    let spell = |found: &serde_json::Value| {
        format!(
            "{} {}",
            found["relation"],
            found["head"]["start"].as_u64().unwrap() + found["tail"]["start"].as_u64().unwrap()
        )
    };
    assert_eq!(Vec::from_iter(crowded.as_array().unwrap().iter().map(spell)), ["\"夫妻\" 6", "\"师生\" 14"]);

    let far = format!("{}小红的丈夫是李四", "今天天气很好。".repeat(60));
    let given = server.post("/model/parse", json!({ "text": far, "pairs": [{ "head": "小红", "tail": "李四" }, { "head": "无人", "tail": "李四" }] })).json;
    assert_eq!(
        (&given["relations"][0]["relation"], &given["relations"][0]["head"]["start"]),
        (&json!("夫妻"), &json!(420))
    );

    let sentences = ["李四和张三在车站遇见了", "李四的老师是张三", "与他们无关"];
    let bag = &server
        .post("/model/relations", json!({ "head": "李四", "tail": "张三", "sentences": sentences }))
        .json["relations"][0];
    assert_eq!((&bag["relation"], &bag["attention"][2]), (&json!("师生"), &json!(0.0)));
    assert!(bag["attention"][1].as_f64().unwrap() > 0.5);
}

#[test]
fn events_are_learned_and_a_repeated_trigger_is_two_events() {
    let bot = trained("events");
    bot.run("test -u REPO/examples/events/test.jsonl --fail-under 90 argument_f1=80");
    let reply = bot.parse("周一一家工厂起火，周二一家商场起火。");
    let events = reply["events"].as_array().unwrap();
    assert_eq!(
        events
            .iter()
            .map(|event| (event["type"].clone(), event["trigger"]["start"].clone()))
            .collect::<Vec<_>>(),
        [(json!("火灾"), json!(6)), (json!("火灾"), json!(15))]
    );
    assert_eq!(keys(&events[0]["arguments"][0]), ["role", "start", "end", "value", "confidence"]);
    assert!(
        events[0]["arguments"].as_array().unwrap().iter().any(|argument| argument["value"] == "一家工厂")
    );
    assert!(reply.get("relations").is_none());
    assert_eq!(bot.parse("")["events"], json!([]));

    #[cfg(target_os = "linux")]
    {
        let server = Server::start(&bot, "");
        assert!(server.parse(&"起火".repeat(5000))["events"].is_array());
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_circumfix("VmHWM:", "kB")).unwrap();
        assert!(peak.trim().parse::<u32>().unwrap() < 480_000, "{peak} kB");
    }
}
