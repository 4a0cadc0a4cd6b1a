//! Writing ONNX graphs and running them: the only user of `ort`.

mod graph;
mod kernels;
mod library;
mod product;
mod proto;
mod session;

pub use graph::{Attribute, Graph, Wire};
pub use library::use_onnx_runtime;
pub use product::{Product, QuantizedRows, StoredProduct};
pub use session::{Input, Output, Session};
