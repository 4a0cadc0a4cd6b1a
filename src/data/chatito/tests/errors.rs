use itertools::Itertools;

use super::generate;
use crate::source::Source;

#[track_caller]
fn assert_refused(grammar: &str, line: usize, cause: &str) {
    let source = Source::inline("test.chatito", grammar);
    let message = generate(&source, 0).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    assert!(message.contains(&source.origin().at(line).to_string()), "{message}");
}

#[test]
fn malformed_lines() {
    assert_refused("\n  x", 2, "belongs to no definition");
    assert_refused("%[a]\nx", 2, "indent the line");
    assert_refused("%[a]\n  x\n    y", 3, "indented differently");
    assert_refused("%[a]\n  x\n~[b]", 3, "has no sentences");
    assert_refused("%[a]\n  ~[b", 2, "never closed");
    assert_refused("%[a]\n  @[b#]", 2, "lacks a name");
    assert_refused("%[a?]\n  x", 1, "contains `?`");
}

#[test]
fn bad_arguments() {
    assert_refused("%[a](training: 1)\n  x", 1, "cannot read the arguments");
    assert_refused("%[a]('training': '0')\n  x", 1, "at least 1");
    assert_refused("%[a]('training': '1', 'testing': 'many')\n  x", 1, "at least 1");
    assert_refused("%[a]('distribution': 'odd')\n  x", 1, "no distribution");
}

#[test]
fn bad_probabilities() {
    assert_refused("%[a]\n  *[0] x", 2, "out of range");
    assert_refused("%[a]\n  *[-1] x", 2, "out of range");
    assert_refused("%[a]\n  *[101%] x", 2, "out of range");
    assert_refused("%[a]\n  *[5]", 2, "has no sentence");
    assert_refused("%[a]\n  *[60%] x\n  *[50%] y", 3, "more than 100");
    assert_refused("%[a]\n  *[60%] x\n  *[2] y", 3, "mixes");
}

#[test]
fn bad_references() {
    assert_refused("%[a]\n  @[b#c]\n@[b]\n  x", 2, "`@[b#c]` is not defined");
    assert_refused("~[a]\n  x\n~[a]\n  y", 3, "already defined");
    assert_refused("~[a]\n  ~[b]\n~[b]\n  ~[a?]", 4, "~[a] -> ~[b] -> ~[a]");
    assert_refused("@[a]\n  @[b]\n@[b]\n  x", 2, "another slot");
    assert_refused("@[a]\n  ~[c]\n~[c]\n  @[b]\n@[b]\n  x", 2, "another slot");
}

#[test]
fn bad_imports() {
    assert_refused("\nimport ./notes.txt", 2, "name a `.chatito` file");
    assert_refused("\nimport ./absent.chatito", 2, "cannot import");
}

#[test]
fn depth_is_bounded_in_either_order_of_definition() {
    let link = |level: usize| format!("~[{level}]\n  ~[{}]", level + 1);
    assert_refused(&(0..10_000).map(link).join("\n"), 130, "nest more than 64");
    assert_refused(&(0..10_000).rev().map(link).join("\n"), 130, "nest more than 64");
}

#[test]
fn exponential_growth_is_bounded() {
    let doubling = |level: usize| format!("~[{}]\n  ~[{level}]~[{level}]", level + 1);
    // The thirteenth doubling of one character is the first to pass the limit.
    assert_refused(&(0..50).map(doubling).join("\n"), 26, "8192 characters");
}
