use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::lexical::patterns::PatternOptions;

fn search(pattern: &str, text: &str) -> Option<String> {
    let options = PatternOptions { case_sensitive: true, ..PatternOptions::default() };
    let regex = options
        .compile(&translate(pattern, Folding::WidthAndTraditional))
        .unwrap_or_else(|error| panic!("{pattern}: {error}"));
    regex.find(text).unwrap().map(|found| found.as_str().to_owned())
}

#[test]
fn patterns_match_what_their_authors_meant() {
    let cases = [
        (r"\b\d{3}\b", "电话110吧", "110"),
        (r"（\d+）號", "(12)号", "(12)号"),
        (r"号[a-z]", "號ｂ", "號ｂ"),
        (r"[\uff10-\uff19]+", "a12", "12"),
        (r"[\u3000-\u9fa5]+", "abc汉字", "汉字"),
        (r"[\u0391-\uFFE5]+", "a,1汉，字", "汉，字"),
        (r"[\uff00-\uffef]", "a,好，", "，"),
        (r"[^\x00-\x7f]+", "ab汉字", "汉字"),
        (r"[一-龥]+", "a龙龟", "龙龟"),
        (r"[][&]+", "a[&]", "[&]"),
        (r"\<(?P<标签>\w)\>(?P=标签)\Z", "<b>b", "<b>b"),
        (r"(?<=第)[，－]", "第-", "-"),
        (r"(?a)\w+", "订单ab_1号", "ab_1"),
        (r"\w{1,300}", "，订单1", "订单1"),
        ("(?x) \\d + (?#a) 元 # money", "35元", "35元"),
        (r"\p{Han}+", "a汉", "汉"),
    ];
    for (pattern, text, expected) in cases {
        assert_eq!(search(pattern, text).as_deref(), Some(expected), "{pattern}");
    }
}

/// Neither the patterns nor the texts have two forms of one character, where we mean to differ.
#[test]
fn generated_patterns_match_as_in_python() {
    let atoms = r"a b 1 汉 字 , - _ . \. \d \D \w \W \s \x61 \u6c49 [ab] [^a] [a-c1] [\d-] [\u4e00-\u9fa5] [\u0391-\uFFE5] [^\u3001-\u9fa5] [\uff00-\uffef] []a] [\w,] [^\W\d] & ~ }";
    let atom = prop::sample::select(atoms.split(' ').collect_vec()).prop_map(str::to_owned);
    let repeated = (atom, prop::sample::select(&["", "", "+", "*", "?", "+?", "{2}", "{,2}", "{1,}"][..]))
        .prop_map(|(atom, count)| atom + count);
    let body = repeated.prop_recursive(3, 12, 2, |inner| {
        let forms =
            &["AB", "AB", "(A|B)", "(?:A)B", "(?a:A)B", "A(?=B)", "A(?!B)", "(?i:A)B", "(?:^A|B$)"][..];
        (inner.clone(), inner, prop::sample::select(forms))
            .prop_map(|(a, b, form)| form.replace('A', &a).replace('B', &b))
    });
    let case = (prop::sample::select(&["", "(?a)"][..]), body, "[ab1汉字é,_ .&}-]{1,8}")
        .prop_map(|(flags, body, text)| (flags.to_owned() + &body, text));
    let mut runner = TestRunner::new(crate::seeded_cases());
    let cases = (0..600).map(|_| case.new_tree(&mut runner).unwrap().current()).collect_vec();

    let script = "import json, re, sys; print(json.dumps([m and m[0] for m in (re.search(*c) for c in json.load(sys.stdin.buffer))]))";
    let mut python = Command::new("python3")
        .args(["-c", script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    python.stdin.take().unwrap().write_all(&serde_json::to_vec(&cases).unwrap()).unwrap();
    let theirs: Vec<Option<String>> =
        serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap();
    for ((pattern, text), theirs) in cases.iter().zip_eq(theirs) {
        assert_eq!(search(pattern, text), theirs, "{pattern} on {text:?}");
    }
}
