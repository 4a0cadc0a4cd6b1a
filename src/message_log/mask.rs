//! Finds phone, identity-card and bank-card numbers, and mail addresses.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::{Span, View};

/// No phone or card has a shorter number, but for a local phone.
const LEAST_DIGITS: usize = 10;
const LEAST_LOCAL_DIGITS: usize = 7;
/// Speech recognition spells numbers out.
const SPELLED_DIGITS: &str = "〇零幺一二三四五六七八九";
const PHONE_WORDS: [&str; 12] =
    ["电话", "座机", "号码", "手机", "联系", "回电", "打", "拨", "tel", "phone", "call", "number"];

static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?:19|20)[0-9]{2}[-./][01]?[0-9][-./][0-3]?[0-9](?-u:\b)";
    let mail = r"(?:[a-z0-9._%+-]+|\p{Han}{1,4}) ?@ ?[a-z0-9-]+(?:[.。][a-z0-9-]+)+";
    let digit = format!("[0-9{SPELLED_DIGITS}]");
    Regex::new(&format!(r"{mail}|{date}|{digit}(?:[-‐-―.,、/_·()\s]{{0,3}}{digit}){{6,}}x?"))
        .expect("a valid pattern")
});

/// `lower` is a text in its folded, lower-case view.
pub fn private_spans(lower: &View) -> Vec<Span> {
    let text = lower.as_str();
    let is_private = |found: &regex::Match| {
        let digits =
            found.as_str().chars().filter(|&c| c.is_ascii_digit() || SPELLED_DIGITS.contains(c)).count();
        let is_local = || {
            let groups = Vec::from_iter(found.as_str().split(['-', ' ', '.', '/']).map(str::len));
            let is_date = matches!(groups[..], [4, 1 | 2, 1 | 2]);
            matches!(groups[..], [3 | 4, 4]) || !is_date && PHONE_WORDS.iter().any(|word| text.contains(word))
        };
        found.as_str().contains('@') || digits >= LEAST_DIGITS || digits >= LEAST_LOCAL_DIGITS && is_local()
    };
    CANDIDATE.find_iter(text).filter(is_private).map(|found| lower.span(found.range())).collect()
}

/// With an asterisk for each character of `spans`, which are in order, so that offsets still hold. An `@` stays.
pub fn masked(text: &str, spans: &[Span]) -> String {
    let mut spans = spans.iter().peekable();
    let mask = |(at, c)| {
        spans.next_if(|span| span.end <= at);
        if spans.peek().is_some_and(|span| span.start <= at) && !matches!(c, '@' | '＠') { '*' } else { c }
    };
    text.chars().enumerate().map(mask).collect()
}

/// With a made-up number or address of the same length for each that is masked, for a model to learn from.
pub fn stand_in(text: &str) -> String {
    static MASKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\*+)[@＠](\*{3,})|\*{7,}").expect("a valid pattern"));
    let made_up = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(name), Some(host)) => format!("{}@{}.c", "x".repeat(name.len()), "x".repeat(host.len() - 2)),
        _ => format!("{:0<1$}", "138", found[0].len()),
    };
    MASKED.replace_all(text, made_up).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::{Folding, Text};

    fn mask(text: &str) -> String {
        masked(text, &private_spans(&Text::new(text, Folding::WidthAndTraditional).lower))
    }

    #[test]
    fn private_numbers_and_addresses_are_masked_however_they_are_typed() {
        for secret in [
            "13800138000",
            "138 0013 8000",
            "１３８－００１３－８０００",
            "幺三八零零幺三八零零零",
            "138，0013，8000",
            "138/0013/8000",
            "138‑0013‑8000",
            "010-62345678",
            "415) 555-0132",
            "6234-5678",
            "11010519491231002X",
            "6222 0212 3456 7890 123",
            "Zhang.San+1@Example.com.cn",
            "12345678@qq.com",
        ] {
            let hidden = String::from_iter(secret.chars().map(|c| if c == '@' { c } else { '*' }));
            assert_eq!(mask(&format!("🙂是{secret}吗")), format!("🙂是{hidden}吗"));
        }
        assert_eq!(mask("座机62 34 56 78"), "座机***********");
        assert_eq!(stand_in(&mask("**打13912345678或a@b.cn")), "**打13800000000或x@xx.c");
        assert_eq!(mask("2027-01-05 13800138000"), "2027-01-05 ***********");
    }

    #[test]
    fn dates_amounts_and_short_codes_stay() {
        for text in [
            "2027-01-05 10:30打给我",
            "转1000000元",
            "12345.67元",
            "订单MB12345678",
            "G1234次",
            "@客服 在吗",
            "一二三",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_mobile_number_never_survives_and_offsets_hold(before in "[a你🙂 @.0-9-]{0,12}", after in "[a你🙂 @.0-9x-]{0,12}") {
            let text = format!("{before}13800138000{after}");
            prop_assert_eq!(mask(&text).chars().count(), text.chars().count());
            prop_assert!(!mask(&text).contains("0013800"));
        }
    }
}
