//! A character tagger that was trained elsewhere. `docs/components.md` has the contract.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::archive::raw;
use crate::doc::Entity;
use crate::error::{AtPath, Error};
use crate::features::units::{self, Spelling, Unit};
use crate::nn::{Chain, FORBIDDEN};
use crate::onnx::{Input, Session};
use crate::pipeline::prelude::*;
use crate::source::Source;
use crate::tagging;
use crate::text::{Span, TagSet, Text};

const GRAPH_FILE: &str = "imported.onnx";
const TABLES_FILE: &str = "imported.bin";
const UNKNOWN_NAMES: [&str; 3] = ["<UNK>", "<unk>", "[UNK]"];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportedFiles {
    #[serde(serialize_with = "unstored")]
    onnx_model: Option<PathBuf>,
    /// A character a line; its id is its line number, from 0.
    #[serde(serialize_with = "unstored")]
    vocabulary: Option<PathBuf>,
    /// A tag a line, in the order of the graph's output.
    #[serde(serialize_with = "unstored")]
    tags: Option<PathBuf>,
    /// A JSON matrix with a row for each earlier tag.
    #[serde(serialize_with = "unstored")]
    transitions: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Tables {
    ids: FxHashMap<char, i64>,
    unknown: i64,
    tags: TagSet,
    labels: Vec<Arc<str>>,
    /// Our tag for each column of the output.
    columns: Vec<usize>,
    #[serde(with = "raw")]
    transitions: Vec<f32>,
}

impl ImportedFiles {
    /// Checks the files and puts them in `folder`. False if the config imports nothing.
    pub fn store(&self, training: &Training, folder: &mut Folder) -> Result<bool> {
        let Some(graph) = &self.onnx_model else { return Ok(false) };
        let find = |option, path: &Option<PathBuf>| {
            let path = path.as_ref().ok_or_else(|| {
                training.error("onnx_model", format!("an imported tagger also needs `{option}`"))
            })?;
            Source::read(&training.locator.find(path, training.origin(option))?)
        };
        let (vocabulary, tag_list) = (find("vocabulary", &self.vocabulary)?, find("tags", &self.tags)?);
        let entries = || vocabulary.text().lines().map(str::trim).zip(0..);
        let unknown = entries().find(|(entry, _)| UNKNOWN_NAMES.contains(entry)).map(|(_, id)| id);
        let unknown = unknown
            .ok_or_else(|| vocabulary.origin().error("no line is `<UNK>`; add one for unknown characters"))?;
        let names = tag_list.lines().map(|(_, name)| name.to_owned()).collect_vec();
        let (tags, labels, columns) = TagSet::from_names(&names).map_err(|name| {
            tag_list
                .origin()
                .error(format!("`{name}` is no tag; write `O`, or `B-`, `I-`, `E-` or `S-` and a type"))
        })?;

        let mut transitions = vec![0.0; tags.count() * tags.count()];
        if self.transitions.is_some() {
            let source = find("transitions", &self.transitions)?;
            let matrix = serde_json::from_str::<Vec<Vec<f32>>>(source.text()).ok();
            let matrix = matrix
                .filter(|rows| rows.len() == names.len() && rows.iter().all(|row| row.len() == names.len()));
            let matrix = matrix.ok_or_else(|| {
                source.origin().error(format!("expected a JSON matrix of {0} by {0} numbers", names.len()))
            })?;
            for ((previous, next), score) in itertools::iproduct!(&columns, &columns).zip(matrix.concat()) {
                transitions[previous * tags.count() + next] = score;
            }
        }
        let ids = entries().filter_map(|(entry, id)| Some((entry.chars().exactly_one().ok()?, id))).collect();
        folder.put(
            TABLES_FILE,
            &Tables {
                ids,
                unknown,
                tags,
                labels: labels.into_iter().map(Arc::from).collect(),
                columns,
                transitions,
            },
        );
        let graph = training.locator.find(graph, training.origin("onnx_model"))?;
        folder.put_bytes(GRAPH_FILE, std::fs::read(&graph).at(&graph)?);

        let mut probe = [Doc::new(Text::new("试一试", training.language.folding()))];
        ImportedTagger::load(folder)
            .and_then(|tagger| tagger.process(&mut probe))
            .map_err(|error| training.error("onnx_model", error))?;
        Ok(true)
    }
}

pub struct ImportedTagger {
    tables: Tables,
    session: Session,
    chain: Chain,
}

impl ImportedTagger {
    pub fn load(folder: &Folder) -> Result<Self> {
        let tables: Tables = folder.get(TABLES_FILE)?;
        let chain = Chain::new(tables.tags, &tables.transitions);
        Ok(Self { session: Session::new(folder.blob(GRAPH_FILE)?.bytes())?, chain, tables })
    }

    fn scores(&self, doc: &Doc, units: &[Unit]) -> Result<Vec<f32>> {
        let Tables { ids, unknown, tags, columns, .. } = &self.tables;
        let id = |unit: &Unit| {
            let forms = [&doc.text.original, &doc.text.folded, &doc.text.lower]
                .map(|view| view.slice(unit.span).chars());
            *forms.into_iter().flatten().find_map(|c| ids.get(&c)).unwrap_or(unknown)
        };
        let row = |values: Vec<i64>| Input::Integers(vec![1, values.len()], values);
        let outputs = self.session.run(|name| match name {
            "char_ids" => Some(row(units.iter().map(id).collect())),
            "seg_ids" => Some(row(units.iter().map(|unit| unit.place as i64).collect())),
            "lengths" => Some(Input::Integers(vec![1], vec![units.len() as i64])),
            _ => None,
        })?;
        let given = outputs
            .first()
            .map(|output| output.floats())
            .transpose()?
            .filter(|given| given.len() == units.len() * columns.len());
        let given = given.ok_or_else(|| {
            Error::backend(
                "the imported tagger",
                format!("its first output must be [1, length, {}]", columns.len()),
            )
        })?;
        let mut scores = vec![FORBIDDEN; units.len() * tags.count()];
        for (row, given) in scores.chunks_mut(tags.count()).zip(given.chunks(columns.len())) {
            columns.iter().zip(given).for_each(|(&tag, &score)| row[tag] = score);
        }
        Ok(scores)
    }
}

impl Stage for ImportedTagger {
    /// One message at a time, since a foreign graph may not ignore padding.
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        for doc in docs.iter_mut().filter(|doc| !doc.text.is_blank()) {
            let characters =
                doc.text.chars().iter().positions(|c| !c.is_whitespace()).map(|at| Span::new(at, at + 1));
            let units = Unit::describe(doc, characters.collect(), Spelling::default());
            for (chunk, confidence) in
                tagging::decode(self.tables.tags, &self.chain, &self.scores(doc, &units)?)
            {
                let entity = Entity::new(
                    Arc::clone(&self.tables.labels[chunk.label]),
                    units::cover(&units[chunk.positions]),
                    &doc.text,
                );
                doc.entities.push(Entity { confidence: Some(confidence), ..entity });
            }
        }
        Ok(())
    }
}
