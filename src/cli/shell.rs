use std::path::PathBuf;

use clap::Args;
use console::{Color, style};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::terminal::{self, safe};
use crate::doc::Doc;
use crate::engine::{Engine, Model};
use crate::error::{Error, Result};
use crate::text::{Key, Span, keep_longest};
use crate::wire::Reply;

const COLOURS: [Color; 5] = [Color::Cyan, Color::Green, Color::Magenta, Color::Yellow, Color::Blue];
const BAR_WIDTH: f32 = 20.0;

/// Type messages, and see what a model makes of them
#[derive(Args)]
#[command(after_help = "Example:\n  mingbai shell nlu -m models/demo.tar.gz")]
pub struct Shell {
    /// A model, or a folder whose newest model is used
    #[arg(short, long, default_value = "models", env = "MINGBAI_MODEL")]
    model: PathBuf,
    /// Start by showing JSON; `:json` switches
    #[arg(long)]
    json: bool,
}

impl Shell {
    pub fn run(mut self, engine: &Engine) -> Result<()> {
        let failure = |error| Error::backend("the terminal", error);
        let (model, mut editor) = (engine.open(&self.model)?, DefaultEditor::new().map_err(failure)?);
        terminal::print(
            style("Type a message. :json switches to JSON and back; :quit or Ctrl-D leaves.").dim(),
        );
        loop {
            let line = match editor.readline("> ") {
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => return Ok(()),
                line => line.map_err(failure)?,
            };
            editor.add_history_entry(&line).map_err(failure)?;
            match line.trim().replace('：', ":").as_str() {
                "" => {}
                ":quit" | ":q" | "/stop" => return Ok(()),
                ":json" => self.json = !self.json,
                _ => self.answer(&model, &line).unwrap_or_else(terminal::error),
            }
        }
    }

    fn answer(&self, model: &Model, text: &str) -> Result<()> {
        let doc = model.parse(text)?;
        if self.json || doc.is_shortcut() {
            let json = serde_json::to_string_pretty(&Reply::from(&doc)).unwrap_or_default();
            json.lines().map(safe).for_each(terminal::print);
        } else {
            show(&doc);
        }
        Ok(())
    }
}

fn colour(kind: &str) -> Color {
    COLOURS[(Key::of(kind).0 % COLOURS.len() as u64) as usize]
}

fn show(doc: &Doc) {
    let piece = |span| safe(doc.text.original.slice(span));
    let (mut line, mut done) = (String::new(), 0);
    for same in
        keep_longest(doc.entities.iter().collect(), |entity| entity.span).chunk_by(|a, b| a.span == b.span)
    {
        let entity = same[0];
        line += &format!(
            "{}{}",
            piece(Span::new(done, entity.span.start)),
            style(format!("[{}]", piece(entity.span))).fg(colour(&entity.kind)).bold()
        );
        done = entity.span.end;
    }
    terminal::print(format!("  {line}{}", piece(Span::new(done, doc.text.len()))));

    let requests = doc.requests();
    for request in requests.iter().filter(|request| requests.len() > 1 || request.negated) {
        let said = style(format!("{} → {}", piece(request.span), safe(&request.intent.name)));
        terminal::print(if request.negated {
            format!("  ✗ {}", said.strikethrough().dim())
        } else {
            format!("  ✓ {said}")
        });
    }
    if let Some(verdict) = doc.intent().filter(|_| doc.verdict.is_some()) {
        terminal::print(format!("  {}", style(safe(&verdict.name)).red().bold()));
    }
    for intent in doc.ranking.iter().take(3) {
        let bar = "█".repeat((intent.confidence * BAR_WIDTH).round() as usize);
        let name = doc.response_key(&intent.name).map_or(&intent.name, |key| &key.name);
        terminal::print(format!(
            "  {} {:.2} {}",
            style(format!("{bar:<20}")).cyan(),
            intent.confidence,
            safe(name)
        ));
    }
    for entity in &doc.entities {
        let labels = [
            Some(&entity.kind),
            entity.role.as_ref().map(|role| &role.name),
            entity.group.as_ref().map(|group| &group.name),
        ];
        let label = safe(itertools::join(labels.into_iter().flatten(), "."));
        terminal::print(format!(
            "  {} {} = {}",
            style(label).fg(colour(&entity.kind)),
            piece(entity.span),
            safe(&entity.value)
        ));
    }
    for (pair, relation) in
        doc.relations.iter().flatten().filter_map(|pair| Some((pair, pair.relations().into_iter().next()?)))
    {
        terminal::print(format!(
            "  {} —{}→ {} {:.2}",
            piece(pair.head),
            style(safe(relation.name)).bold(),
            piece(pair.tail),
            relation.confidence
        ));
    }
    for event in doc.events.iter().flatten() {
        let arguments = event
            .arguments
            .iter()
            .map(|argument| format!("{}: {}", safe(&argument.label.name), piece(argument.span)));
        terminal::print(format!(
            "  {} {} ({})",
            style(safe(&event.trigger.label.name)).bold(),
            piece(event.trigger.span),
            itertools::join(arguments, ", ")
        ));
    }
}
