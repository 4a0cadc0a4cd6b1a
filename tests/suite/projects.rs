//! Rasa projects of every generation, and faults in their files.

use crate::common::{Bot, LIGHT, SMALL_DATA, assert_says, entities};

const MARKDOWN: &str = "## intent:greet\n- 你好\n- 您好\n## intent:weather\n- [北京](city)天气\n- [魔都](city:上海)天气\n## lookup:city\ndata/cities.txt\n";

#[test]
fn a_0x_project_trains_from_its_own_json_config() {
    let config = r#"{"language": "zh_core_web_sm", "data": "corpus/nlu.md", "ner_crf": {"max_iterations": "30"},
        "pipeline": ["nlp_mitie", "tokenizer_mitie", "ner_crf", "ner_synonyms", "intent_entity_featurizer_regex", "intent_classifier_mitie", "ner_spacy"]}"#;
    let bot = Bot::empty()
        .with("nlu_config.json", config)
        .with("corpus/nlu.md", MARKDOWN)
        .with("data/cities.txt", "兰州\n");
    let mut train = bot.command("train");
    let output = train.env("MINGBAI_CACHE", bot.path("cache")).output().unwrap();
    assert_says(
        &crate::common::said(&output),
        &["nlu_config.json is used", "nlp_mitie: left out", "replaced by", "4 examples, 2 intents"],
    );
    assert!(!bot.path("cache").exists(), "a sparse config downloads nothing");
    assert_eq!(entities(&bot.parse("魔都天气"))[0], "city=上海");
    assert_eq!(entities(&bot.parse("兰州天气")), ["city=兰州", "GPE=兰州"]);
}

#[test]
fn formats_mix_in_one_folder_beside_stories() {
    let grammar = "%[order]('training': '4', 'testing': '2')\n    ~[要]@[drink]\n~[要]\n    我要\n    来杯\n@[drink]\n    奶茶\n    咖啡\n    果汁\n";
    let bot = Bot::empty()
        .with("config.yml", "language: zh\npipeline: supervised_embeddings\npolicies: [{name: MyOwnPolicy}]")
        .with("data/a.yml", SMALL_DATA)
        .with("data/more/b.md", "## intent:bye\n- 再见\n- 拜拜\n")
        .with(
            "data/c.json",
            r#"{"rasa_nlu_data": {"common_examples": [{"text": "谢谢", "intent": "thanks"}]}}"#,
        )
        .with("data/d.chatito", grammar)
        .with("data/stories.md", "## path\n* greet\n  - utter_greet\n")
        .with("data/rules.yml", "rules:\n- rule: a\n  steps: []\n")
        .with("data/empty.yml", "");
    assert_says(&bot.run("train"), &["13 examples, 5 intents", "c.json:1: `thanks` has one example"]);
    assert_says(&bot.run("data generate --seed 3"), &["Wrote 4 examples", "Wrote 2 examples"]);
}

#[test]
fn how_files_are_saved_and_ordered_and_the_threads_change_no_byte_of_a_model() {
    let pipeline = format!("{LIGHT}, DIETClassifier");
    let clean = Bot::new(&pipeline, SMALL_DATA).trained();
    let (greet, weather) = SMALL_DATA.split_at(SMALL_DATA.find("- intent: weather").unwrap());
    let utf16: Vec<u8> = format!("\u{FEFF}nlu:\n{weather}    - [广州](city)会下雨吗")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let messy = Bot::new(&pipeline, &format!("\u{FEFF}# 注释\n{greet}").replace('\n', " 　\r\n"))
        .with("data/a.yml", utf16);
    messy.run("train --fixed-model-name bot --num-threads 1");
    let bytes = |bot: &Bot| std::fs::read(bot.path("models/bot.tar.gz")).unwrap();
    assert!(bytes(&clean) == bytes(&messy));
}

