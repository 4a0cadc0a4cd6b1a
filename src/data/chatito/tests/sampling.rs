use itertools::Itertools;

use super::{described, expand, seeded};

const DIGIT: &str = "\n~[d]\n  0\n  1\n  2\n  3\n  4\n  5\n  6\n  7\n  8\n  9\n";

/// An intent with `10^digits` combinations.
fn numbers(arguments: &str, digits: usize) -> String {
    format!("%[number]({arguments})\n  {}{DIGIT}", "~[d]".repeat(digits))
}

/// Checks how often the single example drawn is `one`.
#[track_caller]
fn assert_share(distribution: &str, sentences: &str, percent: usize) {
    let grammar = format!("%[a]('training': '1', 'distribution': '{distribution}')\n  {sentences}{DIGIT}");
    let hits = (0..2_000).filter(|&seed| seeded(&grammar, seed).training[0].text == "one").count();
    assert!(hits.abs_diff(percent * 20) < 90, "{hits} of 2000");
}

#[test]
fn distributions_and_probabilities_set_the_odds() {
    assert_share("regular", "one\n  ~[d]", 9);
    assert_share("even", "one\n  ~[d]", 50);
    assert_share("regular", "*[10] one\n  ~[d]", 50);
    assert_share("even", "*[3] one\n  ~[d]", 75);
    assert_share("regular", "*[20%] one\n  ~[d]", 20);
    assert_share("even", "one\n  *[20%] two\n  ~[d]", 40);
    assert_share("regular", "*[90%] one\n  two", 90);
    assert_share("regular", "one ~[d?]", 9);
}

#[test]
fn a_huge_grammar_gives_unique_and_disjoint_examples() {
    let generated = expand(&numbers("'training': '300', 'testing': '100'", 400));
    assert_eq!((generated.training.len(), generated.testing.len()), (300, 100));
    assert!(generated.training.iter().chain(&generated.testing).map(|it| &it.text).all_unique());
}

#[test]
fn without_a_count_ten_thousand_is_the_most() {
    let whole = expand(&numbers("", 4));
    assert_eq!((whole.training.len(), whole.notes.len()), (10_000, 0));
    let sampled = expand(&numbers("", 12));
    assert_eq!((sampled.training.len(), sampled.notes.len()), (10_000, 1));
}

#[test]
fn a_shortage_is_shared_in_proportion() {
    let generated = expand(&numbers("'training': '800', 'testing': '200'", 2));
    assert_eq!((generated.training.len(), generated.testing.len()), (80, 20));
    assert_eq!(generated.notes.len(), 1);
}

#[test]
fn an_excessive_count_is_lowered() {
    let generated = expand(&numbers("'training': '99999999999999999999999'", 1));
    assert_eq!((generated.training.len(), generated.notes.len()), (10, 2));
}

#[test]
fn few_texts_behind_many_combinations_are_all_found() {
    let grammar = format!("%[laugh]('training': '100')\n  {}", "~[哈?]".repeat(40));
    assert_eq!(expand(&grammar).training.len(), 40);
}

#[test]
fn unlikely_sentences_fill_in_when_likely_ones_run_out() {
    for digits in [2, 9] {
        let rest = "~[d]".repeat(digits);
        let generated = expand(&format!("%[a]('training': '30')\n  *[100%] one\n  {rest}{DIGIT}"));
        assert_eq!(generated.training.len(), 30);
        assert_eq!(generated.training[0].text, "one");
    }
}

#[test]
fn a_sample_depends_on_its_own_intent_and_the_seed_alone() {
    let alone = numbers("'training': '20'", 9);
    let in_company = format!("%[other]('training': '5')\n  ~[d]~[d]\n{alone}");
    let expected = described(&seeded(&alone, 7).training);
    assert_eq!(described(&seeded(&in_company, 7).training[5..]), expected);
    assert_ne!(described(&seeded(&alone, 8).training), expected);
}
