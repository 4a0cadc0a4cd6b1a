use std::path::PathBuf;

use crate::lexical::segmenter::{Dictionary, Segmenter, Word};
use crate::pipeline::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JiebaTokenizer {
    /// A user dictionary, or a folder of them.
    #[serde(serialize_with = "unstored")]
    dictionary_path: Option<PathBuf>,
    /// The same, under its name in Rasa NLU 0.x forks.
    #[serde(serialize_with = "unstored")]
    user_dicts: Option<PathBuf>,
    /// Replaces jieba's own dictionary.
    #[serde(serialize_with = "unstored")]
    default_dict: Option<PathBuf>,
}

impl Component for JiebaTokenizer {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Tokens], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let folding = training.language.folding();
        let mut dictionary = Dictionary::default();
        for (option, path) in [("dictionary_path", &self.dictionary_path), ("user_dicts", &self.user_dicts)] {
            if let Some(path) = path {
                dictionary.user.extend(Word::read_all(&training.files(option, path)?, folding)?);
            }
        }
        if let Some(path) = &self.default_dict {
            match training.files("default_dict", path) {
                Ok(files) => dictionary.main = Word::read_all(&files, folding)?,
                Err(_) => training.note(
                    "default_dict",
                    format!("`{}` is missing, so jieba's own dictionary is used", path.display()),
                ),
            }
        }
        let mut folder = Folder::default();
        dictionary.store(&mut folder);
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let segmenter = Segmenter::load(folder, loading.shared)?;
        Ok(Box::new(move |doc: &mut Doc| doc.tokens = segmenter.cut(&doc.text)))
    }
}
