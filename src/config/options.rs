//! Types for options, which refuse a value out of range as the config is read.

use serde::{Deserialize, Deserializer, Serialize};

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Fraction(pub f64);

impl TryFrom<f64> for Fraction {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&value).then_some(Self(value)).ok_or("expected a number from 0 to 1")
    }
}

/// A number that is not negative.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=1e9).contains(&value).then_some(Self(value)).ok_or("expected a number from 0 to a billion")
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MIN: usize, const MAX: usize>(pub usize);

impl<const MIN: usize, const MAX: usize> TryFrom<i64> for Count<MIN, MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, Self::Error> {
        let count = usize::try_from(value).ok().filter(|count| (MIN..=MAX).contains(count));
        count.map(Self).ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
    }
}

/// A list of names, which a config may also give as just one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Names(pub Vec<String>);

impl Names {
    pub fn of(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.to_owned()).collect())
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_json::Value;
        let name = |value: Value| match value {
            Value::String(name) => Ok(name),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(serde::de::Error::custom("expected a name, or a list of names")),
        };
        match Value::deserialize(deserializer)? {
            Value::Array(values) => values.into_iter().map(name).collect::<Result<_, _>>().map(Self),
            value => name(value).map(|name| Self(vec![name])),
        }
    }
}

/// For `#[serde(serialize_with = "unstored")]` on an optional path that only training reads. Models
/// get shared, so they say nothing of their author's disk.
pub fn unstored<T, S: serde::Serializer>(_: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_none()
}
