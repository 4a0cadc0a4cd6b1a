use super::amount::Amount;
use super::cursor::Cursor;
use super::number;
use crate::discourse::pattern;

const YUAN: &str = "CNY";
const NAMES: [(&str, &str); 12] = [
    ("人民币|软妹币|rmb|cny", YUAN),
    ("美元|美金|美刀|usd", "USD"),
    ("欧元|eur", "EUR"),
    ("英镑|gbp", "GBP"),
    ("日元|日币|日圆|jpy", "JPY"),
    ("港币|港元|港纸|hkd", "HKD"),
    ("韩元|韩币|krw", "KRW"),
    ("台币|新台币|twd", "TWD"),
    ("澳元|澳币|aud", "AUD"),
    ("加元|加币|cad", "CAD"),
    ("新币|新加坡元|sgd", "SGD"),
    ("泰铢|thb", "THB"),
];
const SIGNS: [(&str, &str); 7] =
    [("¥", YUAN), ("₩", "KRW"), ("$|us$", "USD"), ("€", "EUR"), ("£", "GBP"), ("hk$", "HKD"), ("nt$", "TWD")];
const TENTHS: &str = "毛|角|毫|毫子";

pub fn amount(cursor: &mut Cursor) -> Option<Amount> {
    let named_first = cursor.pick(&SIGNS).or_else(|| cursor.pick(&NAMES));
    let said = number::count(cursor)?;
    if let Some(value) = cursor.attempt(|cursor| small_change(cursor, said)) {
        cursor.skip("钱");
        return Some(Amount { value, unit: named_first.unwrap_or(YUAN), said });
    }
    let whole = cursor.attempt(|cursor| {
        cursor.skip("多|来|余");
        cursor.word("元|圆|块|蚊|大洋")?;
        let change = cursor.attempt(change).unwrap_or(0.0);
        cursor.skip("钱|整");
        Some(said + change)
    });
    let named_last = cursor.attempt(|cursor| {
        cursor.skip("多|余");
        cursor.pick(&NAMES)
    });
    let unit = named_last.or(named_first).or(whole.map(|_| YUAN))?;
    Some(Amount { value: whole.unwrap_or(said), unit, said })
}

/// A number with no unit, beside a word about money.
pub fn implied(cursor: &mut Cursor) -> Option<Amount> {
    let signs = pattern!(
        "(?:预算|[工薪]资|[月年底]薪|价格?|[房月]租|[租押定本]金|费用?|金额|额度|转账?|充值?|[付还贷存取借交花赔退扣收])[是为在要了到个约大概只有给我 :]*$"
    );
    let before = cursor.clause_before();
    let said = number::count(cursor)?;
    (signs.is_match(before) || cursor.sees("的发票|的红包|的话费|的券|的优惠券|的预算")).then_some(())?;
    ((10.0..1e9).contains(&said)
        && !number::counts_something(*cursor)
        && !cursor.sees("%|月|日|点|:|/|g|m|兆|积分|路"))
    .then(|| Amount::new(said, YUAN))
}

/// What follows the whole yuan: 三块五, 三块半, 三元五角二分, 三块零五分.
fn change(cursor: &mut Cursor) -> Option<f64> {
    if cursor.skip("半") {
        return cursor.not(number::MEASURE_WORDS).map(|()| 0.5);
    }
    let has_gap = cursor.skip("零");
    let named = cursor.attempt(|cursor| {
        let count = f64::from(number::small(cursor).filter(|&count| count < 10)?);
        small_change(cursor, count).or_else(|| cursor.word("分").map(|()| count / 100.0))
    });
    let cents = |cursor: &mut Cursor| {
        let digits = number::digit_string(cursor);
        digits
            .parse::<f64>()
            .ok()
            .filter(|_| digits.len() == 2 && !cursor.sees(number::MEASURE_WORDS))
            .map(|cents| cents / 100.0)
    };
    named
        .or_else(|| number::trailing_digit(cursor).map(|digit| digit / if has_gap { 100.0 } else { 10.0 }))
        .or_else(|| cents(cursor))
}

/// The value of `count` 毛, with any 分 after it, or of `count` 分钱.
fn small_change(cursor: &mut Cursor, count: f64) -> Option<f64> {
    if cursor.skip("分钱") {
        return Some(count / 100.0);
    }
    (count < 10.0).then(|| cursor.word(TENTHS).and(cursor.not("升|米|克|安|秒")))??;
    let named =
        cursor.attempt(|cursor| cursor.char(number::digit).filter(|_| cursor.skip("分")).map(f64::from));
    Some(count / 10.0 + named.or_else(|| number::trailing_digit(cursor)).unwrap_or(0.0) / 100.0)
}
