use std::path::PathBuf;
use std::sync::Arc;

use crate::doc::Entity;
use crate::lexical::segmenter::{Dictionary, Segmenter, Word};
use crate::pipeline::prelude::*;
use crate::text::Key;

/// Words with certain jieba tags, as entities.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct JiebaPsegExtractor {
    part_of_speech: Names,
    /// The entity type for the tag at the same place; without one, the tag itself.
    rename_to_entity: Names,
    /// If any are listed, only these entity types.
    dimensions: Names,
    /// Without one, a JiebaTokenizer's words and dictionary are used.
    #[serde(serialize_with = "unstored")]
    dictionary_path: Option<PathBuf>,
}

impl Default for JiebaPsegExtractor {
    fn default() -> Self {
        Self {
            part_of_speech: Names::of(&["nr"]),
            rename_to_entity: Names::default(),
            dimensions: Names::default(),
            dictionary_path: None,
        }
    }
}

impl JiebaPsegExtractor {
    fn wanted(&self) -> Vec<(Key, Arc<str>)> {
        let tags = self.part_of_speech.0.iter().enumerate().map(|(at, tag)| {
            // LTP's tags for people and organisations.
            let jiebas = match tag.as_str() {
                "nh" => "nr",
                "ni" => "nt",
                other => other,
            };
            (Key::of(jiebas), self.rename_to_entity.0.get(at).unwrap_or(tag))
        });
        let is_wanted = |kind: &String| self.dimensions.0.is_empty() || self.dimensions.0.contains(kind);
        tags.filter(|(_, kind)| is_wanted(kind)).map(|(tag, kind)| (tag, kind.as_str().into())).collect()
    }
}

impl Component for JiebaPsegExtractor {
    fn flow(&self) -> Flow {
        Flow { uses: &[Datum::Tokens], gives: &[Datum::Entities], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let wanted = self.wanted();
        for missing in
            self.dimensions.0.iter().filter(|name| wanted.iter().all(|(_, kind)| **kind != ***name))
        {
            training.note("dimensions", format!("jieba has no tag for `{missing}`, so it is not extracted"));
        }
        let probe = training.analyse(std::iter::once("北京"))?;
        let has_tags =
            probe.iter().flat_map(|doc| &doc.tokens).any(|token| token.part_of_speech != Key::default());
        let mut folder = Folder::default();
        if self.dictionary_path.is_some() || !has_tags {
            let files = self
                .dictionary_path
                .as_ref()
                .map(|path| training.files("dictionary_path", path))
                .transpose()?;
            let user = Word::read_all(&files.unwrap_or_default(), training.language.folding())?;
            Dictionary { main: Vec::new(), user }.store(&mut folder);
        }
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let (segmenter, wanted) = (Segmenter::load_if_stored(folder, loading.shared)?, self.wanted());
        Ok(Box::new(move |doc: &mut Doc| {
            let own = segmenter.as_ref().map(|segmenter| segmenter.cut(&doc.text));
            for token in own.as_ref().unwrap_or(&doc.tokens) {
                let kind = wanted.iter().find(|(tag, _)| *tag == token.part_of_speech);
                doc.entities
                    .extend(kind.map(|(_, kind)| Entity::new(Arc::clone(kind), token.span, &doc.text)));
            }
        }))
    }
}
