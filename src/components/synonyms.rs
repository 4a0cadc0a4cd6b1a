use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::data::TrainingData;
use crate::pipeline::prelude::*;
use crate::text::Folding;

#[derive(Serialize, Deserialize)]
pub struct EntitySynonymMapper {}

pub const NAME: &str = "EntitySynonymMapper";
const FILE: &str = "synonyms.bin";

/// Values by their spellings, in folded lower case.
type Table = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct Synonyms {
    /// For the entity types that the data says nothing of.
    table: Table,
    /// Where a type departs from that. None leaves the user's text as it is.
    #[serde(default)]
    by_type: BTreeMap<String, BTreeMap<String, Option<String>>>,
}

/// That `variant` stands for `value`.
struct Claim<'a> {
    variant: String,
    value: &'a str,
    /// The type of the annotation that says so. A listed synonym has none.
    stated_for: Option<&'a str>,
}

/// Where the claims disagree, the meaning given most often wins.
fn table<'a>(claims: impl Iterator<Item = &'a Claim<'a>> + Clone, folding: Folding) -> Table {
    let votes = claims.clone().map(|claim| (claim.variant.clone(), claim.value)).counts();
    let variants = votes
        .into_iter()
        .sorted_by_key(|((_, value), count)| (Reverse(*count), *value))
        .map(|(pair, _)| pair);
    // A value also stands for itself, however it is typed.
    let values = claims.map(|claim| claim.value).sorted().map(|value| (folding.lower(value), value));
    variants
        .chain(values)
        .unique_by(|(typed, _)| typed.clone())
        .map(|(typed, value)| (typed, value.to_owned()))
        .collect()
}

/// The values that the data gives each entity type.
fn values_by_type(data: &TrainingData, folding: Folding) -> BTreeMap<&str, BTreeSet<String>> {
    let annotated = data
        .annotations()
        .map(|(example, annotation)| (&*annotation.entity, annotation.value_in(&example.text)));
    let listed =
        data.lookups.iter().flat_map(|(name, entries)| entries.iter().map(move |entry| (&**name, &**entry)));
    let mut values = BTreeMap::<_, BTreeSet<_>>::new();
    annotated
        .chain(listed)
        .for_each(|(kind, value)| _ = values.entry(kind).or_default().insert(folding.lower(value)));
    values
}

impl Component for EntitySynonymMapper {
    fn flow(&self) -> Flow {
        Flow { uses: &[Datum::Entities], ..Flow::default() }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Synonyms]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let (data, folding) = (training.data, training.language.folding());
        let listed = data.synonyms.iter().map(|synonym| (&*synonym.variant, &*synonym.value, None));
        let stated = data.annotations().filter_map(|(example, annotation)| {
            Some((annotation.span.of(&example.text), annotation.value.as_deref()?, Some(&*annotation.entity)))
        });
        let claims = listed
            .chain(stated)
            .map(|(variant, value, stated_for)| Claim { variant: folding.lower(variant), value, stated_for })
            .collect_vec();
        if claims.is_empty() {
            return Ok(Trained::Skipped("the data has no synonyms"));
        }
        let (general, values) = (table(claims.iter(), folding), values_by_type(data, folding));
        let mut by_type = BTreeMap::new();
        for (&kind, own) in &values {
            // Types that share a value, such as `from_city` and `to_city`, name the same things.
            let kindred: BTreeSet<&str> =
                values.iter().filter(|(_, other)| !own.is_disjoint(other)).map(|(&kind, _)| kind).collect();
            let applies = |claim: &&Claim| match claim.stated_for {
                Some(other) => other == kind || kindred.contains(other) && !own.contains(&claim.variant),
                None => {
                    let value = folding.lower(claim.value);
                    let mut owners = values.iter().filter(|(_, values)| values.contains(&value)).peekable();
                    own.contains(&claim.variant)
                        || owners.peek().is_none()
                        || owners.any(|(owner, _)| kindred.contains(owner))
                }
            };
            let particular = table(claims.iter().filter(applies), folding);
            let departures = general.iter().filter(|&(typed, value)| particular.get(typed) != Some(value));
            by_type.insert(
                kind.to_owned(),
                departures.map(|(typed, _)| (typed.clone(), particular.get(typed).cloned())).collect(),
            );
        }
        Ok(Folder::of(FILE, &Synonyms { table: general, by_type }).into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let Synonyms { table, by_type } = folder.get(FILE)?;
        Ok(Box::new(move |doc: &mut Doc| {
            // A value that another stage has resolved is no longer the user's text.
            for entity in
                doc.entities.iter_mut().filter(|entity| entity.value == doc.text.original.slice(entity.span))
            {
                let typed = doc.text.lower.slice(entity.span);
                let particular = by_type.get(&*entity.kind).and_then(|departures| departures.get(typed));
                if let Some(value) = particular.map_or_else(|| table.get(typed), Option::as_ref) {
                    entity.value = value.as_str().into();
                    entity.processors.push(NAME);
                }
            }
        }))
    }
}
