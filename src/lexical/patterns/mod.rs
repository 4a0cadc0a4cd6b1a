//! The data's regexes and lookup tables, matched inside text that has no spaces.

mod python;

use std::sync::Arc;

use fancy_regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::Lookups;
use super::segmenter::straddles_words;
use crate::config::options::Count;
use crate::data::{NamedRegex, TrainingData};
use crate::doc::{PatternKind, PatternMatch};
use crate::error::{Error, Result};
use crate::text::{Folding, Text, keep_longest, splits_word};

/// Of one compiled regex. A counted repeat of a Unicode class, such as `\w{1,300}`, needs much.
const MOST_BYTES: usize = 64 << 20;

/// The options that Rasa's two regex components share.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct PatternOptions {
    pub case_sensitive: bool,
    pub use_lookup_tables: bool,
    pub use_regexes: bool,
    /// Whether a lookup entry must not cut a run of letters or of digits.
    pub use_word_boundaries: bool,
    /// The steps that one regex may take back on one message.
    pub backtrack_limit: Count<1, 1_000_000_000>,
}

impl Default for PatternOptions {
    fn default() -> Self {
        Self {
            case_sensitive: false,
            use_lookup_tables: true,
            use_regexes: true,
            use_word_boundaries: true,
            backtrack_limit: Count(1_000_000),
        }
    }
}

impl PatternOptions {
    fn compile(&self, pattern: &str) -> Result<Regex, Box<fancy_regex::Error>> {
        Ok(RegexBuilder::new(pattern)
            .case_insensitive(!self.case_sensitive)
            .backtrack_limit(self.backtrack_limit.0)
            .delegate_size_limit(MOST_BYTES)
            .build()?)
    }

    /// The pattern as this engine reads it; or an error at its line.
    pub fn translate(&self, regex: &NamedRegex, folding: Folding) -> Result<String> {
        let translated = python::translate(&regex.pattern, folding);
        let Err(error) = self.compile(&translated) else { return Ok(translated) };
        // The engine's positions count in the translation, so only its reason is passed on.
        let problem = match *error {
            fancy_regex::Error::ParseError(_, reason) => {
                format!("{reason}; put a backslash before a bracket or `*+?` that is meant literally")
            }
            other => format!("{other}; check its ranges, and lower any large count of repeats"),
        };
        Err(regex.origin.error(format!("the regex of `{}` is not valid: {problem}", regex.name)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredPatterns {
    /// Whether the regexes are for the text as it was typed. Otherwise they are for its folded view.
    #[serde(default)]
    match_original: bool,
    /// Whether an entry is passed over where it straddles two ordinary words.
    #[serde(default)]
    respect_words: bool,
    regexes: Vec<(Arc<str>, String)>,
    tables: Vec<Arc<str>>,
    lookups: Lookups,
}

impl StoredPatterns {
    /// The data's patterns whose names are `wanted`, or none if it has no such.
    pub fn collect(
        data: &TrainingData,
        folding: Folding,
        options: &PatternOptions,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>> {
        let regexes = data.regexes.iter().filter(|regex| options.use_regexes && wanted(&regex.name));
        let regexes =
            regexes.map(|regex| Ok((regex.name.as_str().into(), options.translate(regex, folding)?)));
        let regexes: Vec<_> = regexes.collect::<Result<_>>()?;

        let comparable =
            |entry: &str| if options.case_sensitive { folding.text(entry) } else { folding.lower(entry) };
        let mut listed = data.listed_values(comparable);
        listed.retain(|name, _| options.use_lookup_tables && wanted(name));
        let tables: Vec<_> = listed.keys().map(|&name| name.into()).collect();
        let entries = listed
            .values()
            .zip(0..)
            .flat_map(|(entries, table)| entries.iter().map(move |entry| (entry.as_str(), table)));
        Ok((!regexes.is_empty() || !tables.is_empty()).then(|| Self {
            match_original: true,
            respect_words: options.use_word_boundaries,
            regexes,
            tables,
            lookups: Lookups::new(entries),
        }))
    }

    pub fn compile(self, options: PatternOptions) -> Result<Patterns> {
        let compile =
            |(name, pattern): (_, String)| Ok((name, options.compile(&pattern).map_err(Error::model)?));
        let regexes = self.regexes.into_iter().map(compile).collect::<Result<_>>()?;
        Ok(Patterns {
            match_original: self.match_original,
            respect_words: self.respect_words,
            regexes,
            tables: self.tables,
            lookups: self.lookups,
            options,
        })
    }
}

pub struct Patterns {
    respect_words: bool,
    match_original: bool,
    regexes: Vec<(Arc<str>, Regex)>,
    tables: Vec<Arc<str>>,
    lookups: Lookups,
    options: PatternOptions,
}

impl Patterns {
    /// Within one lookup table the longest entry wins; matches of different names may overlap.
    pub fn find(&self, text: &Text) -> Result<Vec<PatternMatch>> {
        let mut matches = Vec::new();
        let view = if self.match_original { &text.original } else { &text.folded };
        for (name, regex) in &self.regexes {
            for found in regex.find_iter(view.as_str()) {
                let too_slow = |_| Error::Limit {
                    problem: format!(
                        "the regex of `{name}` passed its `backtrack_limit` on this message; simplify it, or raise the limit"
                    ),
                };
                let span = view.span(found.map_err(too_slow)?.range());
                matches.extend((!span.is_empty()).then(|| PatternMatch {
                    name: Arc::clone(name),
                    kind: PatternKind::Regex,
                    span,
                }));
            }
        }
        let view = if self.options.case_sensitive { &text.folded } else { &text.lower };
        let is_edge = |at| !(self.options.use_word_boundaries && splits_word(text.chars(), at));
        let mut listed = self.lookups.find(view.as_str(), is_edge);
        listed.retain(|&(span, _)| !(self.respect_words && straddles_words(text, span)));
        listed.sort_by_key(|&(_, table)| table);
        for found in listed.chunk_by(|a, b| a.1 == b.1) {
            matches.extend(keep_longest(found.to_vec(), |&(span, _)| span).into_iter().map(
                |(span, table)| PatternMatch {
                    name: Arc::clone(&self.tables[table as usize]),
                    kind: PatternKind::Lookup,
                    span,
                },
            ));
        }
        Ok(matches)
    }
}
