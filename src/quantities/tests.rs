use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::text::Folding;

fn found_at(typed: &str, now: &str) -> Vec<(&'static str, String, String)> {
    let text = Text::new(typed, Folding::WidthAndTraditional);
    let all = find(
        &text,
        &Dimension::ALL.map(|(dimension, _)| dimension),
        &Viewpoint { now: now.parse().unwrap(), prefer: Prefer::Future },
    );
    all.iter()
        .map(|found| {
            (found.dimension.name(), text.original.slice(found.span).to_owned(), spell(&found.resolution))
        })
        .collect()
}

fn found(typed: &str) -> Vec<(&'static str, String, String)> {
    found_at(typed, "2027-03-10T10:30[Asia/Shanghai]")
}

/// A resolution in the notation of the table.
fn spell(resolution: &Value) -> String {
    let plain = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim_end_matches(".000+08:00").to_owned(),
        other => other.to_string(),
    };
    let value = if resolution["type"] == "interval" {
        format!("{}..{}", plain(&resolution["from"]["value"]), plain(&resolution["to"]["value"]))
    } else {
        plain(&resolution["value"])
    };
    let suffixes = [&resolution["unit"], &resolution["to"]["unit"], &resolution["grain"]];
    [value].into_iter().chain(suffixes.into_iter().filter_map(Value::as_str).map(str::to_owned)).join(" ")
}

#[test]
fn the_table_of_phrases() {
    let lines = include_str!("../../tests/fixtures/quantities.tsv")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let wrong = lines.filter_map(|line| {
        let typed = line.split('\t').next()?;
        let ours = [typed.to_owned()]
            .into_iter()
            .chain(found(typed).into_iter().map(|(name, body, value)| format!("{name}\t{body}\t{value}")))
            .join("\t");
        (ours != line).then(|| format!("want {line}\n got {ours}"))
    });
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "{} phrases are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn hours_follow_the_clock_across_summer_time() {
    let now = "2027-03-14T01:30[America/New_York]";
    assert_eq!(found_at("一小时后", now)[0].2, "2027-03-14T03:30:00.000-04:00 minute");
    assert_eq!(found_at("明天九点", now)[0].2, "2027-03-15T09:00:00.000-04:00 hour");
}

/// The standard written form, with 零 for each gap.
fn numeral(number: u64, digits: &[char], units: [&str; 3]) -> String {
    let sizes = [(100_000_000, "亿"), (10_000, "万"), (1000, units[2]), (100, units[1]), (10, units[0])];
    let Some((size, unit)) = sizes.into_iter().find(|&(size, _)| number >= size) else {
        return digits[number as usize].to_string();
    };
    let (head, rest) = (numeral(number / size, digits, units), number % size);
    match rest {
        0 => format!("{head}{unit}"),
        _ => format!(
            "{head}{unit}{}{}",
            if rest < size / 10 { "零" } else { "" },
            numeral(rest, digits, units)
        ),
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn numerals_round_trip(digits in prop::collection::vec(prop_oneof![Just(0_u64), 0..10_u64], 1..14), financial: bool) {
        let number = digits.iter().fold(0, |number, digit| 10 * number + digit);
        let (digits, units) = if financial { ("零壹贰叁肆伍陆柒捌玖", ["拾", "佰", "仟"]) } else { ("零一二三四五六七八九", ["十", "百", "千"]) };
        let written = numeral(number, &digits.chars().collect_vec(), units);
        prop_assert_eq!(found(&format!("共 {written}个")), [("number", written, number.to_string())]);
    }

    #[test]
    fn any_text_gives_spans_in_order(
        typed in "([0-9]{1,22}|[一两九十百万亿零半点分秒天周个月年号日后前到差第块毛度斤下初闰 .:@/%😀-]|农历|小时|春节|未来){0,12}",
        now in prop::sample::select(&["2027-03-10T10:30[Asia/Shanghai]", "9999-12-29T00:00[UTC]", "0001-01-01T00:00[UTC]"]),
    ) {
        let text = Text::new(typed, Folding::WidthAndTraditional);
        let all = find(&text, &Dimension::ALL.map(|(dimension, _)| dimension), &Viewpoint { now: now.parse().unwrap(), prefer: Prefer::Future });
        prop_assert!(all.iter().all(|found| found.span.start < found.span.end && found.span.end <= text.len()));
        prop_assert!(all.array_windows().all(|[a, b]| a.span.end <= b.span.start));
    }
}
