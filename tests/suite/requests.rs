//! Messages as people type them, sent to the demo bot.

use std::sync::LazyLock;

use itertools::Itertools;
use mingbai::doc::Hints;
use mingbai::wire::Reply;
use mingbai::{Engine, Model};
use serde_json::{Value, json};

use crate::common::{Bot, DEMO_MODEL, entities};
use crate::server::Server;

static MODEL: LazyLock<Model> = LazyLock::new(|| Engine::default().open(&*DEMO_MODEL).unwrap());

/// Less the numbers and times, which depend on the clock.
fn parse_with(text: &str, hints: Hints) -> Value {
    let mut docs = [MODEL.doc(text)];
    docs[0].context.hints = hints.into();
    MODEL.process(&mut docs).unwrap();
    docs[0].entities.retain(|entity| entity.resolution.is_none());
    json!(Reply::from(&docs[0]))
}

fn parse(text: &str) -> Value {
    parse_with(text, Hints::default())
}

/// The intent, and then each request as `span=name`, with a `!` if it is refused.
fn summary(reply: &Value) -> String {
    let chars = reply["text"].as_str().unwrap().chars().collect_vec();
    let spell = |request: &Value| {
        let [start, end] = ["start", "end"].map(|edge| request[edge].as_u64().unwrap() as usize);
        let mark = if request["negated"] == true { "!" } else { "" };
        format!("{mark}{}={}", String::from_iter(&chars[start..end]), request["name"].as_str().unwrap())
    };
    let requests = reply["intents"].as_array().unwrap().iter().map(spell).join(" ");
    format!("{}: {requests}", reply["intent"]["name"].as_str().unwrap())
}

#[track_caller]
fn assert_intents(cases: &[(&str, &str)]) {
    let found =
        cases.iter().map(|&(text, _)| (text, parse(text)["intent"]["name"].as_str().unwrap().to_owned()));
    assert_eq!(
        found.collect_vec(),
        cases.iter().map(|&(text, intent)| (text, intent.to_owned())).collect_vec()
    );
}

#[test]
fn a_refused_request_is_never_the_intent_and_fills_no_slot() {
    let reply = parse("不要订去上海的机票");
    assert_eq!((summary(&reply), entities(&reply)), ("deny: !不要订去上海的机票=book_ticket".into(), vec![]));
    let reply = parse("别订北京的酒店了，查一下杭州的天气");
    assert_eq!(summary(&reply), "ask_weather: !别订北京的酒店了=book_hotel 查一下杭州的天气=ask_weather");
    assert_eq!(entities(&reply), ["city=杭州"]);
}

#[test]
fn a_negative_word_that_belongs_to_the_request_leaves_it_alone() {
    assert_intents(&[
        ("能不能帮我订个酒店", "book_hotel"),
        ("别忘了提醒我开会", "set_reminder"),
        ("我的快递怎么还没到", "check_order"),
    ]);
}

#[test]
fn two_requests_are_listed_with_or_without_a_comma() {
    for text in ["帮我订个酒店，顺便查一下天气", "帮我订个酒店顺便查一下天气"] {
        assert!(
            summary(&parse(text)).ends_with(": 帮我订个酒店=book_hotel 查一下天气=ask_weather"),
            "{text}"
        );
    }
    assert_eq!(parse("我要订酒店，在杭州，住两晚")["intents"].as_array().unwrap().len(), 1);
}

#[test]
fn a_story_does_not_outvote_its_request() {
    let story = "今天真是倒霉透了，早上出门忘带钥匙，到了公司又被领导说了一顿，午饭也没吃上，给我放首歌吧";
    assert_eq!(summary(&parse(story)), "play_music: 给我放首歌吧=play_music");
}

#[test]
fn a_request_is_found_in_a_story_too_long_to_encode_twice() {
    let story = "今天真是倒霉透了，早上出门忘带钥匙，到了公司又被领导说了一顿，午饭也没吃上，".repeat(12);
    let reply = parse(&format!("{story}帮我查一下杭州的天气，{story}"));
    assert_eq!(summary(&reply), "ask_weather: 帮我查一下杭州的天气=ask_weather");
    assert_eq!(entities(&reply), ["city=杭州"]);
}

#[test]
fn a_slip_keeps_its_span_and_gets_the_known_value() {
    for (text, span) in [("背景明天天气怎么样", [0, 2]), ("beijing明天天气怎么样", [0, 7])] {
        let reply = parse(text);
        let city = reply["entities"].as_array().unwrap().iter().find(|entity| entity["entity"] == "city");
        let found = city.map(|city| json!([city["start"], city["end"], city["value"]]));
        assert_eq!(found, Some(json!([span[0], span[1], "北京"])), "{text}");
    }
    assert_intents(&[("帮我定个九店", "book_hotel")]);
}

#[test]
fn marks_alone_and_small_talk_fall_back() {
    assert_intents(&[
        ("。。。", "nlu_fallback"),
        ("？", "nlu_fallback"),
        ("😀😀", "nlu_fallback"),
        ("你觉得猫可爱还是狗可爱", "nlu_fallback"),
    ]);
}

