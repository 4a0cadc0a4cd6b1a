//! Results under Rasa's names and in its shapes. As there, entities are scored by the token.

use itertools::Itertools;
use serde_json::{Value, json};

use super::labels::{Confusions, Tally};
use super::trial::Trial;
use super::{Evaluation, Outcome};
use crate::text::{self, Span};
use crate::wire::WireEntity;

/// Every answer that is not right, as the page judges them.
pub const ERRORS_FILE: &str = "pipeline_errors.json";

/// The results for intents, for responses or for one extractor.
struct Part {
    confusions: Confusions,
    predictions: Option<Vec<Value>>,
    errors: Vec<Value>,
    successes: Vec<Value>,
}

impl Part {
    /// `keys` name the truth, the prediction in a list of them, and the prediction of an error.
    fn of_labels<'a>(
        cases: impl Iterator<Item = (&'a str, &'a str, Option<&'a str>, f32)>,
        keys: [&str; 3],
    ) -> Option<Self> {
        let cases = Some(cases.collect_vec()).filter(|cases| !cases.is_empty())?;
        let detail = |is_right: bool| {
            let chosen = cases.iter().filter(|(_, gold, found, _)| (Some(*gold) == *found) == is_right);
            chosen.map(|(text, gold, name, confidence)| json!({ "text": text, keys[0]: gold, keys[2]: { "name": name, "confidence": confidence } })).collect()
        };
        let predictions = cases.iter().map(|(text, gold, name, confidence)| json!({ "text": text, keys[0]: gold, keys[1]: name, "confidence": confidence }));
        Some(Self {
            confusions: Confusions::new(cases.iter().map(|&(_, gold, found, _)| (Some(gold), found))),
            predictions: Some(predictions.collect()),
            errors: detail(false),
            successes: detail(true),
        })
    }

    fn to_json(&self) -> Value {
        let mut json = json!({
            "report": self.confusions.report(),
            "precision": self.confusions.mean(Tally::precision, true),
            "f1_score": self.confusions.mean(Tally::f1, true),
            "accuracy": self.confusions.accuracy(),
            "errors": self.errors,
        });
        self.predictions.iter().for_each(|predictions| json["predictions"] = json!(predictions));
        json
    }
}

/// Each token's true label and the one that `extractor` gave it, such as `city.departure`.
fn token_labels(Trial { gold, doc, .. }: &Trial, extractor: &str) -> Vec<(Option<String>, Option<String>)> {
    let label = |kind: &str, group: Option<&str>, role: Option<&str>| {
        [Some(kind), group, role].into_iter().flatten().join(".")
    };
    let truth = gold
        .entities
        .iter()
        .map(|gold| (gold.span, label(&gold.entity, gold.group.as_deref(), gold.role.as_deref())))
        .collect_vec();
    let own = doc.entities.iter().filter(|entity| entity.extractor.as_deref() == Some(extractor));
    let found = own.map(|entity| {
        let [group, role] =
            [&entity.group, &entity.role].map(|labelled| labelled.as_ref().map(|labelled| &*labelled.name));
        (entity.span, label(&entity.kind, group, role))
    });
    let found = found.collect_vec();
    let over = |marks: &[(Span, String)], token: Span| {
        let touching = marks.iter().filter(|(span, _)| span.overlaps(token));
        touching
            .max_by_key(|(span, _)| span.end.min(token.end) - span.start.max(token.start))
            .map(|(_, label)| label.clone())
    };
    let tokens = if doc.tokens.is_empty() {
        text::units(doc.text.chars())
    } else {
        doc.tokens.iter().map(|token| token.span).collect()
    };
    tokens.into_iter().map(|token| (over(&truth, token), over(&found, token))).collect()
}

impl Evaluation {
    fn intents(&self) -> Option<Part> {
        let cases = self.with_intents().map(|case| {
            (
                &*case.gold.text,
                case.gold.base_intent().unwrap_or_default(),
                case.best().map(|best| &*best.name),
                case.confidence(),
            )
        });
        Part::of_labels(cases, ["intent", "predicted", "intent_prediction"])
    }

