//! Finds what a message really asks for, as people type: with slips, refusals, stories and
//! several requests at once.
//!
//! It has the stages before it parse the mended message and each of its clauses, and chooses among
//! those readings. A clean message of one clause is parsed once.

mod choice;
mod hints;
mod knowledge;
mod parts;
mod reading;
mod slips;

use self::knowledge::Knowledge;
use self::reading::Reader;
use crate::intent::NO_INTENTS;
use crate::pipeline::Earlier;
use crate::pipeline::prelude::*;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct RequestFinder {
    /// Whether homophones and pinyin are read as the bot's own words.
    typing_slips: bool,
    /// Whether a message is cut into clauses, and refusals are heeded.
    clauses: bool,
    /// Whether the confidence is judged anew, so that near misses fall back.
    near_misses: bool,
}

impl Default for RequestFinder {
    fn default() -> Self {
        Self { typing_slips: true, clauses: true, near_misses: true }
    }
}

const FILE: &str = "requests.bin";
/// The characters of one message's drafts that the encoder reads. It bounds what a long message costs.
const MOST_ENCODED_AGAIN: usize = 400;

impl Component for RequestFinder {
    fn flow(&self) -> Flow {
        use Datum::*;
        Flow {
            needs: &[Intent],
            uses: &[Tokens, SparseFeatures, Patterns, SentenceVector, CharVectors, Entities, Selection],
            gives: &[Requests],
        }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if training.data.intents().is_empty() {
            return Ok(Trained::Skipped(NO_INTENTS));
        }
        Ok(Folder::of(FILE, &Knowledge::learn(training)?).into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(Find { options: *self, bot: folder.get(FILE)? }))
    }
}

struct Find {
    options: RequestFinder,
    bot: Knowledge,
}

impl Stage for Find {
    /// With no stages to call on, there is nothing that it can add.
    fn process(&self, _: &mut [Doc]) -> Result<()> {
        Ok(())
    }

    fn process_with(&self, docs: &mut [Doc], earlier: Earlier) -> Result<()> {
        for doc in docs.iter_mut().filter(|doc| !doc.text.is_blank()) {
            let reader = Reader {
                bot: &self.bot,
                earlier,
                rejudges: self.options.near_misses,
                vectors: doc.features.char_vectors.as_ref(),
                allowance: MOST_ENCODED_AGAIN.into(),
            };
            let mut whole = reader.as_typed(doc);
            if self.options.typing_slips {
                whole = slips::mend(&reader, whole)?;
            }
            let whole = hints::with_lookups(&reader, whole, &doc.text)?;
            let parts = if self.options.clauses { parts::of(&reader, &whole)? } else { Vec::new() };
            let mut answer = choice::choose(&self.bot, &whole, &parts);
            hints::follow(&self.bot, &whole, &mut answer, &doc.text);
            answer.write(doc);
        }
        Ok(())
    }
}
