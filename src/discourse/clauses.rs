//! Where one thing that a message says ends, and the next begins.

use super::pattern;
use crate::text::{CharClass, Span, Text, is_han};

/// The clauses, less the marks and words that join them. No cut falls where `is_whole` holds.
pub fn split(text: &Text, is_whole: impl Fn(usize) -> bool) -> Vec<Span> {
    let chars = text.chars();
    // Some people, and speech recognisers, put a space after every word.
    let spaces = chars.iter().filter(|&&c| c == ' ').count();
    let parts_words = spaces > 2 && chars.len() < 5 * spaces;
    let is_cut = |at: usize| is_break(chars, at) && !is_whole(at) && !(parts_words && chars[at] == ' ');
    let mut is_joint: Vec<bool> = (0..chars.len()).map(is_cut).collect();
    let mut starts_anew = vec![false; chars.len() + 1];
    // The first group is dropped. Of the others, which are refusals, only the end matters.
    let joints = pattern!(
        "还有(?:多|几|没|什么|啥|哪|吗|.{0,3}吗)|[不答说做选]对了",
        r"|(顺便|顺带|另外|此外|然后|并且|同时|对了|以及|而是|接着|还有|所以|但是|可是|\b(?:and also|and then|by the way|but|also|plus|instead)\b)",
        r"|((?:别|甭|不用|不要|不必|先不|^不)[^\pP\s了]{1,8}了)[^\pP\s吧啊哈呀啦吗呢好行可谢]{2}|(不是[^\pP\s是]{1,8}?)(?:就|我)?是",
        r"|(不[想要][^\pP\s]{2,8}?)(?:我[想要]|[给帮]我)",
    );
    for found in joints.captures_iter(text.lower.as_str()) {
        let span = |group| found.get(group).map(|group| text.lower.span(group.range()));
        if let Some(word) = span(1).filter(|word| !is_whole(word.start)) {
            is_joint[word.range()].fill(true);
        }
        if let Some(refusal) = span(2).or(span(3)).or(span(4)).filter(|refusal| !is_whole(refusal.end - 1)) {
            starts_anew[refusal.end] = true;
        }
    }
    let mut clauses: Vec<Span> = Vec::new();
    let mut is_open = false;
    for (at, c) in chars.iter().enumerate() {
        is_open &= !is_joint[at] && !starts_anew[at];
        match clauses.last_mut().filter(|_| is_open) {
            _ if is_joint[at] || c.is_whitespace() => {}
            Some(clause) => clause.end = at + 1,
            None => {
                clauses.push(Span::new(at, at + 1));
                is_open = true;
            }
        }
    }
    clauses.retain(|clause| chars[clause.range()].iter().any(|c| c.is_alphanumeric()));
    clauses
}

fn is_break(chars: &[char], at: usize) -> bool {
    let (before, after) = (at.checked_sub(1).map(|at| chars[at]), chars.get(at + 1).copied());
    let is_between = |belongs: fn(char) -> bool| before.is_some_and(belongs) && after.is_some_and(belongs);
    match chars[at] {
        '。' | '!' | '?' | ';' | '…' | '\n' => true,
        ',' | ':' => !is_between(|c| c.is_ascii_digit()),
        '.' | '~' => !is_between(|c| CharClass::of(c).forms_words()),
        ' ' => is_between(is_han),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Folding;

    #[test]
    fn marks_and_joining_words_cut_and_numbers_stay_whole() {
        let cases = [
            ("我要退货，顺便把发票开了！", "我要退货|把发票开了"),
            ("转1,200.5元 8:30提醒我", "转1,200.5元 8:30提醒我"),
            ("卡里还有多少钱还有年费怎么收", "卡里还有多少钱|年费怎么收"),
            ("不是退货是查物流", "不是退货|是查物流"),
            ("我不想听新闻我想听音乐", "我不想听新闻|我想听音乐"),
            ("别导了放会儿广播", "别导了|放会儿广播"),
            ("Don't cancel it. Also, pay my bill", "Don't cancel it|pay my bill"),
            ("查余额 查流水", "查余额|查流水"),
            ("看一下 九月 消费 多少钱", "看一下 九月 消费 多少钱"),
            ("。。😀", ""),
        ];
        for (typed, expected) in cases {
            let clauses = split(&Text::new(typed, Folding::Width), |_| false);
            assert_eq!(itertools::join(clauses.iter().map(|clause| clause.of(typed)), "|"), expected);
        }
    }
}
