//! Charts as inline SVG. Both axes run from 0 to 1.

use itertools::Itertools;
use maud::{Markup, html};

use super::markup::Words;
use super::words::{RIGHT, WRONG};

const SIZE: (f64, f64) = (460.0, 200.0);
const BINS: usize = 20;

pub struct Series {
    pub name: Words,
    pub class: &'static str,
    pub points: Vec<(f64, f64)>,
}

fn place((x, y): (f64, f64)) -> (f64, f64) {
    ((x * SIZE.0 * 10.0).round() / 10.0, ((1.0 - y) * SIZE.1 * 10.0).round() / 10.0)
}

fn frame(x_name: Words, y_label: impl Fn(f64) -> String, legend: &[(Words, &str)], plot: Markup) -> Markup {
    html! {
        figure {
            figcaption { @for (name, class) in legend { span class=(class) { (name) } } }
            svg viewBox="-48 -10 524 252" role="img" {
                @for share in (0..=5).map(|step| f64::from(step) / 5.0) {
                    @let (x, y) = place((share, share));
                    line x2=(SIZE.0) y1=(y) y2=(y) {}
                    text x="-6" y=(y + 4.0) text-anchor="end" { (y_label(share)) }
                    text x=(x) y=(SIZE.1 + 16.0) text-anchor="middle" { (share) }
                }
                text x=(SIZE.0 / 2.0) y=(SIZE.1 + 34.0) text-anchor="middle" { tspan.en { (x_name.0) } tspan.zh { (x_name.1) } }
                (plot)
            }
        }
    }
}

pub fn lines(x_name: Words, all: &[Series]) -> Markup {
    let line = |Series { class, points, .. }: &Series| {
        let points =
            points.iter().map(|&point| place(point)).dedup().map(|(x, y)| format!("{x},{y}")).join(" ");
        html! { polyline class=(class) points=(points) {} }
    };
    let legend = all.iter().map(|series| (series.name, series.class)).collect_vec();
    frame(
        x_name,
        |share| format!("{:.0}%", share * 100.0),
        &legend,
        html! { @for series in all { (line(series)) } },
    )
}

/// Heights go by the square root, or the few mistakes would vanish beside the many right answers.
pub fn histogram(right: &[f32], wrong: &[f32]) -> Markup {
    let counts = [right, wrong].map(|confidences| {
        confidences.iter().map(|confidence| ((confidence * BINS as f32) as usize).min(BINS - 1)).counts()
    });
    let tallest =
        counts.iter().flat_map(|bins| bins.values()).copied().max().unwrap_or(0).next_multiple_of(25).max(25)
            as f64;
    let bars = counts.iter().zip([("right", 0.05), ("wrong", 0.5)]).flat_map(|(bins, (class, offset))| {
        bins.iter().sorted().map(move |(&bin, &count)| {
            let (x, y) = place(((bin as f64 + offset) / BINS as f64, (count as f64 / tallest).sqrt()));
            let (width, height) = (0.45 * SIZE.0 / BINS as f64, SIZE.1 - y);
            html! { rect class=(class) x=(x) y=(y) width=(width) height=(height) { title { (count) } } }
        })
    });
    frame(
        Words("confidence", "置信度"),
        |share| format!("{:.0}", share * share * tallest),
        &[(RIGHT, "right"), (WRONG, "wrong")],
        html! { @for bar in bars { (bar) } },
    )
}
