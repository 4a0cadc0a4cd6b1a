use std::str::FromStr;

use serde_json::{Map, Value, json};

use super::{Reply, WireEntity};

#[derive(Clone, Copy, Debug)]
pub enum Emulation {
    Luis,
    Wit,
    Dialogflow,
}

impl FromStr for Emulation {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "luis" => Ok(Self::Luis),
            "wit" => Ok(Self::Wit),
            "dialogflow" => Ok(Self::Dialogflow),
            _ => Err(
                "Invalid parameter value for 'emulation_mode'. Should be one of 'WIT', 'LUIS', 'DIALOGFLOW'.",
            ),
        }
    }
}

impl Reply<'_> {
    pub fn emulate(&self, emulation: Emulation, response_id: &str) -> Value {
        match emulation {
            Emulation::Luis => self.luis(),
            Emulation::Wit => self.wit(),
            Emulation::Dialogflow => self.dialogflow(response_id),
        }
    }

    /// A list under each key, of what `item` makes of the entities that have that key.
    fn grouped(
        &self,
        key: impl Fn(&WireEntity) -> String,
        item: impl Fn(&WireEntity) -> Value,
    ) -> Map<String, Value> {
        let mut groups = indexmap::IndexMap::<String, Vec<Value>>::new();
        self.entities.iter().for_each(|entity| groups.entry(key(entity)).or_default().push(item(entity)));
        groups.into_iter().map(|(key, items)| (key, items.into())).collect()
    }

    fn luis(&self) -> Value {
        let key = |entity: &WireEntity| entity.role.unwrap_or(entity.entity).to_owned();
        let instances = self.grouped(key, |entity| {
            json!({
                "role": entity.role, "type": entity.entity, "text": entity.value, "startIndex": entity.start,
                "length": entity.end - entity.start, "score": entity.confidence, "modelType": entity.extractor,
            })
        });
        let mut entities = Map::from_iter([("$instance".to_owned(), instances.into())]);
        entities.extend(self.grouped(key, |entity| entity.value.clone()));
        let intents = self
            .intent_ranking
            .iter()
            .filter_map(|intent| Some((intent.name?, json!({ "score": intent.confidence }))));
        json!({
            "query": self.text,
            "prediction": { "normalizedQuery": self.text, "topIntent": self.intent.name, "intents": Value::from_iter(intents), "entities": entities },
        })
    }

    fn wit(&self) -> Value {
        let entities = self.grouped(
            |entity| format!("{}:{}", entity.entity, entity.role.unwrap_or(entity.entity)),
            |entity| {
                json!({
                    "confidence": entity.confidence_entity.unwrap_or(1.0), "name": entity.entity, "value": entity.value, "body": entity.covered,
                    "start": entity.start, "end": entity.end, "role": entity.role.unwrap_or(entity.entity), "entities": [],
                })
            },
        );
        json!({ "text": self.text, "intents": [self.intent], "entities": entities })
    }

    fn dialogflow(&self, response_id: &str) -> Value {
        let (name, parameters) = (
            self.intent.name,
            self.grouped(|entity| entity.entity.to_owned(), |entity| entity.value.clone()),
        );
        json!({
            "responseId": response_id,
            "queryResult": {
                "queryText": self.text, "action": name, "parameters": parameters, "fulfillmentText": "", "fulfillmentMessages": [],
                "outputContexts": [], "intent": { "name": name, "displayName": name }, "intentDetectionConfidence": self.intent.confidence,
            },
        })
    }
}
