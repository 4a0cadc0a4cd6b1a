//! The Chatito language: grammars of sentence templates that expand into labelled examples.
//!
//! Files are parsed into definitions (`parse`, `imports`), linked into a grammar that is known
//! to be finite (`resolve`), and then sampled one intent at a time (`sample`).

mod arguments;
mod enumerate;
mod grammar;
mod imports;
mod odds;
mod parse;
mod phrase;
mod quota;
mod resolve;
mod sample;
mod sentence;
mod syntax;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use sha2::{Digest, Sha256};

use self::phrase::Phrase;
use self::quota::Quota;
use self::syntax::DefinitionKind;
use crate::data::{Example, Synonym};
use crate::error::{Note, Result};
use crate::source::Source;

/// Everything that one Chatito file expands into.
#[derive(Debug, Default)]
pub struct Generated {
    pub training: Vec<Example>,
    pub testing: Vec<Example>,
    pub synonyms: Vec<Synonym>,
    pub notes: Vec<Note>,
}

/// Expands the intents of `source`. The same grammar and seed always give the same output.
pub fn generate(source: &Source, seed: u64) -> Result<Generated> {
    let mut generated = Generated::default();
    let definitions = imports::load(source, &mut generated.notes)?;
    let grammar = resolve::resolve(&definitions)?;

    let mut synonyms: Vec<Synonym> = Vec::new();
    for definition in definitions.iter().filter(|it| it.name.kind == DefinitionKind::Intent) {
        let Some(rule) = grammar.find(&definition.name) else {
            continue;
        };
        let intent = definition.name.label.as_str();
        let quota = Quota::read(definition, &mut generated.notes)?;
        let mut rng = intent_rng(seed, intent);
        let sample = sample::sample(&grammar, rule, quota.total(), &mut rng);
        generated.notes.extend(quota.remark(definition, &sample));
        synonyms.extend(sample.phrases.iter().flat_map(Phrase::synonyms));

        let (training, testing) = quota.split(sample.phrases, &mut rng);
        let to_example = |phrase: Phrase<'_>| phrase.into_example(intent);
        generated.training.extend(training.into_iter().map(to_example));
        generated.testing.extend(testing.into_iter().map(to_example));
    }
    generated.synonyms =
        synonyms.into_iter().unique_by(|synonym| (synonym.value.clone(), synonym.variant.clone())).collect();
    Ok(generated)
}

/// Each intent has a stream of its own, so editing one never reshuffles another.
fn intent_rng(seed: u64, intent: &str) -> Xoshiro256PlusPlus {
    let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(intent).finalize();
    Xoshiro256PlusPlus::from_seed(digest.into())
}
