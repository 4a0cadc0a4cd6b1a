//! A network's inputs. They are packed end to end, and padded only on their way into a graph.

use std::ops::Range;

use ndarray::ArrayView2;

use crate::error::{Error, Result};
use crate::onnx::{Input, Output, Session};

/// Each sequence's length.
pub(super) const LENGTHS: &str = "lengths";
/// For each position: one, and so zero in the padding.
pub(super) const MASK: &str = "mask";
/// For each position: one over its sequence's length.
pub(super) const SHARES: &str = "shares";

#[derive(Default)]
pub struct Batch {
    pub(super) sequences: Vec<Range<usize>>,
    ids: Vec<Column<u32>>,
    floats: Vec<Column<f32>>,
}

pub(super) struct Column<T> {
    name: &'static str,
    pub width: usize,
    per_sequence: bool,
    pub values: Vec<T>,
}

impl Batch {
    /// Starts a sequence, which must not be empty. The calls that follow fill it.
    pub fn begin(&mut self, length: usize) {
        let start = self.sequences.last().map_or(0, |last| last.end);
        self.sequences.push(start..start + length);
        self.positions(SHARES, 1).fill(1.0 / length as f32);
        self.positions(MASK, 1).fill(1.0);
    }

    /// `slots` ids for each position, all zero so far.
    pub fn ids(&mut self, name: &'static str, slots: usize) -> &mut [u32] {
        let length = self.sequences.last().map_or(0, Range::len);
        grow(&mut self.ids, name, slots, Some(length))
    }

    /// A row of floats for each position.
    pub fn positions(&mut self, name: &'static str, width: usize) -> &mut [f32] {
        let length = self.sequences.last().map_or(0, Range::len);
        grow(&mut self.floats, name, width, Some(length))
    }

    /// One row of floats for the whole sequence.
    pub fn sequence(&mut self, name: &'static str, width: usize) -> &mut [f32] {
        grow(&mut self.floats, name, width, None)
    }

    pub(super) fn id_column(&self, name: &str) -> &Column<u32> {
        find(&self.ids, name).expect("a network's batches hold its inputs")
    }

    pub(super) fn matrix(&self, name: &str) -> ArrayView2<'_, f32> {
        let Column { width, values, .. } =
            find(&self.floats, name).expect("a network's batches hold its inputs");
        ArrayView2::from_shape((values.len() / width, *width), values).expect("columns grow by whole rows")
    }

    /// Runs an exported graph. A batch with no sequence gives empty outputs.
    pub fn run(&self, session: &Session) -> Result<Outputs> {
        let lengths: Vec<_> = self.sequences.iter().map(Range::len).collect();
        let Some(&longest) = lengths.iter().max() else { return Ok(Outputs::default()) };
        let tensors = session.run(|name| {
            if name == LENGTHS {
                return Some(Input::Integers(
                    vec![lengths.len()],
                    lengths.iter().map(|&length| length as i64).collect(),
                ));
            }
            let floats = find(&self.floats, name).map(|column| self.pad(column, longest, Input::Floats));
            floats.or_else(|| find(&self.ids, name).map(|column| self.pad(column, longest, Input::Integers)))
        })?;
        Ok(Outputs { tensors, lengths, longest })
    }

    fn pad<T: Copy, U: From<T> + Default + Clone>(
        &self,
        column: &Column<T>,
        longest: usize,
        input: fn(Vec<usize>, Vec<U>) -> Input,
    ) -> Input {
        let (rows, width) = (if column.per_sequence { 1 } else { longest }, column.width);
        let mut padded = Vec::with_capacity(self.sequences.len() * rows * width);
        for (index, positions) in self.sequences.iter().enumerate() {
            let own = if column.per_sequence { index..index + 1 } else { positions.clone() };
            padded.extend(
                column.values[own.start * width..own.end * width].iter().map(|&value| U::from(value)),
            );
            padded.resize((index + 1) * rows * width, U::default());
        }
        input(vec![self.sequences.len(), rows, width], padded)
    }
}

fn find<'a, T>(columns: &'a [Column<T>], name: &str) -> Option<&'a Column<T>> {
    columns.iter().find(|column| column.name == name)
}

fn grow<'a, T: Default + Clone>(
    columns: &'a mut Vec<Column<T>>,
    name: &'static str,
    width: usize,
    positions: Option<usize>,
) -> &'a mut [T] {
    let index = columns.iter().position(|column| column.name == name).unwrap_or_else(|| {
        columns.push(Column { name, width, per_sequence: positions.is_none(), values: Vec::new() });
        columns.len() - 1
    });
    let values = &mut columns[index].values;
    let start = values.len();
    values.resize(start + positions.unwrap_or(1) * width, T::default());
    &mut values[start..]
}

/// A graph's outputs, by their order in it, with the padding hidden.
#[derive(Default)]
pub struct Outputs {
    tensors: Vec<Output>,
    lengths: Vec<usize>,
    longest: usize,
}

impl Outputs {
    /// One sequence's row of an output that has one for each.
    pub fn sequence(&self, output: usize, sequence: usize) -> Result<&[f32]> {
        let values =
            self.tensors.get(output).ok_or_else(|| Error::model("a graph lacks an output"))?.floats()?;
        let size = values.len() / self.lengths.len();
        Ok(&values[sequence * size..][..size])
    }

    /// One sequence's rows of an output that has one for each position.
    pub fn positions(&self, output: usize, sequence: usize) -> Result<&[f32]> {
        let padded = self.sequence(output, sequence)?;
        Ok(&padded[..padded.len() / self.longest * self.lengths[sequence]])
    }
}
