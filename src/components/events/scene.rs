//! The stretch of a sentence in which one step looks for its spans.

use std::ops::Range;

use itertools::Itertools;

use crate::data::Annotation;
use crate::doc::Doc;
use crate::features::units::{self, Unit};
use crate::text::{Chunk, Span, keep_longest};

/// Arguments are looked for within this many units of their trigger.
const REACH: usize = 45;

/// The trigger whose arguments are sought.
#[derive(Clone)]
pub struct Anchor {
    pub positions: Range<usize>,
    pub kind: usize,
}

#[derive(Clone)]
pub struct Scene<'a> {
    pub doc: &'a Doc,
    pub units: &'a [Unit],
    pub anchor: Option<Anchor>,
}

/// A scene with its answers.
pub struct LabelledScene<'a> {
    pub scene: Scene<'a>,
    pub chunks: Vec<Chunk>,
    /// Spans that would be right for another trigger of the sentence.
    pub decoys: Vec<Range<usize>>,
}

impl<'a> Scene<'a> {
    /// None for an anchor that covers nothing.
    pub fn around(&self, anchor: Anchor) -> Option<Self> {
        let positions = anchor.positions.clone();
        (!positions.is_empty())
            .then(|| Self { anchor: Some(anchor), ..self.clone() }.crop(positions, REACH).0)
    }

    /// The scene cut down to `focus`, its anchor and a margin, and where `focus` lies in that.
    pub fn crop(&self, focus: Range<usize>, margin: usize) -> (Self, Range<usize>) {
        let held = self.anchor.as_ref().map_or(&focus, |anchor| &anchor.positions);
        let start = focus.start.min(held.start).saturating_sub(margin);
        let end = self.units.len().min(focus.end.max(held.end) + margin);
        let shift = |positions: &Range<usize>| positions.start - start..positions.end - start;
        let anchor = self
            .anchor
            .as_ref()
            .map(|anchor| Anchor { positions: shift(&anchor.positions), kind: anchor.kind });
        (Self { doc: self.doc, units: &self.units[start..end], anchor }, shift(&focus))
    }

    /// `labels` is sorted. Of marks that overlap, the longest is kept.
    pub fn labelled<'m>(
        &self,
        marks: impl Iterator<Item = &'m Annotation>,
        decoys: impl Iterator<Item = &'m Annotation>,
        labels: &[&str],
    ) -> LabelledScene<'a> {
        let chunk = |mark: &Annotation| Chunk {
            positions: units::under(self.units, mark.span),
            label: labels.partition_point(|known| **known < *mark.entity),
        };
        let scene =
            self.units.first().zip(self.units.last()).map(|(first, last)| first.span.start..=last.span.end);
        let is_whole = |mark: &&Annotation| {
            scene
                .as_ref()
                .is_some_and(|scene| scene.contains(&mark.span.start) && scene.contains(&mark.span.end))
        };
        let chunks = marks
            .filter(is_whole)
            .map(chunk)
            .filter(|chunk| !chunk.positions.is_empty())
            .unique_by(|chunk| chunk.positions.clone())
            .collect();
        let decoys = decoys
            .map(|mark| units::under(self.units, mark.span))
            .filter(|positions| !positions.is_empty())
            .collect();
        LabelledScene {
            scene: self.clone(),
            chunks: keep_longest(chunks, |chunk| Span::new(chunk.positions.start, chunk.positions.end)),
            decoys,
        }
    }
}
