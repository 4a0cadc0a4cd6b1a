use std::cell::RefCell;
use std::env::temp_dir;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Datum, Flow, Pipeline};
use crate::config::Entry;
use crate::data::TrainingData;
use crate::doc::{Doc, Shelf};
use crate::error::{AtPath, Error, Note, Origin, Result};
use crate::progress;
use crate::source::Locator;
use crate::text::{Language, Text};

/// The vectors of a corpus with more characters than this wait on the disk.
const MOST_CHARS_IN_MEMORY: usize = 500_000;

/// What a component may know as it trains.
pub struct Training<'a> {
    pub language: &'a Language,
    pub data: &'a TrainingData,
    /// The config's lines for this component.
    pub entry: &'a Entry,
    pub locator: &'a Locator,
    /// The stages before this one, already trained.
    pub earlier: &'a Pipeline,
    pub corpus: &'a Corpus,
    pub report: &'a dyn Fn(Note),
}

#[derive(Default)]
pub struct Corpus {
    /// The examples as docs, and how many stages have been over them.
    docs: RefCell<(Arc<Vec<Doc>>, usize)>,
    /// Those of the stages trained so far.
    pub(crate) flows: Vec<Flow>,
}

impl Training<'_> {
    pub fn name(&self) -> &str {
        self.entry.short_name()
    }

    /// A doc for each example, as the earlier stages leave it.
    pub fn docs(&self) -> Result<Arc<Vec<Doc>>> {
        let (docs, stages_done) = &mut *self.corpus.docs.borrow_mut();
        if docs.is_empty() {
            *docs = Arc::new(self.blank_docs(self.data.examples.iter().map(|example| &*example.text)));
        }
        self.process(*stages_done..usize::MAX, &mut Arc::make_mut(docs)[..])?;
        *stages_done = self.earlier.stages.len();
        Ok(Arc::clone(docs))
    }

    /// Other texts, as the earlier stages leave them.
    pub fn analyse<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Result<Vec<Doc>> {
        let mut docs = self.blank_docs(texts);
        self.process(0..usize::MAX, &mut docs)?;
        Ok(docs)
    }

    /// Built-in texts, with only what a classifier of whole messages reads.
    pub(crate) fn featurize(&self, texts: impl Iterator<Item = &'static str>) -> Result<Vec<Doc>> {
        let mut docs = self.blank_docs(texts);
        let read = [Datum::Tokens, Datum::SparseFeatures, Datum::Patterns, Datum::SentenceVector];
        for (index, flow) in self.corpus.flows.iter().enumerate() {
            if read.into_iter().any(|datum| flow.may_give(datum)) {
                self.process(index..index + 1, &mut docs)?;
            }
        }
        docs.iter_mut().for_each(|doc| doc.features.char_vectors = None);
        Ok(docs)
    }

    /// The file, or the files in the folder, that an option names.
    pub fn files(&self, option: &str, path: &Path) -> Result<Vec<PathBuf>> {
        self.locator.files(path, self.origin(option))
    }

    /// The line that sets an option, or else the component's.
    pub fn origin(&self, option: &str) -> &Origin {
        let setting = self.entry.options.iter().find(|setting| setting.key == option);
        setting.map_or(&self.entry.origin, |setting| &setting.origin)
    }

    /// Whether an option names environment variables, so that the model will not hold its value.
    pub fn is_reference(&self, option: &str) -> bool {
        self.entry.options.iter().any(|setting| setting.key == option && setting.is_reference)
    }

    pub fn error(&self, option: &str, problem: impl std::fmt::Display) -> Error {
        self.origin(option).error(format!("{}: {problem}", self.name()))
    }

    pub fn note(&self, option: &str, message: impl std::fmt::Display) {
        (self.report)(self.origin(option).note(format!("{}: {message}", self.name())));
    }

    fn blank_docs<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Vec<Doc> {
        texts.map(|text| Doc::new(Text::new(text, self.language.folding()))).collect()
    }

    fn process(&self, stages: Range<usize>, docs: &mut [Doc]) -> Result<()> {
        let (earlier, bar) = (self.earlier, progress::bar("reading examples", docs.len()));
        let is_large = docs.iter().map(|doc| doc.text.len()).sum::<usize>() > MOST_CHARS_IN_MEMORY;
        let shelf = is_large.then(Shelf::new).transpose().at(temp_dir())?;
        docs.par_chunks_mut(32).try_for_each(|docs| {
            earlier.rehearse(stages.clone(), docs)?;
            bar.inc(docs.len() as u64);
            let Some(shelf) = &shelf else { return Ok(()) };
            let mut vectors = docs.iter_mut().filter_map(|doc| doc.features.char_vectors.as_mut());
            vectors.try_for_each(|vectors| vectors.shelve(shelf)).at(temp_dir())
        })
    }
}
