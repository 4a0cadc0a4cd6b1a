//! What each component does that the default pipeline does not show.

use serde_json::json;

use crate::common::{Bot, LIGHT, REPOSITORY, SMALL_DATA, assert_says, entities};
use crate::server::{Server, listen_once};

#[test]
fn a_dictionary_is_found_beside_its_config_and_stored_in_the_model() {
    let config = "language: zh\npipeline: [{name: JiebaTokenizer, dictionary_path: dict}, {name: JiebaPsegExtractor, part_of_speech: [drink, ns]}]";
    let bot = Bot::new("", SMALL_DATA)
        .with("bot/config.yml", config)
        .with("bot/dict/a.txt", "\u{FEFF}生椰拿鐵 drink\r\n\r\n");
    bot.run("train -c bot/config.yml");
    std::fs::remove_dir_all(bot.path("bot")).unwrap();
    let reply = bot.parse("北京的生椰拿铁");
    assert_eq!(reply["text_tokens"], json!([[0, 2], [2, 3], [3, 7]]));
    assert_eq!(entities(&reply), ["ns=北京", "drink=生椰拿铁"]);
}

#[test]
fn an_annotation_that_misses_a_word_edge_is_learned() {
    let data = "nlu:\n- intent: a\n  examples: |\n    - [天](x)气很好\n    - 买[iPhone](x)Pro\n    - 要[12](x)[34](y)号\n";
    let bot = Bot::new(LIGHT, data).trained();
    for (text, expected) in
        [("天气很好", &["x=天"][..]), ("买iPhonePro", &["x=iPhone"]), ("要1234号", &["x=12", "y=34"])]
    {
        assert_eq!(entities(&bot.parse(text)), expected);
    }
}

#[test]
fn patterns_match_inside_chinese_text_longest_first() {
    let lists = "- lookup: city\n  examples: |\n    - 南京\n    - 南京市\n    - LA\n- regex: code\n  examples: |\n    - \\b\\d{4}\\b\n\
                 - synonym: 南京\n  examples: |\n    - 金陵\n";
    let bot = Bot::new("RegexEntityExtractor, EntitySynonymMapper", &format!("{SMALL_DATA}{lists}"))
        .with("domain.yml", "entities: [city, code]")
        .trained();
    assert_eq!(
        entities(&bot.parse("南京市到金陵的plan编号１２３４去la")),
        ["city=南京市", "city=南京", "code=１２３４", "city=la"]
    );
}

#[test]
fn an_entity_that_two_extractors_find_comes_once_with_its_role() {
    let data = "nlu:\n- intent: go\n  examples: |\n    - 从[北京]{\"entity\": \"city\", \"role\": \"from\"}出发\n    - 去[上海]{\"entity\": \"city\", \"role\": \"to\"}\n\
                - lookup: city\n  examples: |\n    - 北京\n";
    let reply = Bot::new("JiebaTokenizer, RegexEntityExtractor, CRFEntityExtractor", data)
        .trained()
        .parse("从北京出发");
    assert_eq!(entities(&reply), ["city.from=北京"]);
    assert!(reply["entities"][0]["confidence_entity"].as_f64().unwrap() > 0.5);
}

#[test]
fn the_context_can_overrule_a_lookup_table() {
    let weather = ["北京", "上海", "广州", "成都"]
        .map(|city| format!("    - [{city}](city)天气怎么样\n    - 查[{city}](city)的天气\n"))
        .concat();
    let songs = ["成都", "晴天", "北京欢迎你", "十年", "上海滩"]
        .map(|song| format!("    - 播放[{song}](song)\n    - 我想听[{song}](song)\n"))
        .concat();
    let data = format!(
        "nlu:\n- intent: weather\n  examples: |\n{weather}- intent: play\n  examples: |\n{songs}\
         - lookup: city\n  examples: |\n    - 北京\n    - 成都\n    - 兰州\n- lookup: colour\n  examples: |\n    - 红色\n    - 晴天\n"
    );
    let bot = Bot::new("", &data).trained();
    assert_eq!(entities(&bot.parse("兰州天气怎么样")), ["city=兰州"]);
    assert_eq!(entities(&bot.parse("播放兰州")), ["song=兰州"]);
    assert_eq!(entities(&bot.parse("播放晴天")), ["song=晴天"]);
    assert!(entities(&bot.parse("红色预警，北京天气怎么样")).contains(&"colour=红色".to_owned()));
}

