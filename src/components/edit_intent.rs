use std::sync::Arc;

use crate::doc::{Intent, Verdict};
use crate::pipeline::prelude::*;

/// Lets an entity set the intent when the classifier is unsure.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct EntityEditIntent {
    /// Each entity type goes with the intent at the same place.
    entity: Names,
    intent: Names,
    /// At or below this confidence, the entity decides.
    min_confidence: Fraction,
}

impl Default for EntityEditIntent {
    fn default() -> Self {
        Self { entity: Names::of(&["nr"]), intent: Names::of(&["enter_data"]), min_confidence: Fraction(0.0) }
    }
}

impl Component for EntityEditIntent {
    fn flow(&self) -> Flow {
        Flow { needs: &[Datum::Entities], uses: &[Datum::Intent], gives: &[Datum::Verdict] }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if self.entity.0.len() != self.intent.0.len() {
            return Err(training
                .error("intent", "`entity` and `intent` differ in length; give one intent for each entity"));
        }
        Ok(Folder::default().into())
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let rules: Vec<(String, Arc<str>)> = self
            .entity
            .0
            .iter()
            .cloned()
            .zip(self.intent.0.iter().map(|name| name.as_str().into()))
            .collect();
        let most = self.min_confidence.0 as f32;
        Ok(Box::new(move |doc: &mut Doc| {
            let rule = doc
                .entities
                .iter()
                .rev()
                .find_map(|entity| rules.iter().find(|(kind, _)| **kind == *entity.kind));
            if let Some((_, name)) =
                rule.filter(|_| doc.ranking.first().is_none_or(|best| best.confidence <= most))
            {
                doc.verdict = Some(Verdict::Edited(Intent { name: Arc::clone(name), confidence: 1.0 }));
            }
        }))
    }
}
