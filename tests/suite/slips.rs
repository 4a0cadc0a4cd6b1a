//! Files as people write them: each gives the right result, or a note with its place.

use crate::common::{Bot, SMALL_DATA, assert_says, entities};

#[test]
fn marks_in_other_brackets_or_with_quotes_are_annotations() {
    let data =
        "## intent:go\n- 去【上海】(city)\n- 去【天津】（city）\n- 去[南京](\"city\")\n- 【通知】（重要）\n";
    let bot = Bot::empty().with("data/nlu.md", data);
    assert_says(
        &bot.run("data convert --out out.md"),
        &["nlu.md:5: the brackets around `通知` are read as text"],
    );
    assert_says(
        &std::fs::read_to_string(bot.path("out.md")).unwrap(),
        &["去[上海](city)", "去[天津](city)", "去[南京](city)", "【通知】（重要）"],
    );
}

#[test]
fn offsets_that_may_count_utf_16_units_are_mended_or_noted() {
    let example = |value| {
        format!(
            r#"{{"text": "😀😀去魔都吧好吗", "entities": [{{"start": 5, "end": 7, "value": "{value}", "entity": "city"}}]}}"#
        )
    };
    let data = format!(
        "{{\"rasa_nlu_data\": {{\"common_examples\": [{},\n{}]}}}}",
        example("魔都"),
        example("上海")
    );
    let bot = Bot::empty().with("data/nlu.json", data);
    assert_says(
        &bot.run("data convert --out out.md"),
        &["nlu.json:2: offsets count characters", "mean `魔都`, write 3 and 5"],
    );
    assert_says(&std::fs::read_to_string(bot.path("out.md")).unwrap(), &["去[魔都](city)"]);
}

#[test]
fn lookup_files_and_dictionaries_work_as_lists_and_spreadsheets_leave_them() {
    let pipeline =
        "RegexEntityExtractor, {name: JiebaPsegExtractor, part_of_speech: nz, dictionary_path: words.csv}";
    let bot = Bot::new(
        pipeline,
        &format!(
            "{SMALL_DATA}- lookup: city\n  examples: |\n    - a.txt\n    b.txt\n    c.txt\n    - gone.txt\n"
        ),
    )
    .with("a.txt", "- 西安\n")
    .with("b.txt", "厦门,\n\"天津\",\n")
    .with("c.txt", "杭州,浙江\n")
    .with("words.csv", "星云奶盖茶,100,nz\n");
    assert_says(&bot.run("train"), &["c.txt:1: each line is read as one entry", "no file `gone.txt`"]);
    assert_eq!(
        entities(&bot.parse("西安厦门天津的星云奶盖茶")),
        ["city=西安", "city=厦门", "city=天津", "nz=星云奶盖茶"]
    );
}

#[test]
fn a_control_character_is_to_be_deleted() {
    assert_says(
        &Bot::new("", &SMALL_DATA.replace("您", "\u{8d}")).fail("data validate"),
        &["nlu.yml:5", "U+008D", "delete it"],
    );
}

#[test]
fn a_synonym_stays_with_the_types_that_name_such_things() {
    let data = "## intent:a\n- 买[苹果](brand:Apple)手机\n- 买[小米](brand:Xiaomi)手机\n- 来两斤[苹果](food)\n- 从[魔都](from:上海)走\n- 从[北京](from)走\n- 到[北京](to)\n\
                ## regex:brand\n- (?<=买)..\n## regex:food\n- (?<=斤)..\n## regex:to\n- (?<=到)..\n";
    let bot = Bot::new("RegexEntityExtractor, EntitySynonymMapper", "").with("data/nlu.md", data).trained();
    assert_eq!(
        entities(&bot.parse("买苹果两斤苹果一斤小米到魔都")),
        ["brand=Apple", "food=苹果", "food=小米", "to=上海"]
    );
}

#[test]
fn a_users_regex_is_kept_beside_a_built_in_number() {
    let pipeline = "{name: RegexEntityExtractor, defer_to_taggers: true}, {name: DucklingEntityExtractor, dimensions: number}";
    let bot = Bot::new(pipeline, &format!("{SMALL_DATA}- regex: code\n  examples: |\n    - \\d{{4}}\n"))
        .with("domain.yml", "entities: [code]");
    assert_eq!(entities(&bot.trained().parse("验证码1234")), ["number=1234", "code=1234"]);
}

#[test]
fn thousands_of_keys_may_have_one_example_each() {
    let keys = (0..3500).map(|key| format!("## intent:faq/k{key}\n- 问题{key}\n")).collect::<String>();
    let bot = Bot::new("ResponseSelector", "")
        .with("data/nlu.md", keys + "## intent:faq/k999\n- 再问一次\n")
        .trained();
    assert_eq!(
        bot.parse("问题77")["response_selector"]["default"]["response"]["intent_response_key"],
        "faq/k77"
    );
}

#[test]
fn our_tokenizer_stands_in_for_a_python_one() {
    let bot = Bot::new("my.tokenizers.LacTokenizer, CRFEntityExtractor", SMALL_DATA);
    assert_says(&bot.run("train"), &["LacTokenizer: replaced by our tokenizer"]);
    assert_eq!(entities(&bot.parse("北京天气怎么样")), ["city=北京"]);
}
