//! The labelled user turns of Rasa's test stories, as examples.

use super::Reader;
use super::reader::Section;
use crate::error::Result;
use crate::source::Source;
use crate::source::yaml::{Node, NodeValue};

/// Every step under `node` that has both `user` and `intent`, however it is nested.
pub(super) fn read_yaml(node: &Node, reader: &mut Reader) -> Result<()> {
    match (&node.kind, node.get("user").zip(node.get("intent"))) {
        (_, Some((user, intent))) => {
            let heading = (Section::Intent, intent.text("an intent")?);
            reader.add_item(heading, user.text("a user's turn")?, None, user.origin.clone())
        }
        (NodeValue::List(steps), None) => steps.iter().try_for_each(|step| read_yaml(step, reader)),
        (NodeValue::Map(fields), None) => fields.iter().try_for_each(|field| read_yaml(&field.value, reader)),
        (NodeValue::Scalar { .. }, None) => Ok(()),
    }
}

/// Turns such as `* greet: 你好`.
pub(super) fn read_markdown(lines: &[(&str, usize)], source: &Source, reader: &mut Reader) -> Result<()> {
    for &(line, number) in lines {
        let turn = line.strip_prefix('*').and_then(|turn| turn.split_once([':', '：']));
        // In `* inform{"city": "北京"}` the colon is the entity's, and there is no text.
        if let Some((intent, text)) = turn.filter(|(intent, _)| !intent.contains('{')) {
            reader.add_item((Section::Intent, intent.trim()), text, None, source.origin().at(number))?;
        }
    }
    Ok(())
}
