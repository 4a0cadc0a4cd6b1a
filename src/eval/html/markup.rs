//! HTML as a type of its own, so that users' text gets in only by being escaped.

use std::fmt::Display;

use itertools::Itertools;

use crate::text::{Span, keep_longest};

#[derive(Default)]
pub struct Html(String);

impl std::ops::Add for Html {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + &other.0)
    }
}

impl std::iter::Sum for Html {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.map(|part| part.0).collect())
    }
}

pub fn text(value: impl Display) -> Html {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    Html(escapes.into_iter().fold(value.to_string(), |text, (c, escape)| text.replace(c, escape)))
}

pub fn tag(name: &'static str, attributes: &[(&'static str, &dyn Display)], inner: Html) -> Html {
    let attributes = attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", text(value).0)).join("");
    Html(format!("<{name}{attributes}>{}</{name}>", inner.0))
}

pub fn element(name: &'static str, class: &str, inner: Html) -> Html {
    if class.is_empty() { tag(name, &[], inner) } else { tag(name, &[("class", &class)], inner) }
}

pub fn page(title: &str, body: Html) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>{}</title><style>{}</style>{}</html>\n",
        text(title).0,
        include_str!("report.css"),
        element("main", "", body).0
    )
}

pub fn section(title: &str, lead: &str, inner: Html) -> Html {
    element("section", "", element("h2", "", text(title)) + element("p", "", text(lead)) + inner)
}

pub fn table<const N: usize>(
    class: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [Html; N]>,
) -> Html {
    let line = |cell: &'static str, cells: [Html; N]| {
        element("tr", "", cells.into_iter().map(|inner| element(cell, "", inner)).sum())
    };
    let (head, body) = (line("th", headings.map(text)), rows.map(|row| line("td", row)).sum());
    element("div", "scroll", element("table", class, element("thead", "", head) + element("tbody", "", body)))
}

/// `sentence` with its marks: a span, a label, and whether it is right.
pub fn marked(sentence: &str, marks: impl Iterator<Item = (Span, String, bool)>) -> Html {
    let (mut html, mut done) = (Html::default(), 0);
    for same in keep_longest(marks.collect(), |mark| mark.0).chunk_by(|a, b| a.0 == b.0) {
        let (span, class) = (same[0].0, if same.iter().all(|mark| mark.2) { "right" } else { "wrong" });
        let label = element("sub", "", text(same.iter().map(|mark| &mark.1).unique().join(", ")));
        html = html
            + text(Span::new(done, span.start).of(sentence))
            + element("mark", class, element("span", "", text(span.of(sentence))) + label);
        done = span.end;
    }
    element("bdi", "", html + text(Span::new(done, usize::MAX).of(sentence)))
}
