//! Relations as `head tail relation sentence` lines.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::Reader;
use super::relations::{NO_RELATION, RelationExample, relation_name};
use crate::doc::closest_mentions;
use crate::error::Result;
use crate::source::Source;
use crate::text::View;

const ID_TABLE: &str = "relation2id.txt";

pub(super) fn is_id_table(file: &Path) -> bool {
    file.ends_with(ID_TABLE)
}

/// Tabs, if the line has three, so that a name may hold a space; and otherwise any spaces.
fn fields(line: &str) -> Option<[&str; 4]> {
    if let Some(fields) =
        line.splitn(4, '\t').map(str::trim).collect_array::<4>().filter(|fields| !fields.contains(&""))
    {
        return Some(fields);
    }
    let mut rest = line;
    let [head, tail, relation] = [(); 3].map(|()| {
        let (field, after) = rest.split_once(char::is_whitespace)?;
        rest = after.trim_start();
        Some(field)
    });
    Some([head?, tail?, relation?, rest])
}

pub(super) fn read(source: &Source, reader: &mut Reader) -> Result<()> {
    if is_id_table(Path::new(&*source.origin().file)) {
        return Ok(());
    }
    let id_table = source
        .locator()
        .sibling(Path::new(ID_TABLE), &source.origin())
        .ok()
        .map(|path| Source::read(&path))
        .transpose()?;
    let listed =
        id_table.iter().flat_map(Source::lines).filter_map(|(_, line)| line.rsplit_once(char::is_whitespace));
    let name_of: HashMap<&str, &str> =
        listed.flat_map(|(name, id)| [(id, name.trim()), (name.trim(), name.trim())]).collect();

    let (mut notes, count_before) = (Vec::new(), reader.data.relations.len());
    for (origin, line) in source.lines().filter(|(_, line)| !line.starts_with('#')) {
        let Some([head, tail, relation, sentence]) = fields(line) else {
            notes.push(origin.note("this line is not `head tail relation sentence`, and is left out"));
            continue;
        };
        let Some((head, tail)) = closest_mentions(&View::new(sentence.to_owned()), head, tail) else {
            notes.push(
                origin
                    .note(format!("the sentence does not hold both `{head}` and `{tail}`, and is left out")),
            );
            continue;
        };
        let name = relation_name(name_of.get(relation).unwrap_or(&relation));
        if !name_of.is_empty() && !name_of.contains_key(relation) && name != NO_RELATION {
            notes.push(origin.note(format!("`{relation}` is not in {ID_TABLE}; it is learned all the same")));
        }
        reader.data.relations.push(RelationExample {
            text: sentence.to_owned(),
            relation: name,
            ends: [(head, None), (tail, None)],
            origin,
        });
    }
    if reader.data.relations.len() == count_before {
        notes = vec![
            source
                .origin()
                .note("not read: no line is `head tail relation sentence`, with both names in the sentence"),
        ];
    }
    reader.notes.extend(notes);
    Ok(())
}
