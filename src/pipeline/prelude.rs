//! What nearly every component imports.

pub use serde::{Deserialize, Serialize};

pub use super::options::{Amount, Count, Fraction, Names, unstored};
pub use super::{Component, Datum, Flow, Loading, Material, Stage, Trained, Training};
pub use crate::archive::Folder;
pub use crate::doc::Doc;
pub use crate::error::Result;
