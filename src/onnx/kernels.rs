//! Two operators of our own. With them a batch is one matrix of word pieces with no padding, and
//! each message's numbers come out the same, bit for bit, whatever else is in the batch.

use ort::operator::{
    ComputeContext, Kernel, KernelContext, Operator, OperatorDomain, OperatorInput, OperatorOutput,
};
use ort::value::TensorElementType::{Float32, Int64, Uint8};

use crate::math::{self, vectorized};

pub(super) const DOMAIN: &str = "mingbai";

/// Floats `[rows, width]` to bytes around [`QUANTIZED_ZERO`], and a scale for each row `[rows, 1]`.
pub const QUANTIZE_ROWS: &str = "mingbai:QuantizeRows";
pub const QUANTIZED_ZERO: u8 = 128;

/// Self-attention inside each sequence. Takes queries, keys and values side by side
/// `[rows, 3 * width]`, their bias, each sequence's length and the number of heads.
pub const PACKED_ATTENTION: &str = "mingbai:PackedAttention";

pub(super) fn domain() -> ort::Result<OperatorDomain> {
    OperatorDomain::new(DOMAIN)?.add(QuantizeRows)?.add(PackedAttention)
}

/// A kernel's required input or output.
fn present<T>(slot: ort::Result<Option<T>>) -> ort::Result<T> {
    slot?.ok_or_else(|| ort::Error::new("an operand is missing"))
}

fn matrix_shape(shape: &[i64]) -> ort::Result<(usize, usize)> {
    match *shape {
        [rows, width] if width > 0 => Ok((rows as usize, width as usize)),
        _ => Err(ort::Error::new("expected a matrix")),
    }
}

// Kernels hold no state, since threads share them.
struct QuantizeRows;
struct PackedAttention;

impl Operator for QuantizeRows {
    type Kernel<'a> = Self;

    fn name(&self) -> &str {
        "QuantizeRows"
    }

    fn inputs(&self) -> impl IntoIterator<Item = OperatorInput> {
        [OperatorInput::required(Float32)]
    }

    fn outputs(&self) -> impl IntoIterator<Item = OperatorOutput> {
        [Uint8, Float32].map(OperatorOutput::required)
    }

    fn create_kernel(&self, _: &KernelContext<'_>) -> ort::Result<Self> {
        Ok(Self)
    }
}

impl Kernel for QuantizeRows {
    fn compute(&mut self, context: &ComputeContext) -> ort::Result<()> {
        let input = present(context.input(0))?;
        let (shape, values) = input.try_extract_tensor::<f32>()?;
        let (rows, width) = matrix_shape(shape)?;
        let (mut bytes, mut steps) =
            (present(context.output(0, [rows, width]))?, present(context.output(1, [rows, 1]))?);
        let (bytes, steps) =
            (bytes.try_extract_tensor_mut::<u8>()?.1, steps.try_extract_tensor_mut::<f32>()?.1);
        for ((row, bytes), step) in values.chunks(width).zip(bytes.chunks_mut(width)).zip(steps) {
            *step = math::quantize(row, QUANTIZED_ZERO, bytes);
        }
        Ok(())
    }
}

impl Operator for PackedAttention {
    type Kernel<'a> = Self;

    fn name(&self) -> &str {
        "PackedAttention"
    }

    fn inputs(&self) -> impl IntoIterator<Item = OperatorInput> {
        [Float32, Float32, Int64, Int64].map(OperatorInput::required)
    }

    fn outputs(&self) -> impl IntoIterator<Item = OperatorOutput> {
        [OperatorOutput::required(Float32)]
    }

    fn create_kernel(&self, _: &KernelContext<'_>) -> ort::Result<Self> {
        Ok(Self)
    }
}

impl Kernel for PackedAttention {
    fn compute(&mut self, context: &ComputeContext) -> ort::Result<()> {
        let [packed, bias, lengths, heads] = [0, 1, 2, 3].map(|index| present(context.input(index)));
        let (packed, bias, lengths) = (packed?, bias?, lengths?);
        let heads = heads?.try_extract_scalar::<i64>()? as usize;
        let (shape, mut packed) = packed.try_extract_tensor::<f32>()?;
        let (bias, lengths) = (bias.try_extract_tensor::<f32>()?.1, lengths.try_extract_tensor::<i64>()?.1);
        let (rows, stride) = matrix_shape(shape)?;
        let width = stride / 3;
        // A panic must not unwind into C++, so everything that indexing relies on is checked here.
        let covered =
            lengths.iter().try_fold(0_usize, |sum, &length| sum.checked_add(length.try_into().ok()?));
        if covered != Some(rows)
            || bias.len() != stride
            || heads == 0
            || heads > width
            || stride % (3 * heads) != 0
        {
            return Err(ort::Error::new("the operands of PackedAttention do not fit together"));
        }
        let mut output = present(context.output(0, [rows, width]))?;
        let mut output = output.try_extract_tensor_mut::<f32>()?.1;
        for &length in lengths {
            let sequence = packed.split_off(..length as usize * stride).unwrap_or_default();
            attend(
                sequence,
                bias,
                heads,
                output.split_off_mut(..length as usize * width).unwrap_or_default(),
            );
        }
        Ok(())
    }
}

vectorized! {
    fn attend(packed: &[f32], bias: &[f32], heads: usize, output: &mut [f32]) {
        let (stride, width) = (bias.len(), bias.len() / 3);
        let size = width / heads;
        let scale = (size as f32).sqrt().recip();
        let length = packed.len() / stride;
        // A head's keys as columns, so that a query's scores come out side by side in registers.
        let padded = length.next_multiple_of(math::LANES);
        let (mut keys, mut scores, mut query) = (vec![0.0; size * padded], vec![0.0; padded], vec![0.0; size]);
        for head in (0..width).step_by(size) {
            for (at, row) in packed.chunks_exact(stride).enumerate() {
                // The keys' bias shifts all of a query's scores alike, which softmax cannot see.
                keys.chunks_exact_mut(padded).zip(&row[width + head..]).for_each(|(column, &key)| column[at] = key);
            }
            for (row, output) in packed.chunks_exact(stride).zip(output.chunks_exact_mut(width)) {
                for ((query, value), bias) in query.iter_mut().zip(&row[head..]).zip(&bias[head..]) {
                    *query = (value + bias) * scale;
                }
                scores.fill(0.0);
                math::add_rows(&mut scores, &query, &keys, padded);
                scores[length..].fill(f32::NEG_INFINITY);
                math::softmax(&mut scores);
                // The weights sum to one, so the values' bias is added once.
                let output = &mut output[head..][..size];
                output.copy_from_slice(&bias[2 * width + head..][..size]);
                math::add_rows(output, &scores[..length], &packed[2 * width + head..], stride);
            }
        }
    }
}
