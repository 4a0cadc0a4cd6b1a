//! Chinese numbers, times, money and the like, with Duckling's dimensions and values.
//!
//! Each dimension is a function from a [`Cursor`] to a value, built from smaller ones. They read
//! folded text, so they spell out simplified, half-width, lower-case forms only.

mod amount;
mod cursor;
mod duration;
mod email;
mod grain;
mod measure;
mod money;
mod number;
mod ordinal;
mod phone;
mod temperature;
mod time;
mod url;
mod words;

use itertools::Itertools;
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::cursor::Cursor;
use self::words::Words;
use crate::discourse::{Draft, Edit};
use crate::doc::Prefer;
use crate::text::{Span, Text, is_han, splits_word};

/// Of two readings of the same characters, the one listed first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Dimension {
    Email,
    Url,
    Time,
    AmountOfMoney,
    Temperature,
    Quantity,
    Distance,
    Volume,
    PhoneNumber,
    Duration,
    Ordinal,
    Number,
}

impl Dimension {
    /// In the order of the variants.
    pub const ALL: [(Self, &str); 12] = [
        (Self::Email, "email"),
        (Self::Url, "url"),
        (Self::Time, "time"),
        (Self::AmountOfMoney, "amount-of-money"),
        (Self::Temperature, "temperature"),
        (Self::Quantity, "quantity"),
        (Self::Distance, "distance"),
        (Self::Volume, "volume"),
        (Self::PhoneNumber, "phone-number"),
        (Self::Duration, "duration"),
        (Self::Ordinal, "ordinal"),
        (Self::Number, "number"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    fn read(self, cursor: &mut Cursor, view: &Viewpoint, earlier: time::Earlier) -> Option<Reading> {
        match self {
            Self::Time => time::read(cursor, view, earlier),
            Self::Number => number::read(cursor),
            Self::Email => email::read(cursor).map(Reading::Value),
            Self::Url => url::read(cursor).map(Reading::Value),
            Self::AmountOfMoney => amount::read(cursor, money::amount),
            Self::Temperature => amount::read(cursor, temperature::amount),
            Self::Quantity => amount::read(cursor, measure::mass),
            Self::Distance => amount::read(cursor, measure::distance),
            Self::Volume => amount::read(cursor, measure::volume),
            Self::PhoneNumber => phone::read(cursor).map(Reading::Value),
            Self::Duration => duration::read(cursor),
            Self::Ordinal => ordinal::read(cursor).map(Reading::Value),
        }
    }
}

enum Reading {
    /// Duckling's `value` object.
    Value(Value),
    /// The same for a time, on which a later one may lean.
    Time(Value, time::Period),
    /// Well formed, but it means nothing, like the 30th of February. No part of it is an entity.
    Impossible,
}

/// Where times are seen from.
pub struct Viewpoint {
    pub now: ZonedDateTime,
    /// Which way to look, if the sentence does not say.
    pub prefer: Prefer,
}

pub struct Found {
    pub dimension: Dimension,
    pub span: Span,
    pub resolution: Value,
}

/// Every character that can begin something, other than a numeral or ASCII. It spares the grammar
/// most positions.
const OPENERS: &str = "¥€£₩人美港欧英日韩台新澳加泰摄华参第首半负零俩仨今明昨前后大听琴寻噚㖊上下这本次来去旧出周星礼月年早朝晚夜凌清黎中正午傍黄深晏\
    现此而依马立差过再最近未接从由每元除春情妇植愚劳青儿端七建教国重冬腊小平圣万感母父双光农阴闰当头工逢天惊谷芒夏处秋寒霜雨白龙个晌";

/// The `dimensions`, which must be sorted, in `text`. From left to right the longest reading wins.
pub fn find(text: &Text, dimensions: &[Dimension], view: &Viewpoint) -> Vec<Found> {
    // Speech recognisers put a space after every word, or every character.
    let spaces =
        text.chars().array_windows().positions(|&[a, space, b]| space == ' ' && is_han(a) && is_han(b));
    let cuts =
        spaces.map(|at| Edit { span: Span::new(at + 1, at + 2), replacement: String::new() }).collect_vec();
    if cuts.len() < 3 || text.len() > 5 * cuts.len() {
        return scan(text, dimensions, view);
    }
    let draft = Draft::of(text).edited(&cuts);
    let found = scan(&Text::new(draft.text(), text.folding()), dimensions, view);
    found.into_iter().map(|found| Found { span: draft.source(found.span), ..found }).collect()
}

fn scan(text: &Text, dimensions: &[Dimension], view: &Viewpoint) -> Vec<Found> {
    let (chars, words) = (text.chars(), Words::new(text));
    let (mut found, mut done, mut earlier) = (Vec::new(), 0, None);
    for (start, (byte, first)) in text.lower.as_str().char_indices().enumerate() {
        let can_open = number::is_numeral(first)
            || first.is_ascii_graphic()
            || (!first.is_ascii() && OPENERS.contains(first));
        let is_inside_number = start > done
            && (splits_word(chars, start)
                || (is_han(first) && chars[start - 1..=start].iter().all(|&c| number::is_numeral(c))));
        if start < done || !can_open || is_inside_number {
            continue;
        }
        let readings = dimensions.iter().rev().filter_map(|&dimension| {
            let mut cursor = Cursor::new(text, byte);
            // Where numbers are not asked for, the 两万 of 预算两万 is money.
            let is_money = dimension == Dimension::AmountOfMoney && !dimensions.contains(&Dimension::Number);
            let reading = cursor
                .attempt(|cursor| dimension.read(cursor, view, earlier))
                .or_else(|| is_money.then(|| amount::read(&mut cursor, money::implied))?)?;
            let span = cursor.span_from(byte);
            (matches!(reading, Reading::Impossible) || words.allow(dimension, span))
                .then_some((dimension, span, reading, cursor))
        });
        let Some((dimension, span, reading, end)) = readings.max_by_key(|(_, span, ..)| span.end) else {
            continue;
        };
        done = span.end;
        let resolution = match reading {
            Reading::Value(resolution) => resolution,
            Reading::Time(resolution, period) => {
                earlier = Some((period, end));
                resolution
            }
            Reading::Impossible => continue,
        };
        // 几十块 and 十几万 name no one amount.
        if !(start > 0 && chars[start - 1] == '几' && number::is_numeral(first)) {
            found.push(Found { dimension, span, resolution });
        }
    }
    found
}

#[cfg(test)]
mod tests;
