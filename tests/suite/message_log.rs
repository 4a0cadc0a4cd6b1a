//! The message log of a real server.

use serde_json::{Value, json};

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says};
use crate::server::{Server, eventually};

fn entries(bot: &Bot, name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(bot.path(name)).unwrap_or_default();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn messages_are_kept_masked_and_private_and_survive_a_kill() {
    let bot = Bot::new(&format!("{LIGHT}, DucklingEntityExtractor"), SMALL_DATA).trained();
    let server = Server::start(&bot, "--message-log logs/messages.jsonl");
    let reply = server.parse("北京天气怎么样，回电13800138000");
    assert!(reply["entities"].to_string().contains("13800138000"));
    server.post("/models/bot/model/parse/batch", json!({ "texts": ["你好", "/13800138000"] }));
    eventually(|| entries(&bot, "logs/messages.jsonl").len() == 3);
    assert!(!server.into_log().contains("北京"));

    let kept = entries(&bot, "logs/messages.jsonl");
    assert_eq!(kept[0]["text"], "北京天气怎么样，回电***********");
    assert_eq!((&kept[0]["intent"], &kept[0]["entities"][0]["value"]), (&reply["intent"], &json!("北京")));
    assert_eq!(
        (&kept[0]["mingbai_log"], &kept[0]["model"], &kept[1]["model"]),
        (&json!(1), &json!("default"), &json!("bot"))
    );
    assert!(kept[0]["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    assert!(!json!(kept).to_string().contains("0013800"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&bot.path("logs/messages.jsonl").metadata().unwrap()) & 0o777,
        0o600
    );

    // A kill in the middle of a write leaves half a line.
    let whole = std::fs::read(bot.path("logs/messages.jsonl")).unwrap();
    bot.write("logs/messages.jsonl", &whole[..whole.len() - 20]);
    let server = Server::start(&bot, "--message-log logs/messages.jsonl --message-log-unmasked");
    server.parse("回电13800138000");
    eventually(|| {
        entries(&bot, "logs/messages.jsonl").get(2).is_some_and(|entry| entry["text"] == "回电13800138000")
    });
}

#[test]
fn two_servers_share_a_log_that_stays_within_its_size() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    let servers = [(); 2].map(|()| Server::start(&bot, "--message-log log --max-message-log-bytes 20000"));
    for (server, name) in servers.iter().zip(["甲", "乙"]) {
        server.post(
            "/model/parse/batch",
            json!({ "texts": Vec::from_iter((0..200).map(|number| format!("{name}{number}"))) }),
        );
        eventually(|| entries(&bot, "log").last().is_some_and(|entry| entry["text"] == format!("{name}199")));
    }
    let [newer, older] = ["log", "log.1"].map(|name| bot.path(name).metadata().unwrap().len());
    assert!(newer + older <= 20_000 && older > 9000, "{newer} and {older}");
    let kept = [entries(&bot, "log.1"), entries(&bot, "log")].concat();
    assert!(
        kept.iter().rev().zip((0..200).rev()).all(|(entry, number)| entry["text"] == format!("乙{number}"))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_entries_are_counted_and_parses_go_on() {
    let server = Server::start(&Bot::new(LIGHT, SMALL_DATA).trained(), "--message-log /dev/full");
    (0..3).for_each(|_| assert_eq!(server.parse("你好")["intent"]["name"], "greet"));
    eventually(|| {
        String::from_utf8_lossy(&server.get("/metrics").bytes).contains("mingbai_message_log_dropped_total 3")
    });
}

#[test]
fn another_kind_of_file_is_never_made_a_log() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    assert_says(&bot.fail("run -p 0 --message-log data/nlu.yml"), &["data/nlu.yml is no message log"]);
    assert_eq!(std::fs::read_to_string(bot.path("data/nlu.yml")).unwrap(), SMALL_DATA);
}
