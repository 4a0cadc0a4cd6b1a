//! Charts as inline SVG. Both axes run from 0 to 1.

use itertools::Itertools;

use super::markup::{Html, element, tag, text};

const SIZE: (f64, f64) = (460.0, 200.0);
const BINS: usize = 20;

pub struct Series {
    pub name: &'static str,
    pub class: &'static str,
    pub points: Vec<(f64, f64)>,
}

fn place((x, y): (f64, f64)) -> (f64, f64) {
    ((x * SIZE.0 * 10.0).round() / 10.0, ((1.0 - y) * SIZE.1 * 10.0).round() / 10.0)
}

fn frame(x_name: &str, y_label: impl Fn(f64) -> String, legend: &[(&str, &str)], plot: Html) -> Html {
    let label = |x: f64, y: f64, anchor: &str, words: String| {
        tag("text", &[("x", &x), ("y", &y), ("text-anchor", &anchor)], text(words))
    };
    let axes = (0..=5).map(|step| f64::from(step) / 5.0).map(|share| {
        let (x, y) = place((share, share));
        let rule = tag("line", &[("x2", &SIZE.0), ("y1", &y), ("y2", &y)], Html::default());
        rule + label(-6.0, y + 4.0, "end", y_label(share))
            + label(x, SIZE.1 + 16.0, "middle", share.to_string())
    });
    let inner = axes.sum::<Html>() + label(SIZE.0 / 2.0, SIZE.1 + 34.0, "middle", x_name.to_owned()) + plot;
    let legend = legend.iter().map(|(name, class)| element("span", class, text(name))).sum();
    element(
        "figure",
        "",
        element("figcaption", "", legend)
            + tag("svg", &[("viewBox", &"-48 -10 524 252"), ("role", &"img")], inner),
    )
}

pub fn lines(x_name: &str, all: &[Series]) -> Html {
    let line = |Series { class, points, .. }: &Series| {
        let points =
            points.iter().map(|&point| place(point)).dedup().map(|(x, y)| format!("{x},{y}")).join(" ");
        tag("polyline", &[("class", class), ("points", &points)], Html::default())
    };
    let legend = all.iter().map(|series| (series.name, series.class)).collect_vec();
    frame(x_name, |share| format!("{:.0}%", share * 100.0), &legend, all.iter().map(line).sum())
}

/// Heights go by the square root, or the few mistakes would vanish beside the many right answers.
pub fn histogram(right: &[f32], wrong: &[f32]) -> Html {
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
            tag(
                "rect",
                &[("class", &class), ("x", &x), ("y", &y), ("width", &width), ("height", &height)],
                element("title", "", text(count)),
            )
        })
    });
    frame(
        "confidence (heights go by the square root of the count)",
        |share| format!("{:.0}", share * share * tallest),
        &[("right", "right"), ("wrong", "wrong")],
        bars.sum(),
    )
}
