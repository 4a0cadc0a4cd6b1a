use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct EntitySynonymMapper {}

pub const NAME: &str = "EntitySynonymMapper";
const FILE: &str = "synonyms.bin";

#[derive(Serialize, Deserialize)]
struct Synonyms {
    table: BTreeMap<String, String>,
}

impl Component for EntitySynonymMapper {
    fn flow(&self) -> Flow {
        Flow { uses: &[Datum::Entities], ..Flow::default() }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Synonyms]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let (folding, synonyms) = (training.language.folding(), training.data.all_synonyms());
        // Where the data disagrees, the meaning given most often wins.
        let votes = synonyms.iter().map(|synonym| (folding.lower(&synonym.variant), &synonym.value)).counts();
        let mut table = BTreeMap::new();
        let variants = votes
            .into_iter()
            .sorted_by_key(|((_, value), count)| (Reverse(*count), *value))
            .map(|(pair, _)| pair);
        // A value also stands for itself, however it is typed.
        let values =
            synonyms.iter().map(|synonym| &synonym.value).sorted().map(|value| (folding.lower(value), value));
        for (typed, value) in variants.chain(values) {
            table.entry(typed).or_insert_with(|| value.clone());
        }
        Ok(if table.is_empty() {
            Trained::Skipped("the data has no synonyms")
        } else {
            Folder::of(FILE, &Synonyms { table }).into()
        })
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let Synonyms { table } = folder.get(FILE)?;
        Ok(Box::new(move |doc: &mut Doc| {
            // A value that another stage has resolved is no longer the user's text.
            for entity in
                doc.entities.iter_mut().filter(|entity| entity.value == doc.text.original.slice(entity.span))
            {
                if let Some(value) = table.get(doc.text.lower.slice(entity.span)) {
                    entity.value = value.as_str().into();
                    entity.processors.push(NAME);
                }
            }
        }))
    }
}
