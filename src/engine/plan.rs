//! Turns a config's entries into components in running order, before anything is trained.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::Engine;
use super::names::{NAMES, Name, Target};
use crate::config::{Config, Entry, Setting};
use crate::error::{Error, Note, Result, suggestion};
use crate::pipeline::{Component, Datum, Flow, Kind, run_order};
use crate::text::Language;

/// The packages whose class paths are built-in components.
const PACKAGES: [&str; 4] = ["rasa.", "rasa_nlu.", "rasa_nlu_gao.", "mingbai."];

pub(super) struct Step {
    pub entry: Entry,
    pub kind: &'static str,
    pub component: Box<dyn Component>,
    pub options: Value,
}

impl Engine {
    pub(super) fn plan(
        &self,
        config: &Config,
        language: &Language,
        report: &dyn Fn(Note),
    ) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for entry in config.pipeline(language)? {
            if Name::find(entry.short_name()).is_some_and(|name| name.brings_encoder) {
                let encoder = Entry {
                    name: "BertVectorsFeaturizer".to_owned(),
                    options: Vec::new(),
                    origin: entry.origin.clone(),
                };
                steps.extend(self.step(encoder, language, report)?);
            }
            steps.extend(self.step(entry, language, report)?);
        }
        for datum in [Datum::Tokens, Datum::SentenceVector] {
            keep_one_giver(&mut steps, datum, report);
        }
        let flows = steps.iter().map(|step| step.component.flow()).collect_vec();
        if let Some((step, flow)) = steps.iter().zip(&flows).find(|(_, flow)| !flow.is_fed_by(&flows)) {
            return Err(unfed(&step.entry, flow));
        }
        let order = run_order(&flows);
        Ok(steps
            .into_iter()
            .enumerate()
            .sorted_by_key(|(index, _)| order.iter().position(|at| at == index))
            .map(|(_, step)| step)
            .collect())
    }

    fn step(&self, entry: Entry, language: &Language, report: &dyn Fn(Note)) -> Result<Option<Step>> {
        let short = entry.short_name();
        let say = |message: &str| report(entry.origin.note(format!("{short}: {message}")));
        let is_built_in =
            short == entry.name || PACKAGES.iter().any(|package| entry.name.starts_with(package));
        let spelled = if is_built_in { short } else { &entry.name };
        let name = Name::find(spelled);
        let component = match name.map(|name| name.target) {
            None => spelled,
            Some(Target::Component(component)) => component,
            Some(Target::ForChinese(component, _)) if language.is_chinese() => component,
            Some(Target::Tokenizer) if language.is_chinese() => "JiebaTokenizer",
            Some(Target::Tokenizer) => "WhitespaceTokenizer",
            Some(Target::Nothing(reason) | Target::ForChinese(_, reason)) => {
                say(&format!("left out: {reason}"));
                return Ok(None);
            }
        };
        let kind = self.kind(component).ok_or_else(|| self.unknown(&entry))?;
        if let Some(replacement) = name.and_then(|name| name.replacement) {
            say(&format!("replaced by {replacement}"));
        }

        let configure = |options: &Map<String, Value>| {
            kind.configure(options.clone().into()).map_err(|error| entry.origin.error(error.to_string()))
        };
        let mut options: Map<String, Value> =
            serde_json::from_str(name.map_or("{}", |name| name.preset)).expect("presets are JSON objects");
        let defaults = configure(&options)?.options;
        let ours = defaults.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect_vec();
        let rasas =
            name.into_iter().flat_map(|name| name.options).flat_map(|list| list.split(' ')).collect_vec();
        let mut idle = Vec::new();
        for setting in &entry.options {
            if ours.contains(&setting.key.as_str()) {
                options.insert(setting.key.clone(), accepted_value(kind, setting, short)?);
            } else if rasas.contains(&setting.key.as_str()) {
                idle.push(format!("`{}`", setting.key));
            } else {
                let hint = suggestion(&setting.key, rasas.iter().chain(&ours).copied());
                report(
                    setting
                        .origin
                        .note(format!("{short}: the unknown option `{}` is ignored{hint}", setting.key)),
                );
            }
        }
        if !idle.is_empty() {
            say(&format!(
                "{} {} no effect here",
                idle.join(", "),
                if idle.len() == 1 { "has" } else { "have" }
            ));
        }
        let configured = configure(&options)?;
        Ok(Some(Step {
            kind: kind.name,
            component: configured.component,
            options: configured.options,
            entry,
        }))
    }

    fn unknown(&self, entry: &Entry) -> Error {
        let known = || {
            NAMES
                .iter()
                .flat_map(|name| name.spellings.split(' '))
                .chain(self.kinds.iter().map(|kind| kind.name))
        };
        let short = entry.short_name();
        if short == entry.name {
            return entry
                .origin
                .error(format!("there is no component `{short}`{}", suggestion(short, known())));
        }
        const BY_JOB: [(&str, &str); 7] = [
            ("tokenizer", "JiebaTokenizer"),
            ("featurizer", "BertVectorsFeaturizer"),
            ("match", "RegexEntityExtractor"),
            ("lookup", "RegexEntityExtractor"),
            ("regex", "RegexEntityExtractor"),
            ("extractor", "CRFEntityExtractor"),
            ("classifier", "DIETClassifier"),
        ];
        let by_job =
            BY_JOB.iter().find(|(job, _)| short.to_lowercase().contains(job)).map(|(_, stage)| *stage);
        let cure = match known().find(|name| *name == short).or(by_job) {
            Some(stage) => format!("try the built-in `{stage}` in its place"),
            None => {
                "no built-in stage seems to do its job, so remove it, or do that work in your bot".to_owned()
            }
        };
        entry.origin.error(format!("`{}` is a Python class, which mingbai cannot run; {cure}", entry.name))
    }
}

