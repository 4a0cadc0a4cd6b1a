//! Turns a config's entries into components in running order, before anything is trained.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value};

use super::advice::{unfed, unknown};
use super::names::{ANY_TOKENIZER, Name, PREFERRED};
use crate::config::{Config, Entry, Setting};
use crate::error::{Note, Result, suggestion};
use crate::pipeline::{Component, Datum, Kind, Material, run_order};
use crate::text::Language;

/// The packages whose class paths are built-in components.
const PACKAGES: [&str; 4] = ["rasa.", "rasa_nlu.", "rasa_nlu_gao.", "mingbai."];

pub struct PlannedStage {
    pub entry: Entry,
    pub kind: Kind,
    pub component: Box<dyn Component>,
    /// Every option, defaults included.
    pub options: Value,
}

impl PlannedStage {
    fn new(entry: Entry, kind: Kind, given: Map<String, Value>) -> Result<Self> {
        let configured = kind.configure(given.into());
        let configured = configured.map_err(|error| entry.origin.error(error.to_string()))?;
        Ok(Self { entry, kind, component: configured.component, options: configured.options })
    }

    fn of_class(entry: Entry, kind: Kind) -> Result<Self> {
        let settings: Vec<_> =
            entry.options.iter().filter_map(|setting| setting.expanded().transpose()).try_collect()?;
        let mut given: Map<_, _> = settings.into_iter().map(|setting| (setting.key, setting.value)).collect();
        given.insert(Kind::CLASS_OPTION.to_owned(), entry.name.as_str().into());
        Self::new(entry, kind, given)
    }

    /// What a model file keeps of the options. Text that came from the environment may be a secret,
    /// so it is left out, and the reference to it is given apart.
    pub fn stored_options(&self) -> (Value, BTreeMap<String, String>) {
        let (mut options, mut references) = (self.options.clone(), BTreeMap::new());
        for setting in &self.entry.options {
            let is_text =
                matches!(options[&setting.key], Value::String(_) | Value::Array(_) | Value::Object(_));
            if let (Some(reference), Some(options), true) =
                (setting.reference(), options.as_object_mut(), is_text)
            {
                options.shift_remove(&setting.key);
                references.insert(setting.key.clone(), reference.to_owned());
            }
        }
        (options, references)
    }
}

/// The components that a plan can be made of.
#[derive(Clone, Copy)]
pub struct Planner<'a>(pub &'a [Kind]);

impl Planner<'_> {
    /// Of two with one name, the later.
    pub fn kind(self, name: &str) -> Option<Kind> {
        self.0.iter().rfind(|kind| kind.name == name).copied()
    }

    /// What the config's components learn from. It is known before the data, and so the language, is.
    pub fn materials(self, config: &Config) -> Vec<Material> {
        let bare = |entry: &Entry| Entry { options: Vec::new(), ..entry.clone() };
        let stages = config
            .entries
            .iter()
            .filter_map(|entry| self.stage(bare(entry), &Language::new("zh"), &drop).ok()?);
        stages.flat_map(|stage| stage.component.learns_from()).copied().collect()
    }

    pub fn plan(
        self,
        config: &Config,
        language: &Language,
        report: &dyn Fn(Note),
    ) -> Result<Vec<PlannedStage>> {
        let mut steps = Vec::new();
        for entry in config.pipeline(language)? {
            if let Some(brought) = Name::find(entry.short_name()).and_then(|name| name.brings) {
                let brought =
                    Entry { name: brought.to_owned(), options: Vec::new(), origin: entry.origin.clone() };
                steps.extend(self.stage(brought, language, report)?);
            }
            steps.extend(self.stage(entry, language, report)?);
        }
        for datum in [Datum::Tokens, Datum::SentenceVector, Datum::Requests] {
            keep_one_giver(&mut steps, datum, report);
        }
        let flows = steps.iter().map(|step| step.component.flow()).collect_vec();
        if let Some((step, flow)) = steps.iter().zip(&flows).rfind(|(_, flow)| !flow.is_fed_by(&flows)) {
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

    /// None if the entry is left out.
    pub fn stage(
        self,
        entry: Entry,
        language: &Language,
        report: &dyn Fn(Note),
    ) -> Result<Option<PlannedStage>> {
        let short = entry.short_name();
        let say = |message: &str| report(entry.origin.note(format!("{short}: {message}")));
        let is_built_in =
            short == entry.name || PACKAGES.iter().any(|package| entry.name.starts_with(package));
        let spelled = if is_built_in { short } else { &entry.name };
        // Taggers work on characters, so little hangs on whose tokenizer cuts the words.
        let is_foreign_tokenizer =
            !is_built_in && self.kind(spelled).is_none() && short.to_lowercase().ends_with("tokenizer");
        let name = Name::find(if is_foreign_tokenizer { ANY_TOKENIZER } else { spelled });
        let component = match name.map_or(Ok(spelled), |name| name.component(language)) {
            Ok(component) => component,
            Err(reason) => {
                say(&format!("left out: {reason}"));
                return Ok(None);
            }
        };
        let kind =
            match (self.kind(component).filter(|kind| kind.name != Kind::PYTHON), self.kind(Kind::PYTHON)) {
                (Some(kind), _) => kind,
                (None, Some(python)) if !is_built_in => {
                    return PlannedStage::of_class(entry, python).map(Some);
                }
                _ => return Err(unknown(&entry, self.0)),
            };
        if let Some(replacement) = name.and_then(|name| name.replacement) {
            say(&format!("replaced by {replacement}"));
        }

        let mut options: Map<String, Value> =
            serde_json::from_str(name.map_or("{}", |name| name.preset)).expect("presets are JSON objects");
        let defaults = PlannedStage::new(entry.clone(), kind, options.clone())?.options;
        let ours = defaults.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect_vec();
        let rasas =
            name.into_iter().flat_map(|name| name.options).flat_map(|list| list.split(' ')).collect_vec();
        let mut idle = Vec::new();
        for setting in &entry.options {
            if ours.contains(&setting.key.as_str()) {
                if let Some(setting) = setting.expanded()? {
                    options.insert(setting.key.clone(), accepted_value(kind, &setting, short)?);
                }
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
        PlannedStage::new(entry, kind, options).map(Some)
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
fn keep_one_giver(steps: &mut Vec<PlannedStage>, datum: Datum, report: &dyn Fn(Note)) {
    let givers = steps.iter().positions(|step| step.component.flow().gives.contains(&datum)).collect_vec();
    let Some(&kept) = givers
        .iter()
        .rev()
        .max_by_key(|&&at| (steps[at].kind.name == PREFERRED, steps[at].entry.options.len()))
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