#[test]
fn keywords_match_in_a_sentence_and_an_entity_sets_an_unsure_intent() {
    let pipeline = "{name: EntityEditIntent, entity: nr, intent: give_name, min_confidence: 0.5}, KeywordIntentClassifier, JiebaPsegExtractor";
    let bot = Bot::new(pipeline, SMALL_DATA).trained();
    assert_eq!(bot.parse("你好呀，我是王小明")["intent"]["name"], "greet");
    assert_eq!(bot.parse("我是王小明")["intent"], json!({ "name": "give_name", "confidence": 1.0 }));
    assert_eq!(bot.parse("随便说说")["intent"], json!({ "name": null, "confidence": 0.0 }));
}

#[test]
fn each_of_gaos_options_changes_the_neural_tagger() {
    let bot = Bot::new("", &format!("{SMALL_DATA}    - [Paris](city)未来10天\n"))
        .with("dict.txt", "天气怎么样")
        .with("vectors.txt", "2 2\n北 1 0\n海 0 1\n");
    let trained = |change: &str| {
        let mut tagger = json!({ "name": "BilstmCRFEntityExtractor", "model_type": "bilstm", "batches_per_epoch": 30, "lr": 0.02, "ensemble": 1 });
        if let Some((option, value)) = change.split_once('=') {
            tagger[option] = value.into();
        }
        bot.write("config.yml", format!("pipeline: [JiebaTokenizer, {tagger}]"));
        assert!(!bot.run("train --fixed-model-name bot").contains("no effect"), "{change}");
        mingbai::archive::Archive::open(&bot.path("models/bot.tar.gz"), u64::MAX).unwrap().manifest.stages[1]
            .files["tagger.onnx"]
            .clone()
    };
    let changes = "model_type=idcnn optimizer=adgrad optimizer=sgd char_dim=24 seg_dim=4 lstm_dim=16 tag_schema=iob lr=0.1 batch_size=2 \
                   batches_per_epoch=5 dropout_keep=0.9 clip=0.01 zeros=false lower=false dictionary_path=dict.txt pretrained_embeddings=vectors.txt";
    let plain = trained("");
    assert_eq!(entities(&bot.parse("查一下上海的天气")), ["city=上海"]);
    assert_eq!(trained(""), plain);
    changes.split(' ').for_each(|change| assert_ne!(trained(change), plain, "{change}"));
}

#[test]
fn diet_can_do_either_of_its_jobs_alone() {
    let reply = |switch: &str| {
        Bot::new(&format!("JiebaTokenizer, {{name: DIETClassifier, {switch}: false}}"), SMALL_DATA)
            .trained()
            .parse("北京天气怎么样")
    };
    let (tagged, classified) = (reply("intent_classification"), reply("entity_recognition"));
    assert_eq!((&tagged["intent"]["name"], entities(&tagged)), (&json!(null), vec!["city=北京".to_owned()]));
    assert_eq!((&classified["intent"]["name"], entities(&classified)), (&json!("weather"), vec![]));
}

#[test]
fn a_tagger_that_was_trained_elsewhere_is_served() {
    let file = |name| format!("{REPOSITORY}/tests/fixtures/imported/{name}");
    let tagger = format!(
        "name: BilstmCRFEntityExtractor, onnx_model: '{}', vocabulary: '{}', tags: '{}'",
        file("tagger.onnx"),
        file("vocabulary.txt"),
        file("tags.txt")
    );
    // This graph scores 京 as outside; only the transitions draw it into the city.
    assert_eq!(
        entities(&Bot::new(&format!("{{{tagger}}}"), SMALL_DATA).trained().parse("😀北京")),
        ["city=北"]
    );
    let bot =
        Bot::new(&format!("{{{tagger}, transitions: '{}'}}", file("transitions.json")), SMALL_DATA).trained();
    assert_eq!(entities(&bot.parse("从北京 到上海")), ["city=北京", "city=上海"]);
}

#[test]
fn chinese_times_resolve_in_the_requests_own_zone() {
    let bot = Bot::new(
        "{name: DucklingHTTPExtractor, dimensions: [time, amount-of-money], url: 'http://localhost:1'}",
        SMALL_DATA,
    )
    .trained();
    let server = Server::start(&bot, "");
    let ask = |time, zone| {
        server.post(
            "/model/parse",
            json!({ "text": "明天下午三点半付三块五，共两份", "reference_time": time, "timezone": zone }),
        )
    };
    let reply = ask(json!("2027-03-10T20:00:00Z"), json!(null)).json;
    assert_eq!(entities(&reply), ["time=2027-03-12T15:30:00.000+08:00", "amount-of-money=3.5"]);
    let expected = json!({
        "entity": "amount-of-money", "start": 8, "end": 11, "value": 3.5, "text": "三块五", "confidence": 1.0,
        "additional_info": { "value": 3.5, "type": "value", "unit": "CNY" }, "extractor": "DucklingHTTPExtractor",
    });
    assert_eq!(reply["entities"][1], expected);
    assert_eq!(
        entities(&ask(json!(1_804_708_800_000_i64), json!("Europe/Paris")).json)[0],
        "time=2027-03-11T15:30:00.000+01:00"
    );
    ask(json!("yesterday"), json!(null)).refuses(400, "reference_time");
    ask(json!(null), json!("Mars/Olympus")).refuses(400, "timezone");
}

