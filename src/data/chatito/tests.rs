mod errors;
mod reference;
mod sampling;

use std::fs;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Generated, generate};
use crate::data::{Annotation, Example};
use crate::source::Source;

fn seeded(grammar: &str, seed: u64) -> Generated {
    generate(&Source::inline("test.chatito", grammar), seed).unwrap()
}

fn expand(grammar: &str) -> Generated {
    seeded(grammar, 0)
}

/// Expands the first of `files`, with the others on disk beside it.
fn expand_files(files: &[(&str, &str)]) -> Generated {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    generate(&Source::read(&folder.path().join(files[0].0)).unwrap(), 0).unwrap()
}

/// Each example as `text | start..end entity=value | ...`.
fn described(examples: &[Example]) -> Vec<String> {
    examples.iter().map(describe).collect()
}

fn describe(example: &Example) -> String {
    let mut fields = vec![example.text.clone()];
    for annotation in &example.entities {
        let span = &annotation.span;
        let label = std::iter::once(&annotation.entity).chain(&annotation.value).join("=");
        fields.push(format!("{}..{} {label}", span.start, span.end));
    }
    fields.join(" | ")
}

fn synonyms(generated: &Generated) -> Vec<String> {
    generated.synonyms.iter().map(|it| format!("{}={}", it.variant, it.value)).collect()
}

#[test]
fn layout_is_a_matter_of_taste() {
    for indent in ["\t", "  ", "    ", "\u{3000}"] {
        let grammar = format!("%[a] (\"training\": '2', ) \r\n\r\n{indent}x  y \r\n// aside\n \n{indent}z");
        let generated = expand(&grammar);
        assert_eq!(described(&generated.training), ["x y", "z"]);
        assert!(generated.notes.is_empty());
    }
}

#[test]
fn slot_arguments_shape_the_annotation() {
    let generated = expand(
        r"%[fly]
  😀 @[from]
@[from]('entity': 'city', 'role': 'it\'s', 'group': '\u4e00\ud83d\ude00', 'synonym': 'true')
  *[2] ~[Paris]
~[Paris]
  Lutetia",
    );
    assert_eq!(described(&generated.training), ["😀 Lutetia | 2..9 city=Paris"]);
    let annotation = &generated.training[0].entities[0];
    assert_eq!(annotation.role.as_deref(), Some("it's"));
    assert_eq!(annotation.group.as_deref(), Some("一😀"));
}

#[test]
fn empty_sentences_and_empty_slots_are_dropped() {
    let generated = expand("%[a]\n  ~[x?] @[s]\n@[s]\n  ~[y?]");
    assert_eq!(described(&generated.training), ["x", "y | 0..1 s", "x y | 2..3 s"]);
}

#[test]
fn files_may_share_an_import_or_import_each_other() {
    let generated = expand_files(&[
        ("a.chatito", "import ./b.chatito\nimport c.chatito\n%[a]\n  ~[b]\n~[a]\n  1"),
        ("b.chatito", "import ./a.chatito\nimport ./c.chatito\n~[b]\n  ~[a]~[c]"),
        ("c.chatito", "import ./c.chatito\n~[c]\n  2"),
    ]);
    assert_eq!(described(&generated.training), ["12"]);
}

#[test]
fn likely_slips_earn_a_note() {
    for grammar in ["%[a]('trainig': '1')\n  x", "%[a]('testing': '1')\n  x", "%[a]\n  // not a comment"] {
        let generated = expand(grammar);
        assert_eq!((generated.training.len(), generated.notes.len()), (1, 1), "{grammar}");
    }
}

const SCRAPS: &str = r#"(%\[|@\[|~\[|\*\[|[\]?#%():,'"\\ \n\ta1好]|import |\n  |\PC){0,60}"#;
const NEAR_GRAMMARS: &str = concat!(
    r"%\[i\](\n (~\[[ab]\??\]|@\[s\??\]|[x好 ]){1,4}){1,2}",
    r"\n@\[s\](\n (\*\[[0-9]%?\])?(~\[[bc]\??\]|[y好 ]){1,3}){1,2}",
    r"\n~\[a\](\n (~\[[abc]\??\]|@\[s\]|[z好 ]){1,2}){1,2}",
);

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn arbitrary_text_never_panics(text in SCRAPS) {
        let _ = generate(&Source::inline("test.chatito", &text), 0);
    }

    #[test]
    fn examples_are_tidy_and_spans_fit(text in NEAR_GRAMMARS) {
        let generated = generate(&Source::inline("test.chatito", &text), 0).unwrap_or_default();
        for example in &generated.training {
            prop_assert_eq!(&example.text.split_whitespace().join(" "), &example.text);
            for Annotation { span, .. } in &example.entities {
                prop_assert!(span.start < span.end && span.end <= example.text.chars().count());
            }
        }
    }
}
