//! One path for a message, whichever way it comes in.

use futures_util::future::BoxFuture;
use mingbai::config::Config;
use mingbai::data::Reader;
use mingbai::doc::Entity;
use mingbai::pipeline::Kind;
use mingbai::pipeline::prelude::*;
use mingbai::source::Source;
use mingbai::text::Span;
use mingbai::wire::Reply;
use mingbai::{Engine, Model};
use serde_json::json;

use crate::common::{Bot, LIGHT, SMALL_DATA, entities};
use crate::server::{Server, listen_once, scripted};

/// Finds 魔都, after a wait, and panics on 炸.
#[derive(Serialize, Deserialize)]
struct Remote {}

impl Component for Remote {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Entities], ..Flow::default() }
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(Self {}))
    }
}

impl Stage for Remote {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        assert!(docs.iter().all(|doc| doc.text.original.as_str() != "炸"));
        Ok(())
    }

    fn call_out<'a>(&'a self, doc: &'a mut Doc) -> Option<BoxFuture<'a, Result<()>>> {
        doc.text.original.as_str().starts_with("魔都").then_some(())?;
        Some(Box::pin(async {
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            doc.entities.push(Entity::new("city".into(), Span::new(0, 2), &doc.text));
            Ok(())
        }))
    }
}

fn model() -> Model {
    let (mut engine, mut reader) = (Engine::default(), Reader::default());
    engine.register(Kind::of::<Remote>("Remote"));
    reader.read(&Source::inline("nlu.md", "## intent:a\n- 你好\n## synonym:上海\n- 魔都\n")).unwrap();
    let config =
        Config::parse(&Source::inline("config.yml", "pipeline: [Remote, EntitySynonymMapper]")).unwrap();
    engine.load(&engine.train(&config, reader.data, &drop).unwrap()).unwrap()
}

#[tokio::test]
async fn every_call_reads_shortcuts_and_lets_later_stages_see_a_remote_one() {
    let (model, texts) = (model(), ["魔都天气", r#"/greet{"k": "v"}"#, "你好", "魔都"]);
    let [mut processed, mut parsed] = [(); 2].map(|()| texts.map(|text| model.doc(text)));
    model.process(&mut processed).unwrap();
    assert!(model.parse_all(&mut parsed).iter().all(Result::is_ok));
    for docs in [processed, parsed, texts.map(|text| model.parse(text).unwrap())] {
        assert_eq!(
            docs.map(|doc| entities(&json!(Reply::from(&doc))).concat()),
            ["city=上海", "k=v", "", "city=上海"]
        );
    }

    let mut docs = ["魔都", "炸", "你好"].map(|text| model.doc(text));
    assert_eq!(Vec::from_iter(model.parse_all(&mut docs).iter().map(Result::is_ok)), [true, false, true]);
    assert_eq!(entities(&json!(Reply::from(&docs[0]))), ["city=上海"]);
}

#[test]
fn a_test_reads_shortcuts_as_a_parse_does() {
    let bot = Bot::new(LIGHT, SMALL_DATA).with("test.md", "## intent:bye\n- /bye\n").trained();
    bot.run("test -u test.md --fail-under 100");
}

#[test]
fn a_slow_remote_stage_holds_no_worker() {
    let (release, released) = std::sync::mpsc::channel();
    let (announce, announced) = std::sync::mpsc::channel();
    let url = scripted(1, move |_, _| {
        announce.send(()).unwrap();
        let () = released.recv().unwrap();
        b"HTTP/1.1 200 OK\r\n\r\n[]".into()
    });
    let config =
        format!("language: en\npipeline: [{{name: DucklingEntityExtractor, url: '{url}', timeout: 600}}]");
    let server = Server::start(&Bot::new("", SMALL_DATA).with("config.yml", config).trained(), "--workers 1");
    std::thread::scope(|scope| {
        scope.spawn(|| server.parse("two"));
        announced.recv().unwrap();
        assert_eq!(server.parse("/greet")["intent"]["name"], "greet");
        release.send(()).unwrap();
    });
}

#[test]
fn a_model_holds_no_secret_or_path_and_reads_the_environment_only_beside_its_config() {
    let (url, received) = listen_once(json!([]));
    let config = |url: &str| {
        format!(
            "language: en\npipeline: [{{name: JiebaTokenizer, dictionary_path: private.txt}}, {{name: DucklingEntityExtractor, url: '{url}'}}]"
        )
    };
    let bot = Bot::new("", SMALL_DATA).with("private.txt", "魔都").with("messages.txt", "two");
    let run = |line| crate::common::said(&bot.command(line).env("PASS", "hunter2").output().unwrap());
    bot.write("config.yml", config(&url.replace("//", "//me:hunter2@")));
    assert!(run("train").contains("put it in an environment variable"));

    bot.write("config.yml", config(&url.replace("//", "//me:${PASS}@")));
    run("train --fixed-model-name bot");
    let stored = String::from_utf8_lossy(&std::fs::read(bot.path("models/bot.tar.gz")).unwrap()).into_owned();
    assert!(stored.contains("${PASS}") && !stored.contains("hunter2") && !stored.contains("private.txt"));

    // The operator's own config uses the same variable, but for another address.
    std::fs::rename(bot.path("config.yml"), bot.path("theirs")).unwrap();
    bot.write("config.yml", config("http://me:${PASS}@127.0.0.1:1"));
    assert!(
        run("parse messages.txt").contains("may not read the environment") && received.try_recv().is_err()
    );
    std::fs::rename(bot.path("theirs"), bot.path("config.yml")).unwrap();
    run("parse messages.txt");
    assert!(received.try_recv().unwrap().0.contains("authorization: Basic bWU6aHVudGVyMg=="));
}