#[test]
fn other_languages_ask_a_duckling_server_and_outlive_it() {
    let (url, received) = listen_once(
        json!([{ "start": 3, "end": 6, "dim": "number", "body": "two", "value": { "value": 2, "type": "value" } }]),
    );
    let config = format!(
        "language: en\npipeline: [{{name: DucklingEntityExtractor, url: '{url}', dimensions: [number]}}]"
    );
    let bot = Bot::new("", SMALL_DATA).with("config.yml", config).trained();
    let server = Server::start(&bot, "");
    assert_eq!(entities(&server.parse("in two days")), ["number=2"]);
    let (head, body) = received.recv().unwrap();
    assert_says(
        &(head + &String::from_utf8(body).unwrap()),
        &["POST /parse", "text=in+two+days", "locale=en_US", "dims=%5B%22number%22%5D"],
    );

    assert!(entities(&server.parse("in two days")).is_empty());
    assert_says(
        &String::from_utf8(server.get("/metrics").bytes).unwrap(),
        &["mingbai_failed_calls_total{model=\"default\"} 1"],
    );
}

#[test]
fn a_local_checkpoint_in_half_precision_works() {
    let bot = Bot::new(
        "{name: LanguageModelFeaturizer, model_weights: ./tiny}, LogisticRegressionClassifier",
        SMALL_DATA,
    );
    let config = json!({ "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 16 });
    bot.write("tiny/config.json", config.to_string());
    bot.write("tiny/vocab.txt", "[UNK]\n[CLS]\n[SEP]\n你\n您\n好\n天\n气\n雨\n");
    let tables = ["word", "position", "token_type"]
        .map(|table| (format!("embeddings.{table}_embeddings.weight"), vec![16, 16]));
    let dense = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ];
    let dense = dense.iter().flat_map(|layer| {
        [("weight", vec![16, 16]), ("bias", vec![16])]
            .map(|(part, shape)| (format!("encoder.layer.0.{layer}.{part}"), shape))
    });
    let norms = ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"];
    let norms = norms
        .iter()
        .flat_map(|owner| ["weight", "bias"].map(|part| (format!("{owner}.LayerNorm.{part}"), vec![16])));
    let numbers: Vec<u8> =
        (0..256).flat_map(|at| half::f16::from_f32(((at * at) as f32).sin()).to_le_bytes()).collect();
    let tensors = tables.into_iter().chain(dense).chain(norms).map(|(name, shape)| {
        let bytes = &numbers[..2 * shape.iter().product::<usize>()];
        (name, safetensors::tensor::TensorView::new(safetensors::Dtype::F16, shape, bytes).unwrap())
    });
    bot.write("tiny/model.safetensors", safetensors::serialize(tensors, None).unwrap());
    let bot = bot.trained();
    // Unknown characters look alike to it, so this is the twin of an example; the longer text takes windows.
    assert_eq!(bot.parse("南宁天气怎么样")["intent_ranking"][0]["name"], "weather");
    assert_eq!(bot.parse(&"天气".repeat(40))["intent_ranking"].as_array().unwrap().len(), 2);
}

#[test]
fn a_checkpoint_that_cannot_be_run_is_refused_with_the_reason_and_a_pickle_runs_no_code() {
    let fixture = |file: &str| {
        std::fs::read(format!("{REPOSITORY}/tests/fixtures/encoders/old-pickle/{file}")).unwrap()
    };
    let bot = Bot::new(
        "{name: BertVectorsFeaturizer, model_weights: ./own}, LogisticRegressionClassifier",
        SMALL_DATA,
    )
    .with("own/vocab.txt", fixture("vocab.txt"))
    .with("own/pytorch_model.bin", "cos\nsystem\n(S'touch ran'\ntR.")
    .with("own/config.json", r#"{"model_type": "albert"}"#);
    assert_says(&bot.fail("train"), &["own", "`albert` cannot be run"]);
    bot.write("own/config.json", fixture("config.json"));
    assert_says(&bot.fail("train"), &["pytorch_model.bin"]);
    assert!(!bot.path("ran").exists());
    bot.write("own/pytorch_model.bin", fixture("pytorch_model.bin"));
    assert!(!bot.run("train").contains("takes its place"));
}
