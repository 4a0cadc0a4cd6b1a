//! The parts that the page is put together from. maud escapes all that users wrote.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::{Span, keep_longest};

pub fn text(value: impl std::fmt::Display) -> Markup {
    html! { (value.to_string()) }
}

pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            style { (PreEscaped(include_str!("report.css"))) }
            main { (body) }
        }
    };
    page.into_string()
}

pub fn section(title: &str, lead: &str, inner: Markup) -> Markup {
    html! { section { h2 { (title) } p { (lead) } (inner) } }
}

pub fn table<const N: usize>(
    class: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [Markup; N]>,
) -> Markup {
    html! {
        .scroll {
            table class=(class) {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
            }
        }
    }
}

/// `sentence` with its marks: a span, a label, and whether it is right.
pub fn marked(sentence: &str, marks: impl Iterator<Item = (Span, String, bool)>) -> Markup {
    let (marks, mut done) = (keep_longest(marks.collect(), |mark| mark.0), 0);
    html! {
        bdi {
            @for same in marks.chunk_by(|a, b| a.0 == b.0) {
                @let span = same[0].0;
                (Span::new(std::mem::replace(&mut done, span.end), span.start).of(sentence))
                mark class=(if same.iter().all(|mark| mark.2) { "right" } else { "wrong" }) {
                    span { (span.of(sentence)) }
                    sub { (same.iter().map(|mark| &mark.1).unique().join(", ")) }
                }
            }
            (Span::new(done, usize::MAX).of(sentence))
        }
    }
}
