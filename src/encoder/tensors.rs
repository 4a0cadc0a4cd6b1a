//! A checkpoint's numbers, from safetensors or from PyTorch's own file, whose pickle is parsed and never run.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use half::{bf16, f16};
use ndarray::Array2;
use pytorch_reader::{DType, PytorchReader};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::error::{AtPath, Origin, Result};

/// In order of preference.
pub const TENSOR_FILES: [&str; 2] = ["model.safetensors", "pytorch_model.bin"];

enum Store {
    Safetensors { index: Metadata, data: Vec<u8> },
    Pytorch(Box<PytorchReader>),
}

struct Tensor<'a> {
    shape: &'a [usize],
    /// None for whole numbers, which only a quantised checkpoint has.
    precision: Option<Precision>,
    bytes: Cow<'a, [u8]>,
}

enum Precision {
    Single,
    Half,
    Brain,
}

pub struct Tensors {
    store: Store,
    /// What a model with a head, such as `BertForMaskedLM`, puts before its encoder's names.
    prefix: &'static str,
    origin: Origin,
}

impl Tensors {
    pub fn open(path: &Path, prefix: &'static str) -> Result<Self> {
        let origin = Origin::new(path.display());
        let unreadable = |problem: String| origin.error(format!("these weights cannot be read: {problem}"));
        let store = if path.ends_with(TENSOR_FILES[0]) {
            let mut data = fs::read(path).at(path)?;
            let (_, index) =
                SafeTensors::read_metadata(&data).map_err(|error| unreadable(error.to_string()))?;
            data.drain(..data.len() - index.data_len());
            Store::Safetensors { index, data }
        } else {
            Store::Pytorch(PytorchReader::new(path).map_err(|error| unreadable(error.to_string()))?.into())
        };
        Ok(Self { store, prefix, origin })
    }

    /// The tensor `name`, whose last dimension must be `width`.
    pub fn get(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        // Old checkpoints have other names for a norm's parts.
        let old_name = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let mut names = itertools::iproduct!(["", self.prefix], [name, &old_name]);
        let tensor = names.find_map(|(prefix, name)| self.find(&format!("{prefix}{name}"))).transpose()?;
        let Tensor { precision, bytes, .. } = tensor
            .filter(|tensor| width > 0 && tensor.shape.last() == Some(&width))
            .ok_or_else(|| self.origin.error(format!("there is no `{name}` of width {width}")))?;
        let halves = || bytes.as_chunks().0.iter();
        match precision {
            Some(Precision::Single) => Ok(bytemuck::pod_collect_to_vec(&bytes)),
            Some(Precision::Half) => Ok(halves().map(|&half| f16::from_le_bytes(half).to_f32()).collect()),
            Some(Precision::Brain) => Ok(halves().map(|&half| bf16::from_le_bytes(half).to_f32()).collect()),
            None => Err(self.origin.error(format!("save `{name}` in floats of 16 or 32 bits"))),
        }
    }

    pub fn matrix(&self, name: &str, (rows, width): (usize, usize)) -> Result<Array2<f32>> {
        Array2::from_shape_vec((rows, width), self.get(name, width)?)
            .map_err(|_| self.origin.error(format!("`{name}` does not have {rows} rows")))
    }

    fn find(&self, name: &str) -> Option<Result<Tensor<'_>>> {
        match &self.store {
            Store::Safetensors { index, data } => index.info(name).map(|info| {
                let precision = match info.dtype {
                    Dtype::F32 => Some(Precision::Single),
                    Dtype::F16 => Some(Precision::Half),
                    Dtype::BF16 => Some(Precision::Brain),
                    _ => None,
                };
                let (start, end) = info.data_offsets;
                Ok(Tensor { shape: &info.shape, precision, bytes: data[start..end].into() })
            }),
            Store::Pytorch(reader) => reader.get(name).map(|tensor| {
                let precision = match tensor.dtype() {
                    DType::F32 => Some(Precision::Single),
                    DType::F16 => Some(Precision::Half),
                    DType::BF16 => Some(Precision::Brain),
                    _ => None,
                };
                Ok(Tensor {
                    shape: tensor.shape(),
                    precision,
                    bytes: tensor.read().at(&*self.origin.file)?.into(),
                })
            }),
        }
    }
}
