use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::error::Result;
use crate::source::Source;
use crate::text::{Folding, Span};

fn read(name: &str, text: &str) -> Result<Reader> {
    let mut reader = Reader { extras: Extras { relations: true, events: true }, ..Reader::default() };
    reader.read(&Source::inline(name, text)).map(|()| reader)
}

/// Each example as its intent and its text, annotated in one fixed way.
fn examples(reader: &Reader) -> Vec<String> {
    let line = |example: &Example| {
        format!("{} {}", example.intent.as_deref().unwrap_or("-"), inline::render(example))
    };
    reader.data.examples.iter().map(line).collect()
}

fn noted_lines(reader: &Reader) -> Vec<usize> {
    reader.notes.iter().filter_map(|note| note.origin.line).collect()
}

#[test]
fn yaml_has_every_form_of_annotation_and_labels_that_look_like_values() {
    let reader = read(
        "nlu.yml",
        r#"nlu:
- intent: no
  examples: |

    - 😀[北京](city)到[魔都](city:上海)
    # a comment
    - [大杯]{"entity": "size", "group": 1}[茶][{"entity": "drink"}, {"entity": "item", "role": "a"}]
    - [北京]（city）[没有标签]
    no dash
    -
- intent: 1.0
  metadata: {a: 1}
  examples:
  - text: |
      你好
    metadata: {b: 2}
"#,
    )
    .unwrap();
    let expected = [
        r#"no 😀[北京](city)到[魔都]{"entity":"city","value":"上海"}"#,
        r#"no [大杯]{"entity":"size","group":"1"}[茶][{"entity":"drink"},{"entity":"item","role":"a"}]"#,
        "no [北京](city)[没有标签]",
        "1.0 你好",
    ];
    assert_eq!(examples(&reader), expected);
    assert_eq!(reader.data.examples[0].entities[0].span, Span::new(1, 3));
    assert_eq!(reader.data.examples[3].metadata, Some(json!({"intent": {"a": 1}, "example": {"b": 2}})));
    assert_eq!(noted_lines(&reader), [8, 9, 10]);
}

#[test]
fn markdown_has_comments_synonyms_and_responses() {
    let reader = read("nlu.md", "## intent:问候+天气 <!-- a\nb -->\n* 你好\n+ [今天](date)\n\n## synonym:上海\n- 魔都\n## intnet:x\n- lost\n").unwrap();
    assert_eq!(examples(&reader), ["问候+天气 你好", "问候+天气 [今天](date)"]);
    assert_eq!((&*reader.data.synonyms[0].value, &*reader.data.synonyms[0].variant), ("上海", "魔都"));
    assert_eq!(noted_lines(&reader), [8]);
    assert!(reader.notes[0].message.contains("did you mean `intent`"));

    let responses = read("responses.md", "## hours\n* faq/hours\n  - 九点\n").unwrap().data.responses;
    assert_eq!(responses["utter_faq/hours"], [json!({"text": "九点"})]);
    let stories = read("stories.md", "## a story\n* greet\n  - utter_greet\n").unwrap();
    assert!(stories.data.responses.is_empty() && stories.notes.is_empty());
}

#[test]
fn json_offsets_that_miss_their_value_are_mended_or_reported() {
    let example = |start, end, value| json!({"text": " 查北京话费", "intent": "a", "entities": [{"start": start, "end": end, "value": value, "entity": "e"}]});
    let all = [example(2, 4, "北京"), example(1, 3, "北京"), example(4, 6, "消费"), example(9, 11, "上海")];
    let reader = read(
        "nlu.json",
        &format!("{{\"rasa_nlu_data\": {{\"common_examples\": [\n{}]}}}}", all.iter().join(",\n")),
    )
    .unwrap();
    assert_eq!(
        examples(&reader),
        [
            "a 查[北京](e)话费",
            "a 查[北京](e)话费",
            r#"a 查北京[话费]{"entity":"e","value":"消费"}"#,
            "a 查北京话费"
        ]
    );
    assert_eq!(noted_lines(&reader), [3, 5]);
}

