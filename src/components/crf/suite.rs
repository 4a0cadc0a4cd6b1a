//! The calls into crfsuite. It sees only numbers: features in hexadecimal, tags in decimal.

use crfsuite::{Algorithm, Attribute, GraphicalModel, Item, Model, Trainer};

use super::{CrfEntityExtractor, Weights, features};
use crate::error::{AtPath, Error, Result};
use crate::features::units::Unit;
use crate::linear::SparseWeights;
use crate::nn::FORBIDDEN;
use crate::tagging::Tagged;
use crate::text::Key;

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("crfsuite", problem)
}

fn scratch_file() -> Result<tempfile::TempPath> {
    Ok(tempfile::NamedTempFile::new().at(std::env::temp_dir())?.into_temp_path())
}

fn items(units: &[Unit], intent: Option<Key>) -> Vec<Item> {
    let item = |at| {
        let mut item = Vec::new();
        features::visit(units, at, intent, |key| item.push(Attribute::new(format!("{:x}", key.0), 1.0)));
        item
    };
    (0..units.len()).map(item).collect()
}

pub fn train(
    options: &CrfEntityExtractor,
    sequences: impl Iterator<Item = (Tagged, Option<Key>)>,
) -> Result<Model> {
    let mut trainer = Trainer::new(false);
    trainer.select(Algorithm::LBFGS, GraphicalModel::CRF1D).map_err(failure)?;
    let settings = [
        ("c1", options.l1.0.to_string()),
        ("c2", options.l2.0.to_string()),
        ("max_iterations", options.max_iterations.0.to_string()),
        ("feature.possible_transitions", "1".to_owned()),
    ];
    settings.iter().try_for_each(|(name, value)| trainer.set(name, value)).map_err(failure)?;
    for (Tagged { units, tags }, intent) in sequences {
        let tags: Vec<_> = tags.iter().map(usize::to_string).collect();
        trainer.append(&items(&units, intent), &tags, 0).map_err(failure)?;
    }
    let file = scratch_file()?;
    trainer.train(&file.to_string_lossy(), -1).map_err(failure)?;
    Model::from_file(&file.to_string_lossy()).map_err(failure)
}

/// Reads the weights from the model's dump, whose lines are `(kind) from --> tag: weight`.
pub fn weights(model: &Model, tags: usize) -> Result<Weights> {
    let file = scratch_file()?;
    model.dump_file(&file).map_err(failure)?;
    let (mut states, mut transitions) = (Vec::new(), vec![0.0; tags * tags]);
    for line in std::fs::read_to_string(&file).at(&file)?.lines() {
        let [kind, from, "-->", tag, weight] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        let tag: usize = tag.trim_end_matches(':').parse().map_err(failure)?;
        let weight: f32 = weight.parse().map_err(failure)?;
        match kind {
            "(0)" => states.push((Key(u64::from_str_radix(from, 16).map_err(failure)?), tag as u32, weight)),
            _ => transitions[from.parse::<usize>().map_err(failure)? * tags + tag] = weight,
        }
    }
    let mut bias = vec![FORBIDDEN; tags];
    for tag in model.tagger().and_then(|tagger| tagger.labels()).map_err(failure)? {
        bias[tag.parse::<usize>().map_err(failure)?] = 0.0;
    }
    Ok(Weights { states: SparseWeights::new(states), bias, transitions })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Doc;
    use crate::nn::Chain;
    use crate::text::{Chunk, Folding, TagScheme, TagSet, Text};

    #[test]
    fn our_decoding_equals_crfsuites_own() {
        let set = TagSet { scheme: TagScheme::Iob, labels: 2 };
        let units = |text: &str| Unit::all(&Doc::new(Text::new(text, Folding::Width)));
        let examples = itertools::iproduct!(["北京", "上海", "广州"], ["今天", "明天"]).map(|(city, day)| {
            let chunks = [Chunk { positions: 1..3, label: 0 }, Chunk { positions: 3..5, label: 1 }];
            (Tagged { units: units(&format!("查{city}{day}天气")), tags: set.encode(&chunks, 7) }, None)
        });
        let model = train(&CrfEntityExtractor::default(), examples).unwrap();
        let weights = weights(&model, set.count()).unwrap();
        let (chain, mut tagger) = (Chain::new(set, &weights.transitions), model.tagger().unwrap());

        for text in ["查深圳明天天气", "查北京后天天气吧"] {
            let scores = weights.scores(&units(text), None);
            let path: Vec<_> = chain.best_path(&scores).iter().map(usize::to_string).collect();
            assert_eq!(path, tagger.tag(&items(&units(text), None)).unwrap());
            for (at, ours) in chain.posterior(&scores).marginals.iter().enumerate() {
                let theirs = tagger.marginal(&(at % 5).to_string(), at as i32 / 5).unwrap();
                // crfsuite leaves a little weight on the paths that we forbid.
                assert!((f64::from(*ours) - theirs).abs() < 0.05, "{text} at {at}: {ours} but {theirs}");
            }
        }
    }
}
