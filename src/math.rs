//! Vector arithmetic that the compiler turns into SIMD.
//!
//! Hot loops are wrapped in [`vectorized!`], which compiles them once for each instruction set and
//! picks one at run time; the helpers here are inlined into each copy. Sums run in a fixed number
//! of lanes, so every copy gives the same bits.

/// Compiles the functions inside for AVX-512, AVX2 and the baseline.
macro_rules! vectorized {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
            "x86_64+avx2+fma",
        ))]
        $function
    )*};
}
pub(crate) use vectorized;

pub const LANES: usize = 16;

/// Folds `map(a[i], b[i])` with `join`, lane by lane.
#[inline(always)]
pub fn fold_pairs(
    a: &[f32],
    b: &[f32],
    start: f32,
    map: impl Fn(f32, f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], map(a[lane], b[lane]));
        }
    }
    let quarters: [f32; 4] =
        std::array::from_fn(|i| join(join(lanes[i], lanes[i + 8]), join(lanes[i + 4], lanes[i + 12])));
    let head = join(join(quarters[0], quarters[2]), join(quarters[1], quarters[3]));
    a_rest.iter().zip(b_rest).fold(head, |total, (&a, &b)| join(total, map(a, b)))
}

/// `f32::max` without its care for NaN, which costs two more instructions.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    fold_pairs(a, b, 0.0, |a, b| a * b, |a, b| a + b)
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    fold_pairs(values, values, 0.0, |a, _| a, |a, b| a + b)
}

#[inline(always)]
pub fn max(values: &[f32]) -> f32 {
    fold_pairs(values, values, f32::NEG_INFINITY, |a, _| a, larger)
}

/// `target += weight * source`
#[inline(always)]
pub fn add_scaled(target: &mut [f32], weight: f32, source: &[f32]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += weight * source;
    }
}

/// Adds to `target` each weight times its row of `rows`, which start `stride` apart.
#[inline(always)]
pub fn add_rows(target: &mut [f32], weights: &[f32], rows: &[f32], stride: usize) {
    let rest = add_row_blocks::<64>(target, 0, weights, rows, stride);
    let rest = add_row_blocks::<LANES>(target, rest, weights, rows, stride);
    if rest == target.len() {
        return;
    }
    // The last few columns are done as the end of one more block, whose other sums are dropped.
    let start = target.len().saturating_sub(LANES);
    let mut block = [0.0; LANES];
    if target.len() >= LANES {
        block.copy_from_slice(&target[start..]);
        add_row_blocks::<LANES>(&mut block, 0, weights, &rows[start..], stride);
        target[rest..].copy_from_slice(&block[rest - start..]);
    } else {
        weights.iter().zip(rows.chunks(stride)).for_each(|(&weight, row)| add_scaled(target, weight, row));
    }
}

/// Does whole blocks of `N` columns, whose sums stay in registers, and returns where it stopped.
#[inline(always)]
fn add_row_blocks<const N: usize>(
    target: &mut [f32],
    mut column: usize,
    weights: &[f32],
    rows: &[f32],
    stride: usize,
) -> usize {
    for block in target[column..].as_chunks_mut::<N>().0 {
        let mut sums = *block;
        for (row, &weight) in weights.iter().enumerate() {
            add_scaled(&mut sums, weight, &rows[row * stride + column..][..N]);
        }
        *block = sums;
        column += N;
    }
    column
}

#[inline(always)]
pub fn scale(values: &mut [f32], factor: f32) {
    for value in values {
        *value *= factor;
    }
}

/// Scales to length one; zeros stay zeros.
#[inline(always)]
pub fn normalize(values: &mut [f32]) {
    scale(values, dot(values, values).sqrt().max(1e-12).recip());
}

