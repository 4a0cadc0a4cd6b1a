//! A grammar whose references are all resolved: free of loops, and bounded in depth and length.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::odds::Odds;
use super::syntax::Name;
use crate::error::Origin;

#[derive(Default)]
pub struct Grammar {
    rules: Vec<Rule>,
    ids: FxHashMap<Name, RuleId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleId(usize);

/// An intent, slot or alias.
pub struct Rule {
    /// Never empty.
    pub templates: Vec<Template>,
    /// The odds of each template, as the author set them.
    pub written: Odds,
    /// The odds that make every combination equally likely.
    pub uniform: Odds,
    pub extent: Extent,
}

/// One sentence of a rule.
pub struct Template {
    pub parts: Vec<Part>,
    /// Present when the rule is a slot.
    pub tag: Option<Tag>,
    pub origin: Origin,
}

pub enum Part {
    Text(String),
    Reference { rule: RuleId, optional: bool },
}

/// How the text of a slot is annotated.
pub struct Tag {
    pub entity: String,
    pub role: Option<String>,
    pub group: Option<String>,
    /// The value that the text is a synonym of.
    pub value: Option<String>,
}

/// How far a rule or a template can expand.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Ways to expand it, some of which may give the same text.
    pub combinations: f64,
    /// Characters in its longest expansion.
    pub length: usize,
    /// Levels of references below it.
    pub depth: usize,
    pub has_slot: bool,
}

impl Extent {
    /// Far beyond anything countable, yet safe to multiply and add without overflow.
    const MAX_COMBINATIONS: f64 = 1e100;

    pub fn text(length: usize) -> Self {
        Self { combinations: 1.0, length, depth: 0, has_slot: false }
    }

    /// The extent of a reference to a rule of this extent.
    pub fn referenced(self, optional: bool) -> Self {
        Self {
            combinations: self.combinations + if optional { 1.0 } else { 0.0 },
            depth: self.depth + 1,
            ..self
        }
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self {
            combinations: (self.combinations * next.combinations).min(Self::MAX_COMBINATIONS),
            length: self.length.saturating_add(next.length),
            depth: self.depth.max(next.depth),
            has_slot: self.has_slot || next.has_slot,
        }
    }

    pub fn any_of(alternatives: &[Self]) -> Self {
        Self {
            combinations: alternatives.iter().map(|it| it.combinations).sum(),
            length: alternatives.iter().map(|it| it.length).max().unwrap_or(0),
            depth: alternatives.iter().map(|it| it.depth).max().unwrap_or(0),
            has_slot: alternatives.iter().any(|it| it.has_slot),
        }
    }
}

impl Grammar {
    pub fn add(&mut self, name: Name, rule: Rule) -> RuleId {
        let id = RuleId(self.rules.len());
        self.rules.push(rule);
        self.ids.insert(name, id);
        id
    }

    pub fn find(&self, name: &Name) -> Option<RuleId> {
        self.ids.get(name).copied()
    }
}

impl Index<RuleId> for Grammar {
    type Output = Rule;

    fn index(&self, RuleId(index): RuleId) -> &Rule {
        &self.rules[index]
    }
}