#[test]
fn a_json_synonym_stays_where_it_is_though_its_value_stands_further_on() {
    let entity = json!({"start": 1.0, "end": "2", "value": "2", "entity": "n"});
    let example = json!({"text": "订两个人12号", "intent": "a", "entities": [entity], "entites": []});
    let reader =
        read("a.json", &json!({"rasa_nlu_data": {"common_examples": [example]}}).to_string()).unwrap();
    assert_eq!(examples(&reader), [r#"a 订[两]{"entity":"n","value":"2"}个人12号"#]);
    assert!(
        reader.notes[0].message.contains("did you mean `entities`")
            && reader.notes[1].message.contains("synonym")
    );
}

#[test]
fn a_slip_in_markdown_costs_its_own_line_and_no_more() {
    let text = "## intent:a\n- 一\n---\n# intent:b\n- 二\n- [x](e\n- [x]{“entity”: 1}\n## intents:c\n- 三\n## intent d\n- 四";
    let reader = read("a.md", text).unwrap();
    assert_eq!(examples(&reader), ["a 一", "b 二", "c 三"]);
    assert_eq!(noted_lines(&reader), [6, 7, 10]);
}

#[test]
fn an_error_names_its_line_and_its_cure() {
    let cases = [
        ("a.yml", "nlu:\n- intent: a\n  example: |\n    - x", "a.yml:3: ", "did you mean `examples`"),
        ("a.yml", "nlu:\n- intent: a\n  examples: >\n    - x\n    - y", "a.yml:2: ", "examples: |"),
        ("a.yml", "nlu:\n- intent: a\n examples: x", "a.yml:3: ", "indentation"),
        (
            "a.json",
            "{\"rasa_nlu_data\": {\n\"common_examples\": [\n{\"text\": 1}]}}",
            "a.json:3: ",
            "correct",
        ),
        ("a.json", "{\"rasa_nlu_data\":\n{]", "a.json:2: ", "commas"),
    ];
    for (name, text, place, cure) in cases {
        let message = read(name, text).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains(cure), "{message}");
    }
}

#[test]
fn settling_reports_repeats_contradictions_and_thin_intents() {
    let mut data = read("a.md", "## intent:b\n- 好\n- 好\n- 行\n## intent:a\n- 好\n").unwrap().data;
    let notes = data.settle(Folding::Width).iter().map(ToString::to_string).sorted().collect_vec();
    let expected = [
        "a.md:2: `好` is `b` here but `a` at a.md:6; keep one",
        "a.md:3: this repeats the example at a.md:2, and counts once",
        "a.md:6: `a` has one example; add a few more",
    ];
    assert_eq!(notes, expected);
    assert_eq!(data.examples.len(), 3);
}

#[test]
fn relation_lines_take_tabs_or_spaces() {
    let reader = read(
        "r.txt",
        "李四\t张三\t父母\t张三说 李四是张三的儿子\n李四 王五  NA 王五和李四\n李四 赵六 夫妻 没有他们\n",
    )
    .unwrap();
    let found = reader
        .data
        .relations
        .iter()
        .map(|example| (&*example.relation, example.ends[0].0.start, example.ends[1].0.start));
    assert_eq!(found.collect_vec(), [("父母", 4, 7), ("unknown", 3, 0)]);
    assert_eq!(noted_lines(&reader), [3]);
}

#[test]
fn a_word_list_argument_is_the_occurrence_nearest_its_trigger() {
    let list = json!([{"sentence_words": "工厂 旁 的 另一家 工厂 起火", "triggers": [{"event": "火灾", "event_trigger": "起火", "event_arguments": "工厂"}]}]);
    let data = read("e.json", &format!("{list:#}")).unwrap().data;
    assert_eq!(data.events[0].text, "工厂旁的另一家工厂起火");
    let expected = EventAnnotation {
        trigger: Annotation::new(Span::new(9, 11), "火灾"),
        arguments: vec![Annotation::new(Span::new(7, 9), "argument")],
    };
    assert_eq!(data.events[0].events, [expected]);
}

#[test]
fn a_format_that_would_lose_something_is_refused() {
    let data =
        read("a.json", r#"{"rasa_nlu_data": {"common_examples": [{"text": "[a](b)", "intent": "link"}]}}"#)
            .unwrap()
            .data;
    assert!(data.render(Format::Yaml).unwrap_err().to_string().starts_with("a.json:1: "));
    assert!(data.render(Format::Json).is_ok());
}

prop_compose! {
    fn an_example()(
        intent in "no|1\\.0|问候|a\\+b|faq/退款|#x|a: b|null",
        pieces in prop::collection::vec(("[a北😀:#\"'(){}\\\\&*-]{1,3}( [好b])?", prop::option::of(("city|城市|a:b", prop::option::of("值|1"), prop::option::of("from|2")))), 1..4),
    ) -> Example {
        let (mut text, mut entities) = (String::new(), Vec::new());
        for (piece, label) in pieces {
            let span = Span::new(text.chars().count(), text.chars().count() + piece.chars().count());
            entities.extend(label.map(|(entity, value, role)| Annotation { value, role, ..Annotation::new(span, &entity) }));
            text += &piece;
        }
        Example { text, intent: Some(intent), entities, metadata: None, origin: Origin::default() }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn writing_then_reading_changes_nothing(examples in prop::collection::vec(an_example(), 1..5), item in "[a北#:\\[\\\\d+]{1,5}") {
        let origin = Origin::default();
        let data = TrainingData {
            examples,
            synonyms: vec![Synonym { value: "1.0".into(), variant: item.clone(), origin: origin.clone() }],
            regexes: vec![NamedRegex { name: "编号".into(), pattern: item.clone(), origin }],
            lookups: [("yes".to_owned(), vec![item])].into(),
            ..TrainingData::default()
        };
        for format in [Format::Yaml, Format::Json, Format::Markdown] {
            let back = read(&format!("a.{}", format.extension()), &data.render(format).unwrap()).unwrap().data;
            prop_assert_eq!(back.examples.iter().map(Example::identity).collect_vec(), data.examples.iter().map(Example::identity).collect_vec());
            prop_assert_eq!((&back.synonyms[0].variant, &back.regexes[0].pattern), (&data.synonyms[0].variant, &data.regexes[0].pattern));
            prop_assert_eq!(&back.lookups, &data.lookups);
        }
    }

    #[test]
    fn every_reader_survives_any_text(
        start in prop::sample::select(&["", "nlu:\n- intent: a\n  examples: |\n    - ", "## intent:a\n- ", "{\"rasa_nlu_data\":{\"common_examples\":[", "{\"events\":["]),
        rest in r#"(\[|\]|\(|\)|\{|\}|（|"|:|,|\n|\n    - |\t| |　|-|#|&a|\*a|北|😀|\x00|"entity"|"text"|"start"|9|\PC){0,24}"#,
    ) {
        for name in ["a.yml", "a.md", "a.json", "a.jsonl", "a.txt", "a"] {
            if let Ok(mut reader) = read(name, &format!("{start}{rest}")) {
                reader.data.settle(Folding::WidthAndTraditional);
                for (example, annotation) in reader.data.annotations() {
                    prop_assert!(annotation.span.start < annotation.span.end && annotation.span.end <= example.text.chars().count());
                }
            }
        }
    }
}