/// Adding this to a small number rounds it to an integer, which lands in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// `e^x` to about seven digits, and zero below `e^-60`, so that products never go subnormal.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let clamped = larger(-larger(-x, -80.0), -60.0);
    let shifted = clamped * std::f32::consts::LOG2_E + ROUNDER;
    let whole = shifted - ROUNDER;
    // ln 2 in two parts, the first exact in a float.
    let r = clamped - whole * 0.693_359_4 + whole * 2.121_944_4e-4;
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -60.0 { 0.0 } else { series * power }
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// Turns scores into probabilities, and returns the log of their normaliser.
#[inline(always)]
pub fn softmax(scores: &mut [f32]) -> f32 {
    let top = max(scores);
    for score in scores.iter_mut() {
        *score = exp(*score - top);
    }
    let total = sum(scores);
    scale(scores, total.recip());
    top + total.ln()
}

/// The position of the first largest value.
pub fn argmax(values: &[f32]) -> usize {
    let top = max(values);
    values.iter().position(|&value| value == top).unwrap_or(0)
}

vectorized! {
    /// Rounds `values` to multiples of the returned step, from -127 to 127, and writes each count
    /// plus `zero` as a byte.
    pub fn quantize(values: &[f32], zero: u8, bytes: &mut [u8]) -> f32 {
        let step = fold_pairs(values, values, 1e-12, |a, _| a.abs(), larger) / 127.0;
        let inverse = step.recip();
        for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = ((value * inverse + ROUNDER).to_bits() as u8).wrapping_add(zero);
        }
        step
    }
}

vectorized! {
    /// Self-attention in one sequence. Each row of `packed` has a query, a key and a value, less their
    /// `bias`. `output` gets a row for each of its last rows.
    pub fn attend(packed: &[f32], bias: &[f32], heads: usize, output: &mut [f32]) {
        let (stride, width) = (bias.len(), bias.len() / 3);
        let size = width / heads;
        let scale = (size as f32).sqrt().recip();
        let length = packed.len() / stride;
        // A head's keys as columns, so that a query's scores come out side by side in registers.
        let padded = length.next_multiple_of(LANES);
        let (mut keys, mut scores, mut query) = (vec![0.0; size * padded], vec![0.0; padded], vec![0.0; size]);
        for head in (0..width).step_by(size) {
            for (at, row) in packed.chunks_exact(stride).enumerate() {
                // The keys' bias shifts all of a query's scores alike, which softmax cannot see.
                keys.chunks_exact_mut(padded).zip(&row[width + head..]).for_each(|(column, &key)| column[at] = key);
            }
            for (row, output) in packed.rchunks_exact(stride).zip(output.rchunks_exact_mut(width)) {
                for ((query, value), bias) in query.iter_mut().zip(&row[head..]).zip(&bias[head..]) {
                    *query = (value + bias) * scale;
                }
                scores.fill(0.0);
                add_rows(&mut scores, &query, &keys, padded);
                scores[length..].fill(f32::NEG_INFINITY);
                softmax(&mut scores);
                // The weights sum to one, so the values' bias is added once.
                let output = &mut output[head..][..size];
                output.copy_from_slice(&bias[2 * width + head..][..size]);
                add_rows(output, &scores[..length], &packed[2 * width + head..], stride);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_tanh_agree_with_the_standard_library() {
        for x in (-590..800).map(|tenths| tenths as f32 / 10.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-6, "exp({x})");
            assert!((tanh(x) - x.tanh()).abs() < 1e-6, "tanh({x})");
        }
        assert_eq!(exp(f32::NEG_INFINITY), 0.0);
    }

    #[test]
    fn folds_cover_the_lanes_and_the_remainder() {
        let values: Vec<f32> = (1..=37).map(|n| n as f32).collect();
        assert_eq!((sum(&values), max(&values), argmax(&values)), (703.0, 37.0, 36));
        assert_eq!(dot(&values, &values), 17_575.0);
    }

    #[test]
    fn quantizing_uses_the_whole_range() {
        let mut bytes = [0; 4];
        assert_eq!(quantize(&[-254.0, 0.0, 3.2, 254.0], 128, &mut bytes), 2.0);
        assert_eq!(bytes, [1, 128, 130, 255]);
    }
}
