//! Links definitions into a grammar, and refuses any that could not be expanded safely.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::grammar::{Extent, Grammar, Part, Rule, RuleId, Tag, Template};
use super::odds::Odds;
use super::sentence::collapse_spaces;
use super::syntax::{Definition, DefinitionKind, Name, Sentence, Token};
use crate::error::{Error, Origin, Result};

/// Levels of references. Every walk over a grammar recurses, and relies on this bound.
const MAX_DEPTH: usize = 64;
/// Characters in a sentence. A few aliases that each double the last would fill any memory.
const MAX_LENGTH: usize = 5_000;

pub fn resolve(definitions: &[Definition]) -> Result<Grammar> {
    let mut resolver = Resolver::default();
    for definition in definitions {
        if let Some(first) = resolver.definitions.insert(&definition.name, definition) {
            return Err(definition.origin.error(format!(
                "`{}` is already defined at {}; merge the two or rename one",
                definition.name, first.origin
            )));
        }
    }
    for definition in definitions {
        resolver.rule(&definition.name, &definition.origin)?;
    }
    Ok(resolver.grammar)
}

#[derive(Default)]
struct Resolver<'d> {
    definitions: FxHashMap<&'d Name, &'d Definition>,
    /// The definitions being resolved, outermost first.
    path: Vec<&'d Name>,
    grammar: Grammar,
}

impl<'d> Resolver<'d> {
    fn rule(&mut self, name: &'d Name, used_at: &Origin) -> Result<RuleId> {
        if let Some(id) = self.grammar.find(name) {
            return Ok(id);
        }
        if let Some(start) = self.path.iter().position(|&outer| outer == name) {
            let chain = self.path[start..].iter().join(" -> ");
            return Err(used_at.error(format!("`{chain} -> {name}` is a loop; remove one of its references")));
        }
        if self.path.len() > MAX_DEPTH {
            return Err(too_deep(used_at));
        }

        self.path.push(name);
        let rule = match self.definitions.get(name).copied() {
            Some(definition) => self.defined(definition)?,
            None if name.kind == DefinitionKind::Alias => literal(&name.label, used_at),
            None => {
                return Err(used_at
                    .error(format!("`{name}` is not defined; define it, or import the file that does")));
            }
        };
        self.path.pop();
        Ok(self.grammar.add(name.clone(), rule))
    }

    fn defined(&mut self, definition: &'d Definition) -> Result<Rule> {
        let mut templates = Vec::new();
        let mut extents = Vec::new();
        for sentence in &definition.sentences {
            let (parts, extent) = self.parts(sentence)?;
            check(&definition.name, extent, &sentence.origin)?;
            templates.push(Template {
                parts,
                tag: self.tag(definition, sentence),
                origin: sentence.origin.clone(),
            });
            extents.push(extent);
        }
        let combinations = extents.iter().map(|extent| extent.combinations).collect_vec();
        let mut extent = Extent::any_of(&extents);
        extent.has_slot |= definition.name.kind == DefinitionKind::Slot;
        Ok(Rule {
            templates,
            written: Odds::written(definition, &combinations)?,
            uniform: Odds::uniform(&combinations),
            extent,
        })
    }

    fn parts(&mut self, sentence: &'d Sentence) -> Result<(Vec<Part>, Extent)> {
        let mut parts = Vec::new();
        let mut extent = Extent::text(0);
        for token in &sentence.tokens {
            match token {
                Token::Text(text) => {
                    extent = extent.followed_by(Extent::text(text.chars().count()));
                    parts.push(Part::Text(text.clone()));
                }
                Token::Reference { name, optional } => {
                    let rule = self.rule(name, &sentence.origin)?;
                    extent = extent.followed_by(self.grammar[rule].extent.referenced(*optional));
                    parts.push(Part::Reference { rule, optional: *optional });
                }
            }
        }
        Ok((parts, extent))
    }

    fn tag(&self, slot: &Definition, sentence: &Sentence) -> Option<Tag> {
        if slot.name.kind != DefinitionKind::Slot {
            return None;
        }
        let argument = |key: &str| slot.arguments.get(key).filter(|value| !value.is_empty());
        // Grammars written for Snips name a built-in parser here, which is no entity name.
        let entity = argument("entity").filter(|entity| !entity.starts_with("snips/"));
        Some(Tag {
            entity: entity.unwrap_or(slot.name.label.as_str()).to_owned(),
            role: argument("role").map(str::to_owned),
            group: argument("group").map(str::to_owned),
            value: self.synonym_value(slot, sentence),
        })
    }

    /// A slot's sentence that is a lone alias has that alias's name as its value, on request.
    fn synonym_value(&self, slot: &Definition, sentence: &Sentence) -> Option<String> {
        let [Token::Reference { name, .. }] = sentence.tokens.as_slice() else {
            return None;
        };
        let on_alias = self.definitions.get(name).and_then(|alias| alias.arguments.get("synonym"));
        let setting = on_alias.or(slot.arguments.get("synonym"));
        (setting == Some("true")).then(|| name.label.clone())
    }
}

/// An alias that is never defined stands for its own name.
fn literal(name: &str, origin: &Origin) -> Rule {
    let text = collapse_spaces(name);
    Rule {
        extent: Extent::text(text.chars().count()),
        templates: vec![Template { parts: vec![Part::Text(text)], tag: None, origin: origin.clone() }],
        written: Odds::uniform(&[1.0]),
        uniform: Odds::uniform(&[1.0]),
    }
}

fn check(owner: &Name, sentence: Extent, origin: &Origin) -> Result<()> {
    if owner.kind == DefinitionKind::Slot && sentence.has_slot {
        return Err(origin.error(format!(
            "`{owner}` contains another slot, directly or through an alias; \
             entities cannot nest, so make one of them an alias"
        )));
    }
    if sentence.depth > MAX_DEPTH {
        return Err(too_deep(origin));
    }
    if sentence.length > MAX_LENGTH {
        return Err(origin.error(format!(
            "this sentence can grow to {} characters and the limit is {MAX_LENGTH}; \
             shorten it or its aliases",
            sentence.length
        )));
    }
    Ok(())
}

fn too_deep(origin: &Origin) -> Error {
    origin.error(format!("references nest more than {MAX_DEPTH} deep; flatten the aliases"))
}
