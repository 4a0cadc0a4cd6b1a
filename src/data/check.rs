//! Puts data in one fixed order, and finds what is doubtful about it as a whole.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Example, RelationExample, TrainingData};
use crate::error::Note;
use crate::text::{Folding, keep_longest};

impl TrainingData {
    /// Sorts everything and drops repeats, so that the order of files cannot change a model.
    pub fn settle(&mut self, folding: Folding) -> Vec<Note> {
        let mut notes = Vec::new();
        self.relations.sort_by(|a, b| a.identity().cmp(&b.identity()));
        self.relations.dedup_by(|a, b| a.identity() == b.identity());
        self.events.sort_by(|a, b| (&a.text, &a.events).cmp(&(&b.text, &b.events)));
        self.events.dedup_by(|a, b| (&a.text, &a.events) == (&b.text, &b.events));
        self.examples.iter_mut().for_each(|example| drop_overlaps(example, &mut notes));
        self.examples.sort_by(|a, b| a.identity().cmp(&b.identity()));
        self.examples.dedup_by(|repeat, first| {
            let same = repeat.identity() == first.identity();
            if same {
                notes.push(
                    repeat
                        .origin
                        .note(format!("this repeats the example at {}, and counts once", first.origin)),
                );
            }
            same
        });
        self.synonyms.sort_by(|a, b| (&a.value, &a.variant).cmp(&(&b.value, &b.variant)));
        self.regexes.sort_by(|a, b| (&a.name, &a.pattern).cmp(&(&b.name, &b.pattern)));
        self.regexes.dedup_by(|a, b| (&a.name, &a.pattern) == (&b.name, &b.pattern));
        self.lookups.sort_keys();
        self.responses.sort_keys();

        self.note_contradictions(&mut notes);
        self.note_thin_intents(&mut notes);
        self.note_ambiguous_synonyms(folding, &mut notes);
        self.note_gaps_in_domain(&mut notes);
        self.teach_entities_of_relations();
        notes
    }

    /// A relation's ends, if they have types, are also examples for the taggers.
    fn teach_entities_of_relations(&mut self) {
        let known: BTreeSet<&str> = self.examples.iter().map(|example| &*example.text).collect();
        let sentences =
            self.relations.chunk_by(|a, b| a.text == b.text).filter(|same| !known.contains(&*same[0].text));
        let examples = sentences.filter_map(|same| {
            let entities = same.iter().flat_map(RelationExample::entities).sorted().dedup().collect_vec();
            let entities = keep_longest(entities, |annotation| annotation.span);
            (!entities.is_empty()).then(|| Example { entities, ..same[0].annotated() })
        });
        let examples = examples.collect_vec();
        self.examples.extend(examples);
    }

    fn note_contradictions(&self, notes: &mut Vec<Note>) {
        for (a, b) in self.examples.iter().tuple_windows().filter(|(a, b)| a.text == b.text) {
            notes.push(b.origin.note(match (&a.intent, &b.intent) {
                (Some(there), Some(here)) if here != there => {
                    format!("`{}` is `{here}` here but `{there}` at {}; keep one", a.text, a.origin)
                }
                _ => format!("`{}` is labelled differently at {}; keep one", a.text, a.origin),
            }));
        }
    }

    fn note_thin_intents(&self, notes: &mut Vec<Note>) {
        let by_intent = self.examples.iter().into_group_map_by(|example| example.intent.as_deref());
        for (intent, examples) in by_intent.iter().sorted_by_key(|(intent, _)| **intent) {
            match (intent, examples.as_slice()) {
                (Some(intent), [only]) => {
                    notes.push(only.origin.note(format!("`{intent}` has one example; add a few more")))
                }
                (None, _) if by_intent.len() > 1 => notes.extend(examples.iter().map(|example| {
                    example.origin.note("this example has no intent, so it teaches entities only")
                })),
                _ => {}
            }
        }
    }

    fn note_ambiguous_synonyms(&self, folding: Folding, notes: &mut Vec<Note>) {
        let synonyms = self.all_synonyms();
        // An annotation speaks for its own type alone, and a listed synonym for all.
        let stated = self.annotations().filter(|(_, annotation)| annotation.value.is_some());
        let kinds =
            self.synonyms.iter().map(|_| None).chain(stated.map(|(_, annotation)| Some(&annotation.entity)));
        let mut first_by_variant = BTreeMap::new();
        for (synonym, kind) in synonyms.iter().zip(kinds) {
            let variant = folding.lower(&synonym.variant);
            let listed = first_by_variant.get(&(variant.clone(), None)).copied();
            let first: &super::Synonym =
                listed.unwrap_or_else(|| first_by_variant.entry((variant, kind)).or_insert(synonym));
            if first.value != synonym.value {
                notes.push(synonym.origin.note(format!(
                    "`{}` means `{}` here but `{}` at {}",
                    synonym.variant, synonym.value, first.value, first.origin
                )));
            }
        }
    }

    fn note_gaps_in_domain(&self, notes: &mut Vec<Note>) {
        let mut reported = BTreeSet::new();
        for example in &self.examples {
            let mut report = |message: String| {
                if reported.insert(message.clone()) {
                    notes.push(example.origin.note(message));
                }
            };
            if let Some(key) =
                example.response_key().filter(|key| !self.responses.contains_key(&format!("utter_{key}")))
            {
                report(format!("`{key}` has no response; add `utter_{key}` under `responses`"));
            }
            let Some(domain) = &self.domain else { continue };
            if let Some(intent) = example.base_intent().filter(|intent| !domain.has_intent(intent)) {
                report(format!("the intent `{intent}` is not in the domain"));
            }
            for annotation in
                example.entities.iter().filter(|annotation| !domain.entities.contains(&annotation.entity))
            {
                report(format!("the entity `{}` is not in the domain", annotation.entity));
            }
        }
    }
}

/// A tagger gives each character to one span.
fn drop_overlaps(example: &mut Example, notes: &mut Vec<Note>) {
    let is_tidy = |[a, b]: &[super::Annotation; 2]| a.span == b.span || a.span.end <= b.span.start;
    if example.entities.array_windows().all(is_tidy) {
        return;
    }
    let kept = keep_longest(example.entities.clone(), |annotation| annotation.span);
    for dropped in example.entities.iter().filter(|annotation| !kept.contains(annotation)) {
        let text = dropped.span.of(&example.text);
        notes.push(example.origin.note(format!(
            "`{text}` overlaps another annotation, and is not learned as `{}`",
            dropped.entity
        )));
    }
    example.entities = kept;
}