#[test]
fn roles_follow_their_cue_words() {
    assert_eq!(
        entities(&parse("订一张到成都的票，从北京出发"))[..2],
        ["city.destination=成都", "city.departure=北京"]
    );
}

#[test]
fn hints_guide_the_answer_and_never_force_it() {
    let yes_or_no = || Hints { allowed_intents: vec!["affirm".into(), "deny".into()], ..Hints::default() };
    assert_eq!(parse_with("那就这么办", yes_or_no())["intent"]["name"], "affirm");
    assert_eq!(parse_with("帮我订个酒店", yes_or_no())["intent"]["name"], "book_hotel");
    let city = || Hints { expected_entities: vec!["city".into()], ..Hints::default() };
    assert_eq!(entities(&parse_with("六安", city())), ["city=六安"]);
    assert_eq!(entities(&parse_with("我要投诉", city())), [""; 0]);
    let own = Hints { lookups: [("drink".into(), vec!["云顶雪山".into()])].into(), ..Hints::default() };
    assert!(entities(&parse_with("来一杯云顶雪山", own)).contains(&"drink=云顶雪山".into()));
}

#[test]
fn the_server_names_an_unknown_hint_and_batches_take_hints() {
    let server = Server::start(&Bot::empty(), &format!("-m {}", DEMO_MODEL.display()));
    for hint in [
        json!({"allowed_intents": ["afirm"]}),
        json!({"expected_entities": ["afirm"]}),
        json!({"lookups": {"afirm": []}}),
    ] {
        let mut body = hint;
        body["text"] = "好".into();
        server.post("/model/parse", body).refuses(400, "`afirm`");
    }
    let batch = server.post("/model/parse/batch", json!({"texts": ["六安"], "expected_entities": ["city"]}));
    assert_eq!(entities(&batch.json["results"][0]), ["city=六安"]);

    let day = |prefer| {
        let body = json!({"text": "28号", "reference_time": "2027-01-05T10:00:00+08:00", "prefer": prefer});
        let reply = server.post("/model/parse", body).json;
        let time = reply["entities"].as_array().unwrap().iter().find(|entity| entity["entity"] == "time");
        time.unwrap()["value"].as_str().unwrap()[..10].to_owned()
    };
    assert_eq!(["future", "past", "nearest"].map(day), ["2027-01-28", "2026-12-28", "2026-12-28"]);
}

#[test]
fn listed_values_are_found_without_bert_and_not_across_a_words_edge() {
    let examples = [
        "[北京](city)天气怎么样",
        "查一下[上海](city)的天气",
        "[杭州](city)明天下雨吗",
        "今天[成都](city)冷不冷",
        "晚上[南京](city)有雨吗",
    ];
    let data = format!(
        "## intent:weather\n- {}\n## intent:greet\n- 你好\n- 早上好\n## lookup:city\n- 上海\n- 海口\n- 齐齐哈尔\n## synonym:北京\n- 帝都\n",
        examples.join("\n- ")
    );
    let config = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/configs/offline.yml")).unwrap();
    let bot = Bot::empty().with("config.yml", config).with("data/nlu.md", data).trained();
    for (text, city) in
        [("齐齐哈尔天气怎么样", "齐齐哈尔"), ("帝都冷不冷", "北京"), ("晚上海口有雨吗", "海口")]
    {
        assert_eq!(entities(&bot.parse(text)), [format!("city={city}")], "{text}");
    }
}

#[test]
fn the_bots_own_way_of_refusing_wins() {
    let data = "## intent:cancel\n- 取消订单\n- 我要取消这个订单\n- 撤销订单\n- 帮我把订单取消\n\
                ## intent:keep\n- 不取消了\n- 先不取消订单了\n- 订单保留\n- 还是继续发货吧\n\
                ## intent:track\n- 查一下物流\n- 快递到哪了\n- 包裹在什么位置\n- 什么时候能到\n";
    let bot = Bot::empty().with("data/nlu.md", data).trained();
    assert_eq!(summary(&bot.parse("不要取消订单")), "keep: 不要取消订单=keep");
}

#[test]
fn idle_talk_is_not_taken_for_a_title() {
    let titles = "甄嬛传 流浪地球 我的前半生 人民的名义 请回答一九八八 那些年我们追过的女孩 疯狂的石头 让子弹飞 舌尖上的中国 你好李焕英";
    let frames = ["播放{}", "{}", "我想看{}", "{}第二集", "找一下{}"].into_iter().cycle();
    let rows = titles
        .split(' ')
        .zip(frames)
        .map(|(title, frame)| format!("{},video\n", frame.replace("{}", &format!("[{title}](title)"))));
    let bot = Bot::empty().with("data/titles.csv", format!("text,intent\n{}", String::from_iter(rows)));
    bot.run("train --data data REPO/benches/sets/conversations/car/nlu.yml");
    for text in ["锟斤拷锟斤拷", "手残党落泪", "画一只戴帽子的熊"] {
        assert_eq!(bot.parse(text)["intent"]["name"], "nlu_fallback", "{text}");
    }
}
