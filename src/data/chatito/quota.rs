//! How many examples an intent asks for, and how they divide into training and testing.

use std::num::IntErrorKind;

use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::sample::Sample;
use super::syntax::Definition;
use crate::error::{Note, Result};

/// The most examples of an intent that sets no count.
const DEFAULT_LIMIT: usize = 10_000;
/// The most that `training` or `testing` may ask for.
const MAX_COUNT: usize = 1_000_000;

#[derive(Clone, Copy)]
pub enum Quota {
    Everything,
    Counted { training: usize, testing: usize },
}

impl Quota {
    pub fn read(intent: &Definition, notes: &mut Vec<Note>) -> Result<Self> {
        let training = count(intent, "training", notes)?;
        let testing = count(intent, "testing", notes)?;
        if training.is_none() && testing.is_some() {
            notes.push(
                intent.origin.note(format!(
                    "'testing' is ignored because `{}` has no 'training'; set both",
                    intent.name
                )),
            );
        }
        Ok(match training {
            Some(training) => Self::Counted { training, testing: testing.unwrap_or(0) },
            None => Self::Everything,
        })
    }

    pub fn total(self) -> usize {
        match self {
            Self::Everything => DEFAULT_LIMIT,
            Self::Counted { training, testing } => training + testing,
        }
    }

    /// A warning if `sample` is less than the author asked for.
    pub fn remark(self, intent: &Definition, sample: &Sample<'_>) -> Option<Note> {
        let (name, found, total) = (&intent.name, sample.phrases.len(), self.total());
        let message = match (self, sample.is_exhaustive) {
            (Self::Everything, true) => return None,
            (Self::Everything, false) => format!(
                "`{name}` has more than {DEFAULT_LIMIT} combinations, so {found} were sampled; \
                 set 'training' to choose how many"
            ),
            (Self::Counted { .. }, _) if found == total => return None,
            (Self::Counted { .. }, true) => format!(
                "`{name}` asks for {total} examples but has only {found}; \
                 add sentences or ask for fewer"
            ),
            (Self::Counted { .. }, false) => format!(
                "`{name}` asks for {total} examples but only {found} turned up, as most of its \
                 combinations give the same text; remove the overlap or ask for fewer"
            ),
        };
        Some(intent.origin.note(message))
    }

    /// Training and testing. A shortage is shared in proportion, rounding towards training.
    pub fn split<T>(self, mut items: Vec<T>, rng: &mut Xoshiro256PlusPlus) -> (Vec<T>, Vec<T>) {
        let Self::Counted { testing: testing @ 1.., .. } = self else {
            return (items, Vec::new());
        };
        // Likely phrases are drawn first, which would leave only rare ones for testing.
        items.shuffle(rng);
        let held_out = items.len() as u64 * testing as u64 / self.total() as u64;
        let held_out = items.split_off(items.len() - held_out as usize);
        (items, held_out)
    }
}

fn count(intent: &Definition, key: &str, notes: &mut Vec<Note>) -> Result<Option<usize>> {
    let Some(text) = intent.arguments.get(key) else {
        return Ok(None);
    };
    let count = match text.trim().parse::<usize>() {
        Ok(count @ 1..) => count,
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => usize::MAX,
        _ => {
            return Err(intent
                .origin
                .error(format!("'{key}' is '{text}', which is no count; use a whole number of at least 1")));
        }
    };
    if count > MAX_COUNT {
        notes.push(
            intent
                .origin
                .note(format!("'{key}' is lowered from {text} to the limit of {MAX_COUNT}; ask for fewer")),
        );
    }
    Ok(Some(count.min(MAX_COUNT)))
}