/// The value as typed, or else as it was surely meant: `"100"` for 100, `1.0` or `no` for text.
fn accepted_value(kind: Kind, setting: &Setting, component: &str) -> Result<Value> {
    let check =
        |value: &Value| kind.configure(Value::from_iter([(setting.key.clone(), value.clone())])).map(drop);
    let Err(refusal) = check(&setting.value) else { return Ok(setting.value.clone()) };
    let readings = setting.spelling.iter().flat_map(|spelling| {
        let lower = spelling.to_lowercase();
        let switch = ["no", "yes", "off", "on"]
            .iter()
            .position(|word| *word == lower)
            .map(|at| Value::Bool(at % 2 == 1));
        [Some(spelling.as_str().into()), serde_json::from_str(&lower).ok(), switch, Some(lower.into())]
    });
    let meant = readings.flatten().find(|value| check(value).is_ok());
    meant.ok_or_else(|| {
        setting.origin.error(format!("{component}: `{}` cannot be {}: {refusal}", setting.key, setting.value))
    })
}

/// A doc has one set of tokens and one of vectors. The stage that the config says most about stays.
fn keep_one_giver(steps: &mut Vec<Step>, datum: Datum, report: &dyn Fn(Note)) {
    let givers = steps.iter().positions(|step| step.component.flow().gives.contains(&datum)).collect_vec();
    let Some(&kept) = givers
        .iter()
        .rev()
        .max_by_key(|&&at| (steps[at].kind == "JiebaTokenizer", steps[at].entry.options.len()))
    else {
        return;
    };
    let name = steps[kept].entry.short_name().to_owned();
    for &at in givers.iter().rev().filter(|&&at| at != kept) {
        let entry = steps.remove(at).entry;
        if entry.short_name() != name || !entry.options.is_empty() {
            report(entry.origin.note(format!("{}: left out: {name} does the same job", entry.short_name())));
        }
    }
}

fn unfed(entry: &Entry, flow: &Flow) -> Error {
    let (what, cure) = match flow.needs.first() {
        Some(Datum::Tokens) => ("tokens", "JiebaTokenizer or WhitespaceTokenizer"),
        Some(Datum::Intent | Datum::Verdict) => ("an intent", "a classifier, such as DIETClassifier"),
        Some(Datum::Entities) => ("entities", "an extractor, such as CRFEntityExtractor"),
        Some(Datum::Patterns) => ("pattern matches", "RegexFeaturizer"),
        _ => ("features", "CountVectorsFeaturizer or BertVectorsFeaturizer"),
    };
    entry.origin.error(format!("{} needs {what}, which no other stage gives; add {cure}", entry.short_name()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Origin;

    #[test]
    fn every_name_of_every_generation_is_understood() {
        for (spelling, language) in
            NAMES.iter().flat_map(|name| name.spellings.split(' ')).cartesian_product(["zh", "en"])
        {
            let entry = Entry {
                name: format!("rasa.nlu.{spelling}"),
                options: Vec::new(),
                origin: Origin::default(),
            };
            assert!(Engine::default().step(entry, &Language::new(language), &drop).is_ok(), "{spelling}");
        }
    }
}