#[test]
fn a_fault_names_its_file_line_and_cure_and_leaves_the_old_model() {
    let bot = Bot::new(LIGHT, SMALL_DATA).trained();
    let before = std::fs::read(bot.path("models/bot.tar.gz")).unwrap();
    let faults = [
        ("- name: JiebaTokeniser", "did you mean `JiebaTokenizer`"),
        (
            "- name: my.extractors.MatchExtractor",
            "`my.extractors.MatchExtractor` is a Python class; run it with the `mingbai` of the Python wheel (docs/python.md), or try the built-in `RegexEntityExtractor`",
        ),
        ("- name: CRFEntityExtractor", "needs tokens, which no other stage gives; add JiebaTokenizer"),
        ("- {name: JiebaTokenizer, dictionary_path: nowhere}", "`nowhere` does not exist"),
        ("- {name: FallbackClassifier, threshold: 7}", "expected a number from 0 to 1"),
        ("- {name: BertVectorsFeaturizer, model_weights: ./gone}", "`./gone` does not exist"),
    ];
    for (entry, cure) in faults {
        bot.write("config.yml", format!("language: zh\npipeline:\n{entry}\n"));
        assert_says(&bot.fail("train --fixed-model-name bot"), &["error: config.yml:3: ", cure]);
    }
    bot.write("config.yml", "pipeline: [RegexFeaturizer]");
    bot.write("data/z.yml", "nlu:\n- regex: a\n  examples: |\n    - (oops\n");
    assert_says(&bot.fail("train --fixed-model-name bot"), &["z.yml:4: ", "backslash"]);
    bot.write("data/z.yml", b"nlu:\n- intent: \xC4\xE3\xBA\xC3\n");
    assert_says(&bot.fail("train --fixed-model-name bot"), &["z.yml:2: ", "iconv"]);
    assert!(std::fs::read(bot.path("models/bot.tar.gz")).unwrap() == before);
}

#[test]
fn idle_and_unknown_options_are_reported_and_an_early_extractor_waits() {
    let pipeline = "{name: rasa.nlu.tokenizers.jieba_tokenizer.JiebaTokenizer, dictionary_path: None, default_dict: big.txt}, CRFEntityExtractor, \
                    {name: CountVectorsFeaturizer, max_ngrams: 2, OOV_token: oov}, LogisticRegressionClassifier";
    let expected = [
        "`big.txt` is missing",
        "`OOV_token` has no effect",
        "`max_ngrams` is ignored; did you mean `max_ngram`",
        "JiebaTokenizer > CountVectorsFeaturizer > LogisticRegressionClassifier > CRFEntityExtractor",
    ];
    assert_says(&Bot::new(pipeline, SMALL_DATA).run("train"), &expected);
}

#[test]
fn a_project_may_import_bots_name_variables_and_keep_other_files_among_its_data() {
    let config = "language: zh\nimports: [sub]\npipeline:\n- name: JiebaTokenizer\n  dictionary_path: ${WORDS}\n- name: KeywordIntentClassifier\n";
    let bot = Bot::empty()
        .with("config.yml", "policies:\n- name: KerasPolicy\n")
        .with("nlu_config.yml", config)
        .with("words.txt", "魔都\n")
        .with("data/nlu.md", "## intent:bye\n- 再见\n- 拜拜\n")
        .with("data/cities.yml", "- 北京\n- 上海\n")
        .with("data/README.md", b"\xC4\xE3\xBA\xC3")
        .with("sub/data/nlu.md", "## intent:greet\n- 你好\n- 您好\n");
    assert_says(&bot.fail("train"), &["WORDS is not set"]);
    let output = bot.command("train").env("WORDS", "words.txt").output().unwrap();
    let expected = [
        "nlu_config.yml is used",
        "cities.yml:1: not read",
        "README.md:1: not read",
        "4 examples, 2 intents",
    ];
    assert_says(&crate::common::said(&output), &expected);
}

#[test]
fn a_grammars_testing_examples_are_what_is_tested_and_are_kept_in_a_conversion() {
    let grammar =
        "%[a]('training': '3', 'testing': '1')\n    一\n    二\n    三\n    四\n%[b]\n    好\n    行\n";
    let bot = Bot::new(LIGHT, "").with("data/a.chatito", grammar).trained();
    bot.run("test");
    assert_eq!(bot.json("results/summary.json")["examples"], 1);
    assert_says(&bot.run("data convert nlu"), &["6 examples", "converted_data/nlu_converted.yml"]);
}

#[test]
fn a_typo_that_leaves_no_examples_is_blamed_on_its_line() {
    let bot = Bot::new(LIGHT, "nul:\n- intent: greet\n  examples: |\n    - 你好\n");
    for command in ["train", "data validate"] {
        assert_says(
            &bot.fail(command),
            &["nlu.yml:1: there are no training examples", "did you mean `nlu`?"],
        );
    }
}
