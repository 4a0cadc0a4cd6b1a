//! Lists every distinct text of a rule, with its probability.
//!
//! Duplicates are merged at each step, so the cost follows the number of distinct texts and
//! not the number of combinations, which can be vastly greater.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::grammar::{Grammar, Part, RuleId, Template};
use super::phrase::Phrase;

pub type Listing<'g> = IndexMap<Phrase<'g>, f64>;
type Prefixes<'g> = Vec<(Phrase<'g>, f64)>;

/// Gives `None` as soon as the texts prove to number more than `limit`.
pub fn enumerate(grammar: &Grammar, rule: RuleId, limit: usize) -> Option<Listing<'_>> {
    let mut lister = Lister { grammar, limit, listed: FxHashMap::default() };
    lister.rule(rule)
}

struct Lister<'g> {
    grammar: &'g Grammar,
    limit: usize,
    listed: FxHashMap<RuleId, Rc<Listing<'g>>>,
}

impl<'g> Lister<'g> {
    fn rule(&mut self, id: RuleId) -> Option<Listing<'g>> {
        let grammar = self.grammar;
        let rule = &grammar[id];
        let mut listing = Listing::new();
        for (template, share) in rule.templates.iter().zip(rule.written.shares()) {
            for (phrase, chance) in self.template(template)? {
                self.record(&mut listing, phrase.finish(), share * chance)?;
            }
        }
        Some(listing)
    }

    fn template(&mut self, template: &'g Template) -> Option<Prefixes<'g>> {
        let mut prefixes = vec![(Phrase::start(template), 1.0)];
        for part in &template.parts {
            match part {
                Part::Text(text) => {
                    for (prefix, _) in &mut prefixes {
                        prefix.push_text(text);
                    }
                }
                Part::Reference { rule, optional } => {
                    prefixes = self.continued(&prefixes, *rule, *optional)?;
                }
            }
        }
        Some(prefixes)
    }

    /// Every prefix followed by every text of `rule`.
    fn continued(
        &mut self,
        prefixes: &[(Phrase<'g>, f64)],
        rule: RuleId,
        optional: bool,
    ) -> Option<Prefixes<'g>> {
        let endings = self.cached(rule)?;
        let mut listing = Listing::new();
        let mut presence = 1.0_f64;
        if optional {
            let omission = self.grammar[rule].written.omission;
            presence -= omission;
            for (prefix, chance) in prefixes {
                self.record(&mut listing, prefix.clone(), chance * omission)?;
            }
        }
        for (ending, ending_chance) in endings.iter() {
            for (prefix, chance) in prefixes {
                let mut phrase = prefix.clone();
                phrase.push_phrase(ending);
                self.record(&mut listing, phrase, chance * ending_chance * presence)?;
            }
        }
        Some(listing.into_iter().collect())
    }

    fn cached(&mut self, rule: RuleId) -> Option<Rc<Listing<'g>>> {
        if let Some(listing) = self.listed.get(&rule) {
            return Some(Rc::clone(listing));
        }
        let listing = Rc::new(self.rule(rule)?);
        self.listed.insert(rule, Rc::clone(&listing));
        Some(listing)
    }

    /// The first way to reach a text decides its annotations; later ones add to its chance.
    fn record(&self, listing: &mut Listing<'g>, phrase: Phrase<'g>, chance: f64) -> Option<()> {
        *listing.entry(phrase).or_insert(0.0) += chance;
        (listing.len() <= self.limit).then_some(())
    }
}
