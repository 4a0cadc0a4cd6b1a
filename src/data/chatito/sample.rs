//! Chooses distinct phrases of an intent according to its odds.

use indexmap::IndexSet;
use itertools::Itertools;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::enumerate::{Listing, enumerate};
use super::grammar::{Grammar, Part, Rule, RuleId};
use super::odds::Odds;
use super::phrase::Phrase;

/// Random drawing gives up after this many tries for each phrase wanted, plus the spare ones.
const DRAWS_PER_PHRASE: usize = 20;
const SPARE_DRAWS: usize = 10_000;
/// A listing this long is cheap, however few phrases are wanted from it.
const CHEAP_LISTING: usize = 100_000;
/// Stands in for a chance of zero, so that such phrases come last but in random order.
const LEAST_CHANCE: f64 = 1e-300;

pub struct Sample<'g> {
    pub phrases: Vec<Phrase<'g>>,
    /// Whether these are known to be all the phrases there are.
    pub is_exhaustive: bool,
}

/// Up to `wanted` distinct phrases, none of them empty.
pub fn sample<'g>(
    grammar: &'g Grammar,
    intent: RuleId,
    wanted: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Sample<'g> {
    let mut drawer = Drawer { grammar, rng, drawn: IndexSet::new() };
    // With fewer combinations than this, too many draws would be repeats.
    let plenty = 2 * wanted;
    if grammar[intent].extent.combinations > plenty as f64 {
        drawer.fill(intent, wanted, Chances::Written);
    }
    if drawer.drawn.len() < wanted {
        if let Some(listing) = enumerate(grammar, intent, plenty + CHEAP_LISTING) {
            return choose(listing, wanted, drawer.rng);
        }
        // There are phrases enough, but the likely ones are used up.
        drawer.fill(intent, wanted, Chances::Uniform);
    }
    Sample { phrases: drawer.drawn.into_iter().collect(), is_exhaustive: false }
}

/// Weighted sampling without replacement: each phrase waits an exponential time with its
/// chance as the rate, and the first to arrive are kept. This equals drawing and skipping repeats.
fn choose<'g>(listing: Listing<'g>, wanted: usize, rng: &mut Xoshiro256PlusPlus) -> Sample<'g> {
    let candidates = listing.into_iter().filter(|(phrase, _)| !phrase.is_empty());
    let mut arrivals = candidates
        .map(|(phrase, chance)| {
            let wait = -(1.0 - rng.random::<f64>()).ln() / chance.max(LEAST_CHANCE);
            (wait, phrase)
        })
        .collect_vec();
    let is_exhaustive = arrivals.len() <= wanted;
    if !is_exhaustive {
        arrivals.sort_by(|left, right| left.0.total_cmp(&right.0));
        arrivals.truncate(wanted);
    }
    Sample { phrases: arrivals.into_iter().map(|(_, phrase)| phrase).collect(), is_exhaustive }
}

#[derive(Clone, Copy)]
enum Chances {
    Written,
    Uniform,
}

impl Chances {
    fn of(self, rule: &Rule) -> &Odds {
        match self {
            Self::Written => &rule.written,
            Self::Uniform => &rule.uniform,
        }
    }
}

struct Drawer<'g, 'r> {
    grammar: &'g Grammar,
    rng: &'r mut Xoshiro256PlusPlus,
    drawn: IndexSet<Phrase<'g>>,
}

impl<'g> Drawer<'g, '_> {
    fn fill(&mut self, intent: RuleId, wanted: usize, chances: Chances) {
        for _ in 0..wanted * DRAWS_PER_PHRASE + SPARE_DRAWS {
            if self.drawn.len() >= wanted {
                break;
            }
            let phrase = self.draw(intent, chances);
            if !phrase.is_empty() {
                self.drawn.insert(phrase);
            }
        }
    }

    fn draw(&mut self, id: RuleId, chances: Chances) -> Phrase<'g> {
        let grammar = self.grammar;
        let template = &grammar[id].templates[chances.of(&grammar[id]).pick(self.rng)];
        let mut phrase = Phrase::start(template);
        for part in &template.parts {
            match part {
                Part::Text(text) => phrase.push_text(text),
                Part::Reference { rule, optional } => {
                    let omitted = *optional && chances.of(&grammar[*rule]).omits(self.rng);
                    if !omitted {
                        phrase.push_phrase(&self.draw(*rule, chances));
                    }
                }
            }
        }
        phrase.finish()
    }
}
