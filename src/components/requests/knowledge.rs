//! What the bot's own examples say about how to read its messages.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::archive::raw;
use crate::data::{Example, TrainingData};
use crate::discourse::refusal::{self, Refusal};
use crate::discourse::{clauses, signs};
use crate::doc::FALLBACK_INTENT;
use crate::intent::scope::{self, Scope};
use crate::lexical::segmenter::COMMON_WORDS;
use crate::lexical::sounds::Sounds;
use crate::linear::{LinearModel, Problem};
use crate::pipeline::prelude::*;
use crate::text::{self, Key, Span, Text, is_han};

/// Of the words that slips are mended to. Values come first.
const MOST_TERMS: usize = 50_000;
/// An intent with this share of negated examples is about not wanting things: 不要辣, 别放葱.
const MOSTLY_NEGATED: f32 = 0.3;
/// A message of no more ideographs than this tells no story, however short the examples are.
const LONGEST_PLAIN: usize = 30;

/// What an intent is for. All but requests give way to a request in the same message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Request,
    Yes,
    No,
    /// A greeting, thanks, or other talk that asks nothing of the bot.
    Courtesy,
    /// Its examples are bare values.
    Inform,
}

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub purpose: Purpose,
    /// The heads of what its examples negate.
    pub negated: BTreeSet<Key>,
    /// If many of its examples are negated, the units of the others.
    pub affirmed: Option<BTreeSet<Key>>,
    pub entity_types: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct EntityType {
    /// Its commonest value in the examples.
    pub sample: Option<String>,
    pub longest: usize,
    pub has_words: bool,
    pub has_regex: bool,
    /// Whether examples mark it even where it is refused.
    pub is_kept_when_refused: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Term {
    pub text: String,
    /// The entity type whose value it is, if any.
    pub value_of: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Knowledge {
    pub scope: Scope,
    /// For each of the scope's labels.
    pub labels: Vec<Label>,
    pub entity_types: BTreeMap<String, EntityType>,
    /// Scores for yes and for no, from the examples and from built-in ones.
    pub yes_no: LinearModel,
    pub terms: Vec<Term>,
    pub sounds: Sounds,
    /// The [`size`] that all but the longest examples stay within.
    usual_size: usize,
    /// Whether the examples put spaces between Chinese words, so that a space ends no clause.
    pub has_spaced_words: bool,
    #[serde(with = "raw")]
    examples: FxHashSet<Key>,
    /// The terms, the words and the pairs of ideographs that the data has.
    #[serde(with = "raw")]
    spellings: FxHashSet<Key>,
}

/// The same for texts that differ only in the marks at their ends.
fn identity(text: &Text) -> Key {
    let bare = text.lower.as_str().trim_matches(|c: char| !c.is_alphanumeric());
    Key::of(if bare.is_empty() { text.lower.as_str() } else { bare })
}

/// In ideographs, each of which says about as much as three letters.
fn size(text: &Text) -> usize {
    text.chars().iter().map(|c| if c.is_ascii() { 1 } else { 3 }).sum::<usize>() / 3
}

type Case<'a> = (&'a Example, &'a Doc);

impl Knowledge {
    pub fn learn(training: &Training) -> Result<Self> {
        let docs = training.docs()?;
        let cases = training
            .data
            .examples
            .iter()
            .zip(docs.iter())
            .filter(|(example, _)| example.intent.is_some())
            .collect_vec();
        let by_label = cases
            .iter()
            .copied()
            .into_group_map_by(|(example, _)| example.intent.as_deref().unwrap_or_default());
        let labelled = cases.iter().map(|&(example, doc)| {
            (
                doc,
                example.intent.as_deref().unwrap_or_default(),
                example.entities.iter().map(|entity| entity.span).collect(),
            )
        });
        let background = training.featurize(scope::background(training.language))?;
        let scope = Scope::fit(&labelled.collect_vec(), &background);

        let [yes, no] = signs::yes_and_no(training.language).map(|answers| training.featurize(answers));
        let answers = [yes?, no?];
        let listed = answers.each_ref().map(|docs| docs.iter().map(|doc| identity(&doc.text)).collect());
        let labels =
            scope.labels.iter().map(|name| Label::learn(name, &by_label[&**name], &listed)).collect_vec();
        let own = scope.labels.iter().zip(&labels).flat_map(|(name, label)| {
            by_label[&**name].iter().take(20).map(|(_, doc)| (*doc, label.purpose))
        });
        let built_in = answers
            .iter()
            .zip([Purpose::Yes, Purpose::No])
            .flat_map(|(docs, purpose)| docs.iter().map(move |doc| (doc, purpose)));
        let others = background.iter().step_by(4).map(|doc| (doc, Purpose::Request));
        let (points, purposes): (Vec<_>, Vec<_>) =
            own.chain(built_in).chain(others).map(|(doc, purpose)| (scope.point(doc), purpose)).unzip();
        let yes_no = Problem::new(&points, 2.0)
            .solve(2, |class, point| Some(purposes[point] == [Purpose::Yes, Purpose::No][class]));

        let sizes = cases.iter().map(|(_, doc)| size(&doc.text));
        let usual_size = sizes.k_largest(cases.len().div_ceil(20)).last().unwrap_or_default();
        let is_spaced = |(_, doc): &&Case| {
            doc.text.chars().array_windows().any(|&[a, space, b]| space == ' ' && is_han(a) && is_han(b))
        };
        let terms = terms(training, &cases);
        let pairs = cases.iter().flat_map(|(_, doc)| {
            doc.text.chars().array_windows::<2>().map(|pair| Key::of(&String::from_iter(pair)))
        });
        Ok(Self {
            entity_types: entity_types(training.data, &cases),
            examples: cases.iter().map(|(_, doc)| identity(&doc.text)).collect(),
            spellings: terms
                .iter()
                .map(|term| Key::of(&training.language.folding().lower(&term.text)))
                .chain(pairs)
                .collect(),
            sounds: Sounds::of(terms.iter().map(|term| &*term.text)),
            scope,
            labels,
            yes_no,
            usual_size,
            has_spaced_words: cases.iter().filter(is_spaced).count() > cases.len() / 5,
            terms,
        })
    }

    pub fn is_unusually_long(&self, text: &Text) -> bool {
        size(text) > self.usual_size.max(LONGEST_PLAIN)
    }

    pub fn is_example(&self, text: &Text) -> bool {
        self.examples.contains(&identity(text))
    }

    pub fn has_spelling(&self, lower: &str) -> bool {
        self.spellings.contains(&Key::of(lower))
    }

    /// The intent of a label: `faq` for `faq/refund`.
    pub fn intent(&self, label: usize) -> &str {
        self.scope.labels[label].split('/').next().unwrap_or_default()
    }

    pub fn with_purpose(&self, purpose: Purpose) -> impl Iterator<Item = usize> {
        self.labels.iter().positions(move |label| label.purpose == purpose)
    }
}

impl Label {
    fn learn(name: &str, cases: &[Case], [yes, no]: &[FxHashSet<Key>; 2]) -> Self {
        let count = |holds: &dyn Fn(&Case) -> bool| cases.iter().filter(|case| holds(case)).count() as f32;
        let is_often =
            |holds: &dyn Fn(&Case) -> bool| count(holds) >= (0.25 * cases.len() as f32).clamp(1.5, 4.0);
        let is_bare_value = |(example, doc): &Case| {
            2 * example.entities.iter().map(|entity| entity.span.len()).sum::<usize>() >= doc.text.len()
                && example
                    .entities
                    .iter()
                    .all(|entity| doc.text.len() <= entity.span.len() + 2 || example.entities.len() == 1)
        };
        let purpose = match name {
            _ if name.contains('/') => Purpose::Request,
            FALLBACK_INTENT => Purpose::Courtesy,
            _ if name == "affirm" || is_often(&|(_, doc)| yes.contains(&identity(&doc.text))) => Purpose::Yes,
            _ if name == "deny" || is_often(&|(_, doc)| no.contains(&identity(&doc.text))) => Purpose::No,
            _ if is_often(&|(_, doc)| signs::is_courtesy(doc.text.lower.as_str())) => Purpose::Courtesy,
            _ if name == "inform"
                || count(&is_bare_value) >= 0.5 * cases.len() as f32
                    && is_often(&|(example, doc)| {
                        example.entities.iter().any(|entity| entity.span.len() == doc.text.len())
                    }) =>
            {
                Purpose::Inform
            }
            _ => Purpose::Request,
        };
        // In a longer example the negated clause may be the part that is not asked for.
        let refusal = |doc: &Doc| {
            refusal::find(doc.text.lower.as_str()).filter(|_| clauses::split(&doc.text, |_| false).len() == 1)
        };
        let is_mostly_negated =
            count(&|(_, doc)| refusal(doc).is_some()) >= MOSTLY_NEGATED * cases.len() as f32;
        let affirmed = cases.iter().filter(|(_, doc)| refusal(doc).is_none());
        let affirmed = affirmed.flat_map(|(_, doc)| {
            text::units(doc.text.chars()).into_iter().map(|unit| Key::of(doc.text.lower.slice(unit)))
        });
        Self {
            purpose,
            negated: cases.iter().filter_map(|(_, doc)| refusal(doc)).map(|refusal| refusal.head).collect(),
            affirmed: is_mostly_negated.then(|| affirmed.collect()),
            entity_types: cases
                .iter()
                .flat_map(|(example, _)| &example.entities)
                .map(|entity| entity.entity.clone())
                .collect(),
        }
    }
}

fn entity_types(data: &TrainingData, cases: &[Case]) -> BTreeMap<String, EntityType> {
    let mut types = BTreeMap::<String, EntityType>::new();
    let annotated =
        data.annotations().map(|(example, entity)| (&*entity.entity, entity.span.of(&example.text)));
    let listed =
        data.lookups.iter().flat_map(|(name, entries)| entries.iter().map(move |entry| (&**name, &**entry)));
    for (kind, value) in annotated.clone().chain(listed) {
        let facts = types.entry(kind.to_owned()).or_default();
        facts.longest = facts.longest.max(value.chars().count());
        facts.has_words |= value.contains(char::is_alphabetic);
    }
    for (_, (kind, value)) in annotated.sorted().dedup_with_count().sorted() {
        types.entry(kind.to_owned()).or_default().sample = Some(value.to_owned());
    }
    data.regexes.iter().for_each(|regex| types.entry(regex.name.clone()).or_default().has_regex = true);
    for (example, doc) in cases.iter().filter(|(example, _)| !example.entities.is_empty()) {
        let clauses = clauses::split(&doc.text, |_| false);
        for clause in clauses.iter().filter(|_| clauses.len() > 1) {
            let words = doc.text.lower.slice(*clause);
            let Some(Refusal { cue, .. }) = refusal::find(words) else { continue };
            // A title may hold the refusing word itself.
            let cue = clause.start + words[..cue.start].chars().count();
            let is_refused = |span: Span| span.overlaps(*clause) && !span.range().contains(&cue);
            for entity in example.entities.iter().filter(|entity| is_refused(entity.span)) {
                types.entry(entity.entity.clone()).or_default().is_kept_when_refused = true;
            }
        }
    }
    types
}

/// The values of closed lists, then the examples' own words.
fn terms(training: &Training, cases: &[Case]) -> Vec<Term> {
    let data = training.data;
    let listed = data.listed_values(str::to_owned);
    let listed = listed
        .iter()
        .flat_map(|(&kind, values)| values.iter().map(move |value| (value.as_str(), Some(kind))));
    // Where values hardly repeat, as people's names do, a new one that sounds alike is no slip.
    let annotated = data
        .annotations()
        .map(|(example, entity)| (&*entity.entity, entity.span.of(&example.text)))
        .into_group_map();
    let closed = annotated
        .iter()
        .sorted()
        .filter(|(_, values)| 4 * values.iter().unique().count() <= 3 * values.len());
    let closed = closed.flat_map(|(&kind, values)| values.iter().map(move |&value| (value, Some(kind))));

    let mut words = Vec::new();
    let mut pairs = Vec::new();
    for (example, doc) in cases {
        let is_free = |span: &text::Span| !example.entities.iter().any(|entity| entity.span.overlaps(*span));
        let cut = COMMON_WORDS
            .tag(doc.text.lower.as_str(), false)
            .into_iter()
            .map(|word| text::Span::new(word.start, word.end));
        words.extend(
            cut.chain(text::units(doc.text.chars())).filter(is_free).map(|span| doc.text.lower.slice(span)),
        );
        let spans = (2..=doc.text.len()).map(|end| text::Span::new(end - 2, end)).filter(is_free);
        pairs.extend(
            spans
                .map(|span| (doc.text.lower.slice(span), &example.intent))
                .filter(|(pair, _)| pair.chars().all(is_han)),
        );
    }
    // A trade has words that the dictionary lacks: a pair that recurs in one intent alone is taken for one.
    let pairs = pairs.into_iter().sorted().collect_vec();
    let coined = pairs
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|same| same.len() > 1 && same.iter().all_equal())
        .map(|same| same[0].0);
    let words = words
        .into_iter()
        .sorted()
        .dedup_with_count()
        .sorted_by_key(|&(count, _)| std::cmp::Reverse(count))
        .map(|(_, word)| word);
    let all =
        listed.chain(closed).chain(words.chain(coined).map(|word| (word, None))).unique_by(|&(text, _)| text);
    all.take(MOST_TERMS)
        .map(|(text, kind)| Term { text: text.to_owned(), value_of: kind.map(str::to_owned) })
        .collect()
}
