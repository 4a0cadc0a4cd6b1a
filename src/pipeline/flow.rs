/// Something that stages pass to each other through a [`crate::doc::Doc`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    Tokens,
    SparseFeatures,
    Patterns,
    SentenceVector,
    CharVectors,
    Intent,
    /// A fallback, or another change to the classifier's intent.
    Verdict,
    Entities,
    /// The key of a retrieval intent.
    Selection,
    /// The requests of a message, one of which then leads the ranking.
    Requests,
    /// Another judge's say on an intent that the classifier is unsure of.
    SecondOpinion,
    /// Given by a stage whose work is not known in advance. It feeds any other, and keeps its place.
    Anything,
}

impl Datum {
    /// What a classifier of whole messages learns from.
    pub const MESSAGE_FEATURES: &[Self] = &[Self::SparseFeatures, Self::Patterns, Self::SentenceVector];
}

/// A part of the training data that only some components learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Synonyms,
    /// Regexes and lookup tables.
    Patterns,
    RetrievalIntents,
    Relations,
    Events,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    /// The stage cannot work unless another gives at least one of these.
    pub needs: &'static [Datum],
    /// The stage does better with these.
    pub uses: &'static [Datum],
    pub gives: &'static [Datum],
}

impl Flow {
    pub fn reads(&self, datum: Datum) -> bool {
        self.needs.contains(&datum) || self.uses.contains(&datum)
    }

    pub fn may_give(&self, datum: Datum) -> bool {
        self.gives.contains(&datum) || self.gives.contains(&Datum::Anything)
    }

    pub fn is_fed_by(&self, others: &[Self]) -> bool {
        self.needs.is_empty()
            || others.iter().any(|other| self.needs.iter().any(|&datum| other.may_give(datum)))
    }
}

/// The config's order, except that a stage waits for those that give what it reads.
pub fn run_order(flows: &[Flow]) -> Vec<usize> {
    fn place(stage: usize, flows: &[Flow], visited: &mut [bool], order: &mut Vec<usize>) {
        if std::mem::replace(&mut visited[stage], true) {
            return;
        }
        for (other, flow) in flows.iter().enumerate() {
            if flow.gives.iter().any(|&datum| flows[stage].reads(datum)) {
                place(other, flows, visited, order);
            }
        }
        order.push(stage);
    }
    let (mut visited, mut order) = (vec![false; flows.len()], Vec::new());
    (0..flows.len()).for_each(|stage| place(stage, flows, &mut visited, &mut order));
    order
}

#[cfg(test)]
mod tests {
    use super::Datum::*;
    use super::*;

    #[test]
    fn an_extractor_waits_for_the_classifier_and_its_featurizer() {
        let flow = |needs, uses, gives| Flow { needs, uses, gives };
        let flows = [
            flow(&[], &[], &[Tokens]),
            flow(&[Tokens], &[Intent], &[Entities]),
            flow(&[], &[Entities], &[]),
            flow(&[Tokens], &[], &[SparseFeatures]),
            flow(&[SparseFeatures, SentenceVector], &[], &[Intent]),
        ];
        assert_eq!(run_order(&flows), [0, 3, 4, 1, 2]);
    }
}
