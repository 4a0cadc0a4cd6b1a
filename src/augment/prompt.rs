//! What the chat model is told.

use itertools::Itertools;

use super::{Bot, Order, Wanted};
use crate::data::inline;

pub const ROLE: &str = "You write training examples for a chatbot's language understanding. \
    Reply with a list and nothing else: one message a line, each line starting with \"- \".";

/// The examples that are shown of the intent, and of each neighbour.
const OWN: usize = 15;
const NEIGHBOURING: usize = 4;
/// The intents whose names are listed when near-misses are wanted.
const MOST_NAMED: usize = 200;

pub fn write(bot: &Bot, Order { intent, wanted, count }: Order, neighbours: &[&str]) -> String {
    let show = |intent: &str, most: usize| {
        let examples = &bot.examples[intent];
        let spread = examples.iter().step_by(examples.len().div_ceil(most));
        format!("`{intent}`:\n{}", spread.map(|example| format!("- {}", inline::render(example))).join("\n"))
    };
    let entities = bot.examples[intent].iter().flat_map(|example| &example.entities);
    let types = entities.map(|entity| &entity.entity).sorted().dedup().join(", ");
    let task = match wanted {
        Wanted::Examples => format!(
            "Write {count} new messages for `{intent}`, in the language of its examples, as real users type \
             them. Vary the words, the length, the tone and the values. None may fit another intent. {}",
            if types.is_empty() {
                "Use no brackets.".to_owned()
            } else {
                format!("Mark every entity exactly as the examples do, with these types only: {types}.")
            }
        ),
        Wanted::NearMisses => format!(
            "The chatbot can do only these things: {}.\n\nWrite {count} messages, in the language of the \
             examples, that share words or a topic with `{intent}` but ask for something that the chatbot \
             cannot do. Use no brackets.",
            bot.intents().take(MOST_NAMED).join(", ")
        ),
    };
    let others = neighbours.iter().map(|other| format!("Another intent is {}", show(other, NEIGHBOURING)));
    itertools::chain!([format!("The intent is {}", show(intent, OWN))], others, [task]).join("\n\n")
}
