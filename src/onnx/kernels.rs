//! The two operators of our own that the encoder graphs of model format 1 call.

use ort::operator::{
    ComputeContext, Kernel, KernelContext, Operator, OperatorDomain, OperatorInput, OperatorOutput,
};
use ort::value::TensorElementType::{Float32, Int64, Uint8};

use crate::math;

const DOMAIN: &str = "mingbai";

pub(super) const QUANTIZED_ZERO: u8 = 128;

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

/// Floats `[rows, width]` to bytes around [`QUANTIZED_ZERO`], and a scale for each row `[rows, 1]`.
struct QuantizeRows;
/// Self-attention inside each sequence. Takes queries, keys and values side by side
/// `[rows, 3 * width]`, their bias, each sequence's length and the number of heads.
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
            math::attend(
                sequence,
                bias,
                heads,
                output.split_off_mut(..length as usize * width).unwrap_or_default(),
            );
        }
        Ok(())
    }
}
