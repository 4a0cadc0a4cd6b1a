//! The parts that the page is put together from. maud escapes all that users wrote.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use crate::text::{Span, keep_longest};

/// A phrase in English and in Chinese. The page holds both, and its style sheet shows one.
#[derive(Clone, Copy)]
pub struct Words<T = &'static str>(pub T, pub T);

impl<T: Render> Render for Words<T> {
    fn render(&self) -> Markup {
        html! { span.en lang="en" { (self.0) } span.zh lang="zh-CN" { (self.1) } }
    }
}

pub fn text(value: impl std::fmt::Display) -> Markup {
    html! { (value.to_string()) }
}

pub fn percent(share: f64) -> Markup {
    text(format!("{:.1}", 100.0 * share))
}

/// A file and its line, which may break only between folders.
pub fn place(place: impl std::fmt::Display) -> Markup {
    html! { code.place { @for part in place.to_string().split_inclusive('/') { span { (part) } } } }
}

pub fn page(title: &str, is_chinese: bool, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(if is_chinese { "zh-CN" } else { "en" }) {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            style { (PreEscaped(include_str!("report.css"))) }
            main {
                header {
                    h1 { (title) }
                    nav {
                        label { input #chinese type="radio" name="language" checked[is_chinese]; "中文" }
                        label { input #english type="radio" name="language" checked[!is_chinese]; "English" }
                    }
                }
                (body)
            }
        }
    };
    page.into_string()
}

pub fn section(id: &str, title: Words, lead: impl Render, inner: Markup) -> Markup {
    html! { section id=(id) { h2 { (title) } p { (lead) } (inner) } }
}

pub fn table<const N: usize>(
    class: &str,
    headings: [Words; N],
    rows: impl IntoIterator<Item = [Markup; N]>,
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

/// The first `most` of some sentences, and word of the rest, which are in the file `rest_in` if one is named.
pub fn cases<const N: usize>(
    headings: [Words; N],
    rows: impl ExactSizeIterator<Item = [Markup; N]>,
    most: usize,
    rest_in: Option<&str>,
) -> Markup {
    let more = rows.len().saturating_sub(most);
    html! {
        (table("cases", headings, rows.take(most)))
        @if more > 0 {
            p.more {
                (Words(format!("{more} more are not shown."), format!("另有 {more} 条未显示。")))
                @if let Some(file) = rest_in { (Words(format!(" {file} has them all."), format!("全部见 {file}。"))) }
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
