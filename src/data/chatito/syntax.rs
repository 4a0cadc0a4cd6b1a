//! A Chatito file as it is written, before any name is looked up.

use std::fmt;

use super::arguments::Arguments;
use crate::error::{Origin, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DefinitionKind {
    Intent,
    Slot,
    Alias,
}

impl DefinitionKind {
    pub const ALL: [Self; 3] = [Self::Intent, Self::Slot, Self::Alias];

    pub fn opener(self) -> &'static str {
        match self {
            Self::Intent => "%[",
            Self::Slot => "@[",
            Self::Alias => "~[",
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub kind: DefinitionKind,
    pub label: String,
    /// What follows `#` in the name of a slot.
    pub variation: Option<String>,
}

impl Name {
    /// Reads what stands between the brackets.
    pub fn parse(kind: DefinitionKind, text: &str, origin: &Origin) -> Result<Self> {
        let (label, variation) = match text.split_once('#') {
            Some((label, variation)) if kind == DefinitionKind::Slot => {
                (label.trim(), Some(variation.trim()))
            }
            _ => (text.trim(), None),
        };
        let opener = kind.opener();
        if label.is_empty() || variation == Some("") {
            return Err(origin.error(format!("`{opener}{text}]` lacks a name; write one")));
        }
        if text.contains('?') {
            return Err(origin.error(format!(
                "the name in `{opener}{text}]` contains `?`; use it only to end a reference, \
                 as in `~[please?]`"
            )));
        }
        Ok(Self { kind, label: label.to_owned(), variation: variation.map(str::to_owned) })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.opener(), self.label)?;
        if let Some(variation) = &self.variation {
            write!(f, "#{variation}")?;
        }
        f.write_str("]")
    }
}

pub struct Import {
    pub path: String,
    pub origin: Origin,
}

/// An intent, slot or alias with the sentences indented below it.
pub struct Definition {
    pub name: Name,
    pub arguments: Arguments,
    pub sentences: Vec<Sentence>,
    pub origin: Origin,
}

pub struct Sentence {
    pub probability: Option<Probability>,
    pub tokens: Vec<Token>,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Probability {
    Weight(f64),
    Percent(f64),
}

pub enum Token {
    /// Never empty, and without two spaces in a row.
    Text(String),
    Reference {
        name: Name,
        optional: bool,
    },
}
