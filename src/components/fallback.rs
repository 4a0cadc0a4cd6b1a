use crate::doc::{FALLBACK_INTENT, FallbackRule, Intent, Verdict};
use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct FallbackClassifier {
    /// The least confidence, and the least lead over the second intent.
    threshold: Fraction,
    ambiguity_threshold: Fraction,
}

impl Default for FallbackClassifier {
    fn default() -> Self {
        Self { threshold: Fraction(0.3), ambiguity_threshold: Fraction(0.1) }
    }
}

impl Component for FallbackClassifier {
    fn flow(&self) -> Flow {
        Flow {
            needs: &[Datum::Intent],
            uses: &[Datum::Requests, Datum::SecondOpinion],
            gives: &[Datum::Verdict],
        }
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let rule = FallbackRule {
            threshold: self.threshold.0 as f32,
            least_lead: self.ambiguity_threshold.0 as f32,
        };
        let fallback = Intent { name: FALLBACK_INTENT.into(), confidence: rule.threshold };
        Ok(Box::new(move |doc: &mut Doc| {
            if let Some(requests) = &mut doc.requests {
                requests.retain(|request| request.intent.confidence >= rule.threshold);
            }
            doc.verdict = match (doc.verdict.take(), doc.ranking.first()) {
                (Some(verdict), _) => Some(verdict),
                // A bot may have examples of what should fall back.
                (None, Some(best)) if best.name == fallback.name => {
                    Some(Verdict::Fallback(doc.ranking.remove(0)))
                }
                (None, _) => {
                    doc.fallback_rule = Some(rule);
                    (!rule.accepts(&doc.ranking)).then(|| Verdict::Fallback(fallback.clone()))
                }
            };
        }))
    }
}
