use super::{Embedding, Linear, Recurrent};

/// What a network can do. A value has a row for each position of a [`super::Batch`], or, after
/// pooling, a row for each of its sequences.
pub trait Ops {
    type Value: Copy;

    /// The batch's floats called `name`, a row for each position.
    fn positions(&mut self, name: &str) -> Self::Value;
    /// The batch's floats called `name`, a row for each sequence.
    fn sequences(&mut self, name: &str) -> Self::Value;
    /// For each position, the sum of the table's rows for its ids called `name`.
    fn embed(&mut self, table: Embedding, name: &str) -> Self::Value;

    fn linear(&mut self, x: Self::Value, layer: Linear) -> Self::Value;
    /// Both directions' outputs, side by side.
    fn recurrent(&mut self, x: Self::Value, layer: Recurrent) -> Self::Value;
    /// Each row between the rows `dilation` before and after it, which are zero past the ends.
    fn window(&mut self, x: Self::Value, dilation: usize) -> Self::Value;

    fn relu(&mut self, x: Self::Value) -> Self::Value;
    fn tanh(&mut self, x: Self::Value) -> Self::Value;
    /// Does nothing once trained.
    fn dropout(&mut self, x: Self::Value, rate: f32) -> Self::Value;
    fn add(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
    /// Adds each sequence's row to all its positions.
    fn add_to_each(&mut self, positions: Self::Value, sequences: Self::Value) -> Self::Value;
    /// Multiplies each row by its number in a one-column value.
    fn weigh(&mut self, x: Self::Value, weights: Self::Value) -> Self::Value;
    fn concat(&mut self, parts: &[Self::Value]) -> Self::Value;

    /// A one-column value's softmax over the positions of each sequence.
    fn softmax_along(&mut self, scores: Self::Value) -> Self::Value;
    fn sum_pool(&mut self, x: Self::Value) -> Self::Value;
    fn max_pool(&mut self, x: Self::Value) -> Self::Value;

    /// A convolution of width three.
    fn convolve(&mut self, x: Self::Value, layer: Linear, dilation: usize) -> Self::Value {
        let window = self.window(x, dilation);
        self.linear(window, layer)
    }

    fn mean_pool(&mut self, x: Self::Value) -> Self::Value {
        let shares = self.positions(super::batch::SHARES);
        let weighted = self.weigh(x, shares);
        self.sum_pool(weighted)
    }
}
