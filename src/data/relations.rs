//! Examples of relations: `head tail relation sentence` lines, or annotated sentences.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::{Annotation, Example, Reader};
use crate::doc::closest_mentions;
use crate::error::{Origin, Result};
use crate::source::Source;
use crate::text::{Span, View};

/// The relation of a pair that has none. `NA` is read as this.
pub const NO_RELATION: &str = "unknown";
const ID_TABLE: &str = "relation2id.txt";
const ENDS: [&str; 2] = ["head", "tail"];

#[derive(Clone, Debug, PartialEq)]
pub struct RelationExample {
    pub text: String,
    pub relation: String,
    /// The head and the tail, each with its entity type if the data gives one.
    pub ends: [(Span, Option<String>); 2],
    pub origin: Origin,
}

fn relation_name(name: &str) -> String {
    if name.eq_ignore_ascii_case("NA") || name.eq_ignore_ascii_case(NO_RELATION) { NO_RELATION } else { name }
        .to_owned()
}

impl RelationExample {
    /// An end is marked `[李四](head)`, or `[李四]{"entity": "person", "role": "head"}`.
    pub(super) fn from_annotations(
        text: String,
        annotations: &[Annotation],
        relation: &str,
        origin: Origin,
    ) -> Result<Self> {
        let end = |name: &str| {
            let marked = annotations
                .iter()
                .filter(|annotation| annotation.role.as_deref().unwrap_or(&annotation.entity) == name);
            let marked = marked
                .exactly_one()
                .ok()
                .filter(|annotation| !annotation.span.of(&text).trim().is_empty() && annotations.len() == 2);
            let marked = marked.ok_or_else(|| {
                origin.error(
                    "mark one head, one tail and nothing else, as in `[李四](head)的父亲是[张三](tail)`",
                )
            })?;
            Ok((marked.span, marked.role.as_ref().map(|_| marked.entity.clone())))
        };
        let [head, tail]: [Result<_>; 2] = ENDS.map(end);
        Ok(Self { ends: [head?, tail?], relation: relation_name(relation), text, origin })
    }

    pub fn identity(&self) -> (&str, &[(Span, Option<String>); 2], &str) {
        (&self.text, &self.ends, &self.relation)
    }

    /// The texts of the head and the tail.
    pub fn names(&self) -> [&str; 2] {
        self.ends.each_ref().map(|(span, _)| span.of(&self.text))
    }

    /// The ends that have a type.
    pub fn entities(&self) -> impl Iterator<Item = Annotation> {
        self.ends.iter().filter_map(|(span, kind)| Some(Annotation::new(*span, kind.as_ref()?)))
    }

    pub(super) fn annotated(&self) -> Example {
        let mark = |((span, kind), name): (&(Span, Option<String>), &str)| Annotation {
            role: kind.as_ref().map(|_| name.to_owned()),
            ..Annotation::new(*span, kind.as_deref().unwrap_or(name))
        };
        let entities = self.ends.iter().zip(ENDS).map(mark).sorted().collect();
        Example {
            text: self.text.clone(),
            intent: None,
            entities,
            metadata: None,
            origin: self.origin.clone(),
        }
    }
}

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
