//! Small neural networks: written once against [`Ops`], trained on a [`Tape`], and written out as
//! ONNX by an [`Export`].

mod batch;
mod chain;
mod export;
mod losses;
mod ops;
mod optimizer;
mod params;
mod recurrent;
mod tape;
mod train;

pub use batch::Batch;
pub use chain::{Chain, FORBIDDEN};
pub use export::Export;
pub use ops::Ops;
pub use optimizer::Optimizer;
pub use params::{Cell, Embedding, Linear, ParamId, Params, Recurrent};
pub use tape::{Tape, Var};
pub use train::{Schedule, Task, train};

pub type Matrix = ndarray::Array2<f32>;
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Every matrix here is made row by row, in one piece.
fn flat(matrix: &Matrix) -> &[f32] {
    matrix.as_slice().expect("a row-major matrix")
}

fn flat_mut(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_mut().expect("a row-major matrix")
}

#[cfg(test)]
mod tests;

/// A network's output with nothing dropped, for tests to compare its graph with.
#[cfg(test)]
pub fn evaluate(params: &Params, batch: &Batch, network: impl FnOnce(&mut Tape) -> Var) -> Matrix {
    let mut gradients = params::Gradients::for_params(params);
    let mut tape = Tape::new(params, &mut gradients, batch, None);
    let output = network(&mut tape);
    tape.values.swap_remove(output.0)
}
