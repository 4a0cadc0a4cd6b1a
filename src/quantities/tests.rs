use itertools::Itertools;
use jiff::ToSpan;
use jiff::civil::Date;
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

fn resolution(typed: &str, prefer: Prefer) -> Option<Value> {
    let view = Viewpoint { now: "2027-03-10T10:30[Asia/Shanghai]".parse().unwrap(), prefer };
    let text = Text::new(typed, Folding::WidthAndTraditional);
    find(&text, &[Dimension::Time, Dimension::AmountOfMoney], &view).pop().map(|found| found.resolution)
}

#[test]
fn what_is_not_asked_for_is_not_mistaken_for_what_is() {
    assert_eq!(
        ["加六点八", "零点三", "三点一四"].map(|typed| resolution(typed, Prefer::Future)),
        [None, None, None]
    );
    assert_eq!(resolution("预算两万", Prefer::Future).map(|money| spell(&money)).unwrap(), "20000 CNY");
}

#[test]
fn the_sentence_outranks_the_preference_and_other_readings_are_kept() {
    let days = |typed, prefer| {
        let all = resolution(typed, prefer).unwrap()["values"].as_array().unwrap().clone();
        all.iter().map(|value| &value["value"].as_str().unwrap()[5..10]).join(" ")
    };
    assert_eq!(days("5号", Prefer::Future), "04-05 05-05 06-05 03-05");
    assert_eq!(days("5号", Prefer::Past), "03-05 04-05 05-05 06-05");
    assert_eq!(
        [days("5号", Prefer::Nearest), days("15号", Prefer::Nearest)].map(|days| days[..5].to_owned()),
        ["03-05", "03-15"]
    );
    assert_eq!(days("订5号的票", Prefer::Past), days("5号", Prefer::Future));
    assert_eq!(days("5号买的", Prefer::Future), days("5号", Prefer::Past));
}

