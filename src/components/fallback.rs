use crate::doc::{FALLBACK_INTENT, Intent, Verdict};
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
        Flow { needs: &[Datum::Intent], uses: &[Datum::Requests], gives: &[Datum::Verdict] }
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let least_lead = self.ambiguity_threshold.0 as f32;
        let fallback = Intent { name: FALLBACK_INTENT.into(), confidence: self.threshold.0 as f32 };
        Ok(Box::new(move |doc: &mut Doc| {
            let is_sure = match doc.ranking.as_slice() {
                [] => false,
                [best, rest @ ..] => {
                    best.confidence >= fallback.confidence
                        && rest.first().is_none_or(|second| best.confidence - second.confidence >= least_lead)
                }
            };
            doc.requests.iter_mut().for_each(|requests| {
                requests.retain(|request| request.intent.confidence >= fallback.confidence)
            });
            if !is_sure && doc.verdict.is_none() {
                doc.verdict = Some(Verdict::Fallback(fallback.clone()));
            }
        }))
    }
}
