//! From the rows under a header to examples and responses, and back.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde_json::{Value, json};

use super::grid::{Grid, Row};
use super::header::{Header, Layout};
use crate::data::reader::Section;
use crate::data::{Example, Reader, TrainingData, inline};
use crate::error::{Origin, Result};
use crate::text::Folding;

/// The examples and the answers of one intent or standard question, each with its row.
#[derive(Default)]
struct Topic<'a> {
    texts: IndexMap<&'a str, usize>,
    answers: IndexSet<&'a str>,
    first_row: usize,
}

/// In an intent's name, `/` and `+` have meanings of their own.
fn faq_key(question: &str) -> String {
    format!("faq/{}", question.split_whitespace().join(" ").replace('/', "／").replace('+', "＋"))
}

/// The same for an intent that a spreadsheet has capitalised, or that was typed on another keyboard.
fn plain_label(label: &str) -> String {
    Folding::Width.lower(label).trim_end_matches(['.', '。']).to_owned()
}

pub fn read(grid: &Grid, header: &Header, rows: &[Row], reader: &mut Reader) -> Result<()> {
    let is_faq = header.layout == Layout::Faq;
    let rows = rows.iter().filter(|row| row.cells != header.row.cells).collect_vec();
    // Where an intent heads its rows and is never repeated, an empty cell means the one above.
    let continues = is_faq
        || header.texts.iter().all(|&column| header.label < column)
            && rows.iter().filter_map(|row| row.cells.get(&header.label)).all_unique();
    let counts = rows.iter().filter_map(|row| row.cells.get(&header.label)).filter(|_| !is_faq).counts();
    let commonest_last =
        counts.into_iter().sorted_by_key(|&(label, count)| (count, *label == plain_label(label), label));
    let spellings: HashMap<_, _> =
        commonest_last.map(|(label, _)| (plain_label(label), label.as_str())).collect();
    let (mut topics, mut above) = (IndexMap::<&str, Topic>::new(), None);
    for row in rows {
        let (origin, typed) = (grid.origin.at(row.number), row.cells.get(&header.label).map(String::as_str));
        let own = typed.map(|typed| spellings.get(&plain_label(typed)).copied().unwrap_or(typed));
        if let Some((typed, own)) = typed.zip(own).filter(|(typed, own)| typed != own) {
            reader.notes.push(origin.note(format!("`{typed}` is read as `{own}`")));
        }
        let cells = row.cells.iter().filter(|&(&column, _)| header.has_texts_in(column));
        let texts = cells
            .flat_map(|(_, cell)| cell.split(|c| c == '\n' || header.has_lists && matches!(c, '|' | '｜')));
        let texts = texts.map(str::trim).filter(|text| !text.is_empty()).collect_vec();
        let answers = header
            .answers
            .iter()
            .filter_map(|column| row.cells.get(column))
            .map(String::as_str)
            .collect_vec();
        above = own.or(above.filter(|_| continues));
        let known_answers = above.and_then(|label| topics.get(label)).map(|topic| &topic.answers);
        let has_new_answer = known_answers
            .is_some_and(|known| !known.is_empty() && answers.iter().any(|answer| !known.contains(answer)));
        let is_too_wide = |fields| row.cells.range(fields..).next().is_some();
        let problem = match above {
            _ if header.row.fields.is_some_and(is_too_wide) => {
                "it has more cells than the header; put quotes around a text that holds the separator"
            }
            _ if texts.is_empty() && answers.is_empty() && own.is_none() => continue,
            None if is_faq => "it has no standard question, and there is none above it",
            Some(_) if is_faq && own.is_none() && has_new_answer => {
                "it has an answer of its own, but no standard question"
            }
            None if !texts.iter().any(|text| text.contains(']')) => "it has no intent",
            Some(_) if !is_faq && !continues && texts.is_empty() && answers.is_empty() => "it has no text",
            label => {
                let topic = topics
                    .entry(label.unwrap_or_default())
                    .or_insert_with(|| Topic { first_row: row.number, ..Topic::default() });
                for text in own.filter(|_| is_faq).into_iter().chain(texts) {
                    topic.texts.entry(text).or_insert(row.number);
                }
                topic.answers.extend(answers);
                continue;
            }
        };
        // The rows under it would go to the wrong question.
        above = None;
        reader.notes.push(origin.note(format!("this row is left out: {problem}")));
    }
    topics.into_iter().try_for_each(|(label, topic)| topic.add(label, &grid.origin, header, reader))
}

impl Topic<'_> {
    fn add(self, label: &str, sheet: &Origin, header: &Header, reader: &mut Reader) -> Result<()> {
        let origin = sheet.at(self.first_row);
        let intent = match header.layout {
            Layout::Faq if self.answers.is_empty() && !header.answers.is_empty() => {
                reader.notes.push(origin.note(format!("`{label}` is left out: it has no answer")));
                return Ok(());
            }
            Layout::Faq => faq_key(
                &inline::parse(label, &origin, &mut Vec::new()).map_or(label.to_owned(), |(plain, _)| plain),
            ),
            Layout::Examples => label.to_owned(),
        };
        match &self.answers.iter().map(|answer| json!({ "text": answer })).collect_vec()[..] {
            [] => {}
            responses if intent.contains('/') => {
                reader.add_responses(&format!("utter_{intent}"), responses.to_vec(), &origin)
            }
            _ => reader.notes.push(origin.note(format!(
                "the answer is not used, as `{intent}` is no retrieval intent such as `faq/{intent}`"
            ))),
        }
        self.texts.into_iter().try_for_each(|(text, row)| {
            reader.add_item((Section::Intent, &intent), text, None, sheet.at(row))
        })
    }
}

/// The one plain text that answers an intent, if that is all that does.
pub fn plain_answer<'a>(data: &'a TrainingData, intent: &str) -> Option<&'a str> {
    let [Value::Object(response)] = &data.responses.get(&format!("utter_{intent}"))?[..] else { return None };
    let text = response.get("text")?.as_str()?;
    (response.len() == 1 && intent.contains('/') && !text.is_empty() && text == text.trim()).then_some(text)
}

/// A header and its rows: an FAQ's, if the data is one.
pub fn write(data: &TrainingData) -> Vec<Vec<String>> {
    let topics = data.examples.chunk_by(|a, b| a.intent == b.intent).collect_vec();
    let intent = |topic: &[Example]| topic[0].intent.clone().unwrap_or_default();
    let answer = |topic: &[Example]| plain_answer(data, &intent(topic)).unwrap_or_default().to_owned();
    let is_faq = |topic: &&[Example]| {
        intent(topic) == faq_key(&topic[0].text)
            && !answer(topic).is_empty()
            && topic.iter().all(|example| !inline::render(example).contains(['|', '｜']))
    };
    let header = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect_vec();
    if topics.iter().all(is_faq) {
        let row = |topic: &[Example]| {
            vec![inline::render(&topic[0]), topic[1..].iter().map(inline::render).join("\n"), answer(topic)]
        };
        return std::iter::once(header(&["question", "similar", "answer"]))
            .chain(topics.into_iter().map(row))
            .collect();
    }
    let mut rows = vec![header(&["text", "intent", "answer"])];
    for topic in topics {
        let answers = std::iter::once(answer(topic)).chain(std::iter::repeat(String::new()));
        rows.extend(
            topic
                .iter()
                .zip(answers)
                .map(|(example, answer)| vec![inline::render(example), intent(topic), answer]),
        );
    }
    if data.responses.is_empty() {
        rows.iter_mut().for_each(|row| row.truncate(2));
    }
    rows
}