    fn responses(&self) -> Option<Part> {
        let cases = self.examples.iter().filter(|case| !case.doc.selections.is_empty()).filter_map(
            |Trial { gold, doc, .. }| {
                let choice = doc
                    .response_key(gold.base_intent()?)
                    .or_else(|| doc.selections.first()?.ranking.first())?;
                Some((&*gold.text, gold.response_key()?, Some(&*choice.name), choice.confidence))
            },
        );
        Part::of_labels(
            cases,
            [
                "intent_response_key_target",
                "intent_response_key_prediction",
                "intent_response_key_prediction",
            ],
        )
    }

    fn entities(&self) -> impl Iterator<Item = (&str, Part)> {
        let has_gold = self.examples.iter().any(|case| !case.gold.entities.is_empty());
        self.extractors.iter().filter(move |_| has_gold).map(|extractor| {
            let labelled = self.examples.iter().map(|case| (case, token_labels(case, extractor))).collect_vec();
            let detail = |test: fn(&(Option<String>, Option<String>)) -> bool| {
                let chosen = labelled.iter().filter(|(_, tokens)| tokens.iter().any(test));
                let entry = |(Trial { gold, doc, .. }, _): &(&Trial, _)| {
                    let entities = gold.entities.iter().map(|annotation| annotation.to_json(&gold.text)).collect_vec();
                    json!({ "text": gold.text, "entities": entities, "predicted_entities": WireEntity::merged(doc) })
                };
                chosen.map(entry).collect()
            };
            let (errors, successes) = (detail(|(gold, found)| gold != found), detail(|(gold, found)| gold.is_some() && gold == found));
            let confusions = Confusions::new(labelled.into_iter().flat_map(|(_, tokens)| tokens));
            (&**extractor, Part { confusions, predictions: None, errors, successes })
        })
    }

    /// The names and contents of the JSON files of `mingbai test`.
    pub fn files(&self, with_successes: bool) -> Vec<(String, Value)> {
        let mut files = vec![("summary.json".to_owned(), json!(self.summary()))];
        let misses = self.rows().filter(|row| row.outcome != Outcome::Right).collect_vec();
        files.extend((!misses.is_empty()).then(|| (ERRORS_FILE.to_owned(), json!(misses))));
        let named = [("intent", self.intents()), ("response_selection", self.responses())];
        for (name, part) in
            named.into_iter().filter_map(|(name, part)| Some((name, part?))).chain(self.entities())
        {
            files.push((format!("{name}_report.json"), part.confusions.report()));
            files.extend(
                (!part.errors.is_empty()).then(|| (format!("{name}_errors.json"), part.errors.into())),
            );
            files.extend(with_successes.then(|| (format!("{name}_successes.json"), part.successes.into())));
        }
        let scores = |tally: Tally| json!({ "precision": tally.precision(), "recall": tally.recall(), "f1-score": tally.f1(), "support": tally.gold });
        let spans: Value =
            self.entity_tallies().into_iter().map(|(kind, tally)| (kind, scores(tally))).collect();
        files.extend((spans != json!({})).then(|| ("entity_span_report.json".to_owned(), spans)));
        if !self.relations.is_empty() {
            let curve = self.relation_curve().into_iter();
            let curve = curve.map(|(threshold, tally)| json!({ "threshold": threshold, "precision": tally.precision(), "recall": tally.recall() }));
            files.extend([
                ("relation_report.json".to_owned(), self.relation_confusions().report()),
                ("relation_curve.json".to_owned(), curve.collect()),
            ]);
        }
        files
    }

    /// The body of an answer from `POST /model/test/intents`.
    pub fn to_api_json(&self) -> Value {
        let entities: Value = self.entities().map(|(name, part)| (name, part.to_json())).collect();
        let [mut intents, mut responses] =
            [self.intents(), self.responses()].map(|part| part.map(|part| part.to_json()));
        let mut entities = Some(entities).filter(|entities| *entities != json!({}));
        if self.is_cross_validation {
            // Rasa then has no null part, and no level for the extractor's name.
            entities = self.entities().next().map(|(_, part)| part.to_json());
            for part in [&mut intents, &mut entities, &mut responses] {
                part.get_or_insert_with(
                    || json!({ "report": {}, "precision": null, "f1_score": null, "errors": [] }),
                );
            }
        }
        json!({ "intent_evaluation": intents, "entity_evaluation": entities, "response_selection_evaluation": responses, "summary": self.summary() })
    }
}