#[test]
fn repeats_have_their_rules() {
    let cases = [
        ("每天八点", "FREQ=DAILY;BYHOUR=8;BYMINUTE=0;BYSECOND=0"),
        ("每个工作日下午四点半", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=16;BYMINUTE=30;BYSECOND=0"),
        ("每周五到周一", "FREQ=WEEKLY;BYDAY=FR,SA,SU,MO"),
        ("每周一三点", "FREQ=WEEKLY;BYDAY=MO;BYHOUR=15;BYMINUTE=0;BYSECOND=0"),
        ("每月1号", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("每月最后一个周五", "FREQ=MONTHLY;BYDAY=-1FR"),
        ("每年六月的第三个周日", "FREQ=YEARLY;BYMONTH=6;BYDAY=3SU"),
    ];
    for (typed, rule) in cases {
        assert_eq!(resolution(typed, Prefer::Past).unwrap()["rrule"], rule, "{typed}");
    }
    assert_eq!(resolution("明天八点", Prefer::Future).unwrap().get("rrule"), None);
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

fn spoken(number: impl TryInto<u64>) -> String {
    let written = numeral(
        number.try_into().ok().unwrap(),
        &"零一二三四五六七八九".chars().collect_vec(),
        ["十", "百", "千"],
    );
    if written.starts_with("一十") { written.replacen('一', "", 1) } else { written }
}

fn any_day() -> impl Strategy<Value = Date> {
    (0..20_000).prop_map(|days: i32| jiff::civil::date(1992, 1, 1).saturating_add(days.days()))
}

/// The ways to write `day`, each with its year.
fn ways_to_write(day: Date) -> Vec<String> {
    let (year, month, of_month) = (day.year(), day.month(), day.day());
    let weekday = ["一", "二", "三", "四", "五", "六", "日"][day.weekday().to_monday_zero_offset() as usize];
    let spelled: String = year.to_string().bytes().map(|digit| spoken(digit - b'0')).collect();
    let (before, after) = (day.saturating_sub(3.days()), day.saturating_add(1.days()));
    let mut ways = ["%Y-%m-%d", "%Y/%-m/%-d", "%Y.%-m.%-d", "%Y%m%d", "%Y年%-m月%-d日", "%Y年%m月%d号"]
        .map(|form| day.strftime(form).to_string())
        .to_vec();
    ways.extend([
        format!("{spelled}年{}月{}日", spoken(month), spoken(of_month)),
        format!("{year}年{month}月的第{}个周{weekday}", spoken((of_month + 6) / 7)),
        format!("{year}年{month}月倒数第{}天", day.days_in_month() - of_month + 1),
        format!("{year}年的第{}天", day.day_of_year()),
        before.strftime("%Y年%-m月%-d日的三天后").to_string(),
        after.strftime("%Y年%-m月%-d日前一天").to_string(),
    ]);
    ways
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn dates_round_trip(day in any_day()) {
        for written in ways_to_write(day) {
            prop_assert_eq!(found(&written), [("time", written.clone(), format!("{day}T00:00:00 day"))]);
        }
    }

    #[test]
    fn dates_with_no_year_are_the_next_such(days in 0..365_i32) {
        let day = jiff::civil::date(2027, 3, 10).saturating_add(days.days());
        let forms = ["%-m月%-d日", "%-m月%-d", "%-m/%-d号", "%-m.%-d号"].map(|form| day.strftime(form).to_string());
        for written in forms.into_iter().chain([format!("{days}天后")]) {
            prop_assert_eq!(found(&written), [("time", written.clone(), format!("{day}T00:00:00 day"))]);
        }
    }

    #[test]
    fn clock_times_round_trip(hour in 1..24_u8, minute in 1..60_u8) {
        let part = ["凌晨", "上午", "下午", "晚上"][hour as usize / 6];
        let (dial, half) = ((hour + 11) % 12 + 1, if hour < 12 { "am" } else { "pm" });
        let forms = [
            format!("明天{hour:02}:{minute:02}"),
            format!("03-11 {hour:02}:{minute:02}"),
            format!("明天{dial}:{minute:02} {half}"),
            format!("明天{part}{dial}点{minute}分"),
            format!("明天{part}{}点{}{}分", spoken(dial), if minute < 10 { "零" } else { "" }, spoken(minute)),
        ];
        for written in forms {
            prop_assert_eq!(found(&written), [("time", written.clone(), format!("2027-03-11T{hour:02}:{minute:02}:00 minute"))]);
        }
    }

    #[test]
    fn money_round_trips(yuan in 2..10_000_000_u64, tenths in 1..10_u64) {
        let forms = [
            format!("{yuan}.{tenths}元"),
            format!("¥{yuan}.{tenths}"),
            format!("{yuan}块{tenths}"),
            format!("{}元{}角", spoken(yuan), spoken(tenths)),
            format!("{}块{}毛", spoken(yuan).replace('万', "万 ").trim_end(), spoken(tenths)),
            format!("{}.{:04}{tenths} 万元", yuan / 10_000, yuan % 10_000),
        ];
        for written in forms {
            prop_assert_eq!(found(&written), [("amount-of-money", written.clone(), format!("{yuan}.{tenths} CNY"))]);
        }
    }

    #[test]
    fn numerals_round_trip(digits in prop::collection::vec(prop_oneof![Just(0_u64), 0..10_u64], 1..14), financial: bool) {
        let number = digits.iter().fold(0, |number, digit| 10 * number + digit);
        let (digits, units) = if financial { ("零壹贰叁肆伍陆柒捌玖", ["拾", "佰", "仟"]) } else { ("零一二三四五六七八九", ["十", "百", "千"]) };
        let written = numeral(number, &digits.chars().collect_vec(), units);
        prop_assert_eq!(found(&format!("共 {written}个")), [("number", written, number.to_string())]);
    }

    #[test]
    fn any_text_gives_spans_in_order(
        typed in "([0-9]{1,22}|[一两九十百万亿零半点分秒天周个月年号日后前到差第块毛度斤下初闰 .:@/%😀-]|农历|小时|春节|未来|每|最后|工作日|假期|的){0,12}",
        now in prop::sample::select(&["2027-03-10T10:30[Asia/Shanghai]", "9999-12-29T00:00[UTC]", "0001-01-01T00:00[UTC]"]),
    ) {
        let text = Text::new(typed, Folding::WidthAndTraditional);
        let all = find(&text, &Dimension::ALL.map(|(dimension, _)| dimension), &Viewpoint { now: now.parse().unwrap(), prefer: Prefer::Future });
        prop_assert!(all.iter().all(|found| found.span.start < found.span.end && found.span.end <= text.len()));
        prop_assert!(all.array_windows().all(|[a, b]| a.span.end <= b.span.start));
    }
}
